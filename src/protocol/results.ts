import type { Axis, Point } from '../formats/sweep.ts';
import type { Problem } from '../layout/errors.ts';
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
  readonly usage: 'immediate' | 'uniform' | 'read' | 'read_write';
  /** The elements of the binding's array, or the binding as a single element where it has none. */
  readonly layout: LayoutData;
  /** The bytes before the first element: a struct's leading members, and the run block's `offset`. */
  readonly offset: number;
  /** The size that is bound. */
  readonly bytes: number;
}

/** A setting as it would be written in the run block. */
export interface Setting {
  /** The keys that lead to it, as in `['buffers', 'params', 'value', 'width']`. */
  readonly path: readonly string[];
  readonly value: unknown;
}

/** A setting that the run block left open. */
export interface Guess extends Setting {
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

/** The first element in which two outputs differ. */
export interface Difference {
  readonly buffer: string;
  /** In bytes. */
  readonly offset: number;
  /** Slowest dimension first. */
  readonly index: readonly number[];
  /** Where in the element, as in `.velocity.x`. */
  readonly member: string;
  /** As text, since JSON has no NaN. */
  readonly expected: string;
  readonly actual: string;
  /** How many of the buffer's scalars differ. */
  readonly count: number;
}

/** One kernel's output against another's. */
export type OutputCheck = { readonly against: string } & (
  | { readonly verdict: 'same' }
  | { readonly verdict: 'different'; readonly difference: Difference }
  | { readonly verdict: 'unchecked'; readonly reason: string }
);

export type SweepPoint = { readonly point: Point } & (
  | { readonly refusal: string }
  | ({ readonly check?: OutputCheck } & Pick<BenchResult, 'medianMs' | 'noise' | 'gbPerSecond'>)
);

export interface Sweep {
  readonly axes: readonly Axis[];
  /** Every combination, the last axis fastest. */
  readonly points: readonly SweepPoint[];
  /** The index of the best point that gives the right output. Null where none does. */
  readonly best: number | null;
  /** Points of different sizes are ranked by their throughput. */
  readonly rankedBy: 'time' | 'throughput';
}

export interface BenchResult extends Timing {
  readonly entry: string;
  /** The entry point's name, with a number where passes repeat one. */
  readonly name: string;
  /** Its place among the run block's `passes`, from 0. */
  readonly pass?: number;
  /** The median time of one dispatch back to back. */
  readonly warmMs: number;
  readonly bytes: number;
  /** `bound`: the sizes of the buffers, so that `gbPerSecond` is an upper bound, shown with no percentage. */
  readonly bytesFrom: 'declared' | 'measured' | 'bound';
  /** The bytes of every access, repeats included. Null where the kernel's accesses cannot be followed. */
  readonly requestedBytes: number | null;
  /** Null where the kernel touches next to nothing, so that it has no speed worth the name. */
  readonly gbPerSecond: number | null;
  /** The ceiling: our own copy on the same device. */
  readonly peakGbPerSecond: number;
  /** One line for each value that was guessed. */
  readonly assumed: readonly string[];
  readonly guesses: readonly Guess[];
  /** Guessed sizes were for 2^scale invocations. */
  readonly scale?: number;
  /** Undefined for a script's own function, which may dispatch anything. */
  readonly workgroups?: Triple;
  readonly workgroupSize?: Triple;
  readonly buffers: readonly BufferReport[];
  /** The bindings that it accessed out of bounds. */
  readonly outOfBounds: readonly string[];
  /** By binding: its type, shape and a digest of its contents. Runs with equal `inputs` did the same job. */
  readonly inputs: Readonly<Record<string, string>>;
  /** By binding: a digest of every bit of the output. */
  readonly outputs: Readonly<Record<string, string>>;
  /** Against the first variant, and against an earlier run. */
  readonly checks: readonly OutputCheck[];
  /** With a sweep, the rest is the result at its best point. */
  readonly sweep?: Sweep;
}

/** One kernel of several that could not be run. */
export interface KernelFailure {
  readonly entry: string;
  readonly message: string;
  readonly problems: readonly Problem[];
}

export interface BenchReport {
  readonly adapter: AdapterReport;
  readonly results: readonly BenchResult[];
  readonly failures: readonly KernelFailure[];
}

export interface BandwidthReport extends Timing {
  readonly adapter: AdapterReport;
  /** Read plus written. */
  readonly bytes: number;
  readonly gbPerSecond: number;
}
