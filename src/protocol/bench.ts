import type { Point } from '../formats/sweep.ts';
import type { BandwidthReport, BenchReport, BenchResult, Setting } from './results.ts';
import { bestPoint } from './summary.ts';
import type { Totals } from './trace.ts';

/** A shader, with everything that its run block names. The engine reads no files. */
export interface RunJob {
  /** The shader's text, saved or not. */
  readonly source: string;
  /** The text of a separate run block, whose keys replace those of the shader's own. */
  readonly config?: string;
  /** By default, those that the run block names, or else all. */
  readonly entry?: string;
  /** By the name of a kernel: settings for whatever the run block leaves open. */
  readonly settings?: Readonly<Record<string, readonly Setting[]>>;
  /** Only this point of the sweep. */
  readonly point?: Point;
  /** Guessed sizes are for 2^scale invocations, and do not grow until they fill the device. */
  readonly scale?: number;
  /** The shader under other values of the swept defines, by the JSON of those. */
  readonly expansions?: Readonly<Record<string, string>>;
  /** The shaders of passes and the data files, by their paths as written. */
  readonly shaders?: Readonly<Record<string, string>>;
  readonly files?: Readonly<Record<string, ArrayBuffer>>;
}

/** One of a job's runs, by the name of its result. */
export type NamedRun = RunJob & { readonly name: string };

/** A run that a new one is held against. */
export interface Earlier extends Pick<BenchResult, 'inputs' | 'outputs'> {
  /** For people: "the baseline". */
  readonly label: string;
  /** Makes that run again. */
  readonly job: RunJob;
}

export interface BenchJob extends RunJob {
  /** A few samples, on small default sizes. */
  readonly quick?: boolean;
  /** By the name of a result. Guessed sizes stay those of the earlier run, and outputs are compared with its own. */
  readonly earlier?: Readonly<Record<string, Earlier>>;
}

/** The job that makes one result's run again, at one size and at one point of any sweep. */
export function replayOf(job: RunJob, result: BenchResult): RunJob {
  return { ...job, entry: result.entry, scale: result.scale, point: bestPoint(result) ?? job.point ?? {} };
}

export interface BenchJobs {
  bench(job: BenchJob): BenchReport;
  /** The totals of a trace of one run. */
  counters(job: NamedRun): Totals;
  /** Measures the ceiling afresh. */
  bandwidth(job: null): BandwidthReport;
}
