// How each kernel shares out its work, as measured on an H200.
import { MiB } from '../layout/arithmetic.ts';
import type { Unit } from './walk-source.ts';

export interface Tuning {
  /** In a workgroup. WebGPU promises 256. */
  readonly threads: number;
  /** Loads that each thread has in flight before it stores. */
  readonly items: number;
}

/** By the bytes of one access. A thread needs about 16 bytes in flight to keep the memory busy. */
export const STREAMING: Record<Unit, Tuning> = {
  1: { threads: 128, items: 4 },
  4: { threads: 128, items: 4 },
  8: { threads: 256, items: 2 },
  16: { threads: 256, items: 1 },
};

/** Short rows are bound by their partly written sectors, and run best with half as much in flight. */
export const SHORT_ROWS: Record<Unit, Tuning> = {
  ...STREAMING,
  4: { threads: 256, items: 2 },
  8: { threads: 256, items: 1 },
};
const SHORT_ROW_BYTES = 1024;

export const tuningFor = (unit: Unit, rowBytes: number): Tuning =>
  (rowBytes < SHORT_ROW_BYTES ? SHORT_ROWS : STREAMING)[unit];

/** From this length on, vectors in the middle of a ragged row save more than two dispatches for its ends cost. */
export const PEEL: Record<Unit, number> = { 1: MiB, 4: Infinity, 8: Infinity, 16: Infinity };

/** Dawn uses its staging memory again for writes this small. For larger ones it maps new pages, at a third of the speed. */
export const UPLOAD_BYTES = MiB;

export const CONTIGUOUS_COPY_THREADS = 256;

export const REDUCE: Record<Unit, Tuning> = {
  1: { threads: 256, items: 16 },
  4: { threads: 256, items: 16 },
  8: { threads: 256, items: 8 },
  16: { threads: 256, items: 8 },
};

/** An item is four elements. */
export const SCAN: Tuning = { threads: 256, items: 4 };

export const LOOK_BACK = {
  threads: 256,
  items: 8,
  /** Narrower subgroups see too few tiles at a glance. Software adapters have those, and run workgroups out of order. */
  narrowest: 16,
  /** Glances at a tile that has no total yet, before a workgroup works it out itself. */
  patience: 256,
};

export const TRANSPOSE = { tile: 32, threads: 128, tiles: 1, registers: true, across: 8 };

export const SORT = {
  /** The first that fits the device's workgroup memory. A team ranks its keys together, and has 1 KiB of counters. */
  tiles: [
    { teams: 8, items: 16 },
    { teams: 4, items: 16 },
    { teams: 4, items: 12 },
  ],
  /** Workgroups take several tiles each, so that there are at most this many sets of counts to scan. */
  workgroups: 4096,
  ballots: true,
};
