import type { BandwidthReport, BenchReport } from './results.ts';

export interface BenchJob {
  /** The shader's text, saved or not. */
  readonly source: string;
  /** The text of a separate run block, whose keys replace those of the shader's own. */
  readonly config?: string;
  /** By default, those that the run block names, or else all. */
  readonly entry?: string;
  /** A few samples, on small default sizes. */
  readonly quick?: boolean;
}

export interface BenchJobs {
  bench(job: BenchJob): BenchReport;
  /** Measures the ceiling afresh. */
  bandwidth(job: null): BandwidthReport;
}
