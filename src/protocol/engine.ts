import type { Problem } from '../layout/errors.ts';
import type { AdapterReport, BandwidthReport, BenchReport } from './results.ts';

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

export interface Progress {
  readonly message: string;
  /** From 0 to 1, over the whole job. */
  readonly fraction: number;
}

export interface Failure {
  readonly status: 'failed';
  readonly message: string;
  /** Empty where the cause has no place in the source. */
  readonly problems: readonly Problem[];
  /** This engine can run nothing more. */
  readonly deviceLost?: boolean;
}

/** A job never rejects: an Error would lose its class and its spans between threads. */
export type Outcome<T> = { readonly status: 'done'; readonly value: T } | { readonly status: 'cancelled' } | Failure;

/** What a door asks of the engine. The door numbers its jobs, and the engine runs them one at a time, in order. */
export interface EngineApi {
  /** Opens the device and proves it with a read-back. Null where this home has no adapter. */
  open(): Promise<Outcome<AdapterReport | null>>;
  bench(id: number, job: BenchJob): Promise<Outcome<BenchReport>>;
  /** Measures the ceiling afresh. */
  bandwidth(id: number): Promise<Outcome<BandwidthReport>>;
  /** Takes effect between two submissions: nothing stops a running dispatch. */
  cancel(id: number): void;
}

/** What the engine tells a door. */
export interface DoorApi {
  progress(id: number, progress: Progress): void;
}
