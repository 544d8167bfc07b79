// The names that only a script has. Each run of one gets its own in place of these.
import type { Inspectable } from '../inspect/values.ts';
import type { Kernel, KernelArguments } from '../kernel/launch.ts';
import type { Grid } from '../kernel/launch/grid.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { BenchResult } from '../protocol/results.ts';

export type { BenchResult, Inspectable };

export interface BenchOptions {
  /** Names the result. By default, the entry point's name. */
  readonly name?: string;
  /** The bytes that one run reads plus those that it writes. A kernel's are counted where this is left out. */
  readonly bytes?: number;
  /** The most loop iterations for one invocation, past which the kernel counts as endless. By default, 2^20. */
  readonly loopBudget?: number;
}

export interface CallsOptions {
  /** The bytes that one run of the calls reads plus those that it writes. */
  readonly bytes: number;
  /** Calls to make before each run, outside its time: to put back the keys of a sort, for one. */
  readonly prepare?: () => unknown;
}

export interface Inspect {
  /**
   * Takes a snapshot of some values for the Memory view, at this point of the program. It need not be awaited.
   * A string labels the snapshot, and an object names several values: `inspect('after blur', { src, dst })`.
   */
  (...values: readonly (string | Inspectable | Readonly<Record<string, Inspectable>>)[]): Promise<void>;
}

export interface Bench {
  /** Times a launch for the Throughput view. It runs on copies of its arguments, and so changes none of them. */
  (kernel: Kernel, grid: Grid, values?: KernelArguments, options?: BenchOptions): Promise<BenchResult>;
  /** Times calls of the library, such as `() => copy(a, b)`. They really run, many times over. */
  (name: string, calls: () => unknown, options: CallsOptions): Promise<BenchResult>;
}

const onlyInScripts = (name: string) => (): never => {
  throw new GpuMemoryError(`${name} works only in a *.gpu.ts script, run from the editor or with "gpumem run"`);
};

/** The device that a script runs on. Outside a script it is undefined: use `requestFullDevice`. */
export const device = undefined as unknown as GPUDevice;
export const inspect: Inspect = /* @__PURE__ */ onlyInScripts('inspect');
export const bench: Bench = /* @__PURE__ */ onlyInScripts('bench');
