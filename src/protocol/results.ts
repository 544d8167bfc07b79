import type { LayoutData } from '../layout/layout.ts';
import type { StopReason } from '../measure/stopping.ts';

/** Where the engine runs. */
export type Runtime = 'webview' | 'dawn';

export interface AdapterReport {
  /** For people: "NVIDIA H100 80GB HBM3", "SwiftShader". */
  readonly name: string;
  readonly vendor: string;
  readonly architecture: string;
  /** A CPU standing in for a GPU. Every result from one must say so. */
  readonly software: boolean;
  readonly runtime: Runtime;
}

export type Triple = readonly [x: number, y: number, z: number];

/** One buffer of a kernel, as a run binds it. */
export interface BufferReport {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly usage: 'uniform' | 'read' | 'read_write';
  /** The elements of the binding's array, or the binding as a single element where it has none. */
  readonly layout: LayoutData;
  /** The bytes before the first element: a struct's leading members, and the run block's `offset`. */
  readonly offset: number;
  /** The size that is bound. */
  readonly bytes: number;
}

/** A setting that the run block left open, as it would be written there. */
export interface Guess {
  /** The keys that lead to it, as in `['buffers', 'params', 'value', 'width']`. */
  readonly path: readonly string[];
  readonly value: number | readonly number[] | { readonly min: number; readonly max: number };
}

export interface Timing {
  /** The median time of one dispatch with a cold cache. */
  readonly medianMs: number;
  /** The relative standard deviation of the samples. */
  readonly noise: number;
  /** How many samples were taken. */
  readonly samples: number;
  /** The samples, in the order taken. */
  readonly samplesMs: readonly number[];
  readonly timer: 'timestamps' | 'coarse timestamps' | 'wall clock';
  /** A sentence on how a sample was taken. */
  readonly method: string;
  readonly stopped: StopReason;
}

export interface BenchResult extends Timing {
  readonly entry: string;
  /** The median time of one dispatch back to back. */
  readonly warmMs: number;
  readonly bytes: number;
  /** `bound`: the sizes of the buffers, so that `gbPerSecond` is an upper bound, shown with no percentage. */
  readonly bytesFrom: 'declared' | 'measured' | 'bound';
  /** The bytes of every access, repeats included. Null where the kernel's accesses cannot be followed. */
  readonly requestedBytes: number | null;
  readonly gbPerSecond: number;
  /** The ceiling: our own copy on the same device. */
  readonly peakGbPerSecond: number;
  /** One line for each value that was guessed. */
  readonly assumed: readonly string[];
  readonly guesses: readonly Guess[];
  readonly workgroups: Triple;
  readonly workgroupSize: Triple;
  readonly buffers: readonly BufferReport[];
}

export interface BenchReport {
  readonly adapter: AdapterReport;
  readonly results: readonly BenchResult[];
}

export interface BandwidthReport extends Timing {
  readonly adapter: AdapterReport;
  /** Read plus written. */
  readonly bytes: number;
  readonly gbPerSecond: number;
}
