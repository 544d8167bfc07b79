import type { Unit } from './walk-source.ts';

/** How a streaming kernel shares out its work. */
export interface Tuning {
  /** In a workgroup. WebGPU promises 256. */
  readonly threads: number;
  /** Loads that each thread has in flight before it stores. */
  readonly items: number;
}

/** By the bytes of one access. A thread needs about 16 bytes in flight to keep an H200's memory busy. */
const STREAMING: Record<Unit, Tuning> = {
  1: { threads: 128, items: 4 },
  4: { threads: 128, items: 4 },
  8: { threads: 256, items: 2 },
  16: { threads: 256, items: 1 },
};

/** Short rows are bound by their partly written sectors, and run best with half as much in flight. */
const SHORT_ROWS: Record<Unit, Tuning> = { ...STREAMING, 4: { threads: 256, items: 2 }, 8: { threads: 256, items: 1 } };
const SHORT_ROW_BYTES = 1024;

export const CONTIGUOUS_COPY_THREADS = 256;

export const tuningFor = (unit: Unit, rowBytes: number): Tuning =>
  (rowBytes < SHORT_ROW_BYTES ? SHORT_ROWS : STREAMING)[unit];
