// How each kernel shares out its work, as measured on an H200.
import { MiB } from '../layout/arithmetic.ts';
import { limitsOf } from './limits.ts';
import type { Unit } from './walk-source.ts';

export interface Tuning {
  /** In a workgroup. */
  readonly threads: number;
  /** Loads that each thread has in flight before it stores. */
  readonly items: number;
}

/** WebGPU promises workgroups of 256 threads, but in its compatibility mode only 128. */
export function fitted<T extends Pick<Tuning, 'threads'>>(device: GPUDevice, tuning: T): T {
  return tuning.threads <= limitsOf(device).threads ? tuning : { ...tuning, threads: 128 };
}

/** By the bytes of one access. A thread needs about 16 bytes in flight to keep the memory busy. */
const STREAMING: Record<Unit, Tuning> = {
  1: { threads: 128, items: 4 },
  4: { threads: 256, items: 4 },
  8: { threads: 256, items: 2 },
  16: { threads: 256, items: 1 },
};

/** Short rows are bound by their partly written sectors, and run best with half as much in flight. */
const SHORT_ROWS: Record<Unit, Tuning> = {
  ...STREAMING,
  4: { threads: 256, items: 2 },
  8: { threads: 256, items: 1 },
};
const SHORT_ROW_BYTES = 1024;

export const tuningFor = (unit: Unit, rowBytes: number): Tuning =>
  (rowBytes < SHORT_ROW_BYTES ? SHORT_ROWS : STREAMING)[unit];

/** From this length on, vectors in the middle of a ragged row of bytes save more than two dispatches for its ends cost. */
export const PEEL_BYTES = MiB;

/** A write of part of a sector costs a read of the rest. Each line that a subgroup touches is a request of its own. */
export const SECTOR_BYTES = 32;
export const LINE_BYTES = 128;

export const WHOLE_SECTORS: Tuning = { threads: 128, items: 2 };

/** Dawn uses its staging memory again for writes this small. For larger ones it maps new pages, at a third of the speed. */
export const UPLOAD_BYTES = MiB;

export const CONTIGUOUS_COPY_THREADS = 256;

/** More items make fewer totals for the next dispatch. */
export const REDUCE: Record<Unit, Tuning> = {
  1: { threads: 256, items: 16 },
  4: { threads: 256, items: 16 },
  8: { threads: 256, items: 8 },
  16: { threads: 256, items: 8 },
};

/** An item is four elements. */
export const SCAN: Tuning = { threads: 256, items: 4 };

/** Tiles are large, since each has to wait for those before it. */
export const LOOK_BACK = {
  threads: 256,
  items: 8,
  /** Narrower subgroups see too few tiles at a glance. Software adapters have those, and run workgroups out of order. */
  narrowest: 16,
  /** Glances at a tile that has no total yet, before a workgroup works it out itself. */
  patience: 256,
};

/** A tile is `columns` of the source by `rows`. The first entry that takes an element's bytes is used. */
export const TRANSPOSE = [
  { bytes: 2, threads: 256, columns: 64, rows: 64 },
  { bytes: 4, threads: 128, columns: 32, rows: 32 },
  { bytes: 8, threads: 256, columns: 32, rows: 32 },
  { bytes: 31, threads: 256, columns: 8, rows: 32 },
];

export const SORT = {
  /** The first that fits the device's workgroup memory. A crew ranks its keys together, and has 1 KiB of counters. */
  tiles: [
    { crews: 8, items: 12 },
    { crews: 4, items: 12 },
  ],
  /** Tiles are counted in at most this many blocks, which bounds the counts to scan. */
  blocks: 2048,
};
