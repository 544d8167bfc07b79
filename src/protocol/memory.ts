import type { LayoutData } from '../layout/layout.ts';
import type { ScalarType } from '../layout/types.ts';
import type { NamedRun } from './bench.ts';
import type { BlockId, Capture, Recording, SourceLine } from './snapshots.ts';

/** Some bytes of a block, read as an array. */
export interface Region {
  readonly block: BlockId;
  readonly offset: number;
  readonly layout: LayoutData;
}

/** A block, or the elements of `from` laid out as those of `like` are. Both have the same number of bytes. */
export type Source = BlockId | { readonly from: Region; readonly like: Region };

/** One scalar of each element. */
export interface Field {
  readonly type: ScalarType;
  readonly offset: number;
}

/** Rows of bytes. Those past the end of the block read as 0. */
export interface Rows {
  readonly block: Source;
  readonly offset: number;
  readonly pitch: number;
  readonly rows: number;
  readonly rowBytes: number;
}

/** Memory as the view draws it: rows of cells, each `stride` bytes. Cells past `columns` or `rows` are padding. */
export interface Plane {
  readonly offset: number;
  readonly stride: number;
  readonly pitch: number;
  readonly columns: number;
  readonly rows: number;
  /** Where its bytes stop, padding included. The last row may be cut short. */
  readonly end: number;
}

/** One thread compares a whole cell, so the view takes a larger element apart. */
export const MAX_CELL_BYTES = 4096;

/** A heat map comes in squares of this many texels a side. */
export const TILE = 64;

/** What a texel's cells hold besides finite values. One such cell among millions sets the bit. */
export const Mark = { value: 1, nan: 2, infinity: 4, changed: 8, changedPadding: 16 } as const;

export type Reduction = 'mean' | 'min' | 'max';

export interface HeatJob {
  readonly block: BlockId;
  /** The block whose differing bytes are marked. */
  readonly against?: Source;
  readonly plane: Plane;
  readonly fields: readonly Field[];
  readonly reduction: Reduction;
  /** The cells across and down that one texel covers: powers of two. */
  readonly texel: readonly [x: number, y: number];
  readonly tiles: readonly (readonly [x: number, y: number])[];
}

export interface HeatTile {
  /** An f32 for each texel, one field after another. */
  readonly values: ArrayBuffer;
  /** A byte of `Mark` bits for each texel. */
  readonly marks: ArrayBuffer;
}

/** How many there are of something, and the byte offset in the block of the first. */
export interface Tally {
  readonly count: number;
  readonly first: number | null;
}

export interface Extreme {
  readonly value: number;
  /** Exact, where a 64-bit integer's `value` is not. */
  readonly text: string;
  /** The byte offset in the block of the first element that has it. */
  readonly at: number;
}

export interface Statistics {
  /** Of the finite values. Null where there are none. */
  readonly finite: { readonly min: Extreme; readonly max: Extreme; readonly mean: number } | null;
  readonly nan: Tally;
  readonly infinity: Tally;
}

/** The bytes that differ between two blocks: in elements, in the padding between rows and slices, and elsewhere. */
export type Difference = Readonly<Record<'elements' | 'padding' | 'outside', Tally>>;

export interface Edit {
  readonly block: BlockId;
  readonly offset: number;
  readonly type: ScalarType;
  /** As the user typed it. */
  readonly text: string;
}

/** What the view asks about the bytes that it shows. Each fails if its block has expired. */
export interface WindowJobs {
  readRows(job: readonly Rows[]): ArrayBuffer[];
  heat(job: HeatJob): HeatTile[];
  /** One for each field. On a large array, this and the next give null for a while: ask again, and they go on. */
  statistics(job: Region & { readonly fields: readonly Field[] }): Statistics[] | null;
  difference(job: Region & { readonly against: Source }): Difference | null;
  edit(job: Edit): null;
}

export interface MemoryJobs extends WindowJobs {
  /** Lists the blocks that the device holds. Given `keep`, it first frees all others. */
  holdings(job: { readonly keep?: readonly BlockId[] }): BlockId[];
  /** A zeroed block, for `writeBlock` to fill. */
  createBlock(job: { readonly name: string; readonly bytes: number }): BlockId;
  writeBlock(job: { readonly block: BlockId; readonly offset: number; readonly bytes: ArrayBuffer }): null;
  /** Its elements, packed tight. */
  readRegion(job: Region): ArrayBuffer;
  /** A kernel's buffers before and after one dispatch. */
  recordDispatch(job: NamedRun): Recording;
}

export interface MemoryState {
  readonly captures?: readonly Capture[];
  /** The blocks that the device no longer holds. */
  readonly expired?: readonly BlockId[];
}

/** A snapshot of some capture, by its place there. A negative place counts from the end. */
export interface SnapshotPlace {
  readonly capture: string;
  readonly snapshot?: number;
}

export type MemorySubject =
  | (SnapshotPlace & {
      readonly kind: 'memory';
      /** The name of the value or buffer to show. */
      readonly value?: string;
      /** The cell to go to: an index, or a byte offset in the allocation. */
      readonly at?: readonly number[] | number;
      /** What to compare with, in place of the snapshot before. `value` is its name there, if that is another. */
      readonly against?: SnapshotPlace & { readonly value?: string };
    })
  | { readonly kind: 'copy' };

export type Answer<T> = { readonly value: T } | { readonly error: string };

export interface MemoryRequests {
  /** Quietly: it starts no GPU and shows no progress. */
  askMemory<Name extends keyof WindowJobs>(
    name: Name,
    job: Parameters<WindowJobs[Name]>[0],
  ): Promise<Answer<ReturnType<WindowJobs[Name]>>>;
  /** Opens the buffers of a benchmarked run, before and after one dispatch. */
  exploreRun(id: string): unknown;
  /** Runs the script or the dispatch, or loads the file, again. */
  recapture(id: string): unknown;
  forgetCapture(id: string): void;
  openDataFile(): unknown;
  exportRegion(name: string, region: Region, format: 'npy' | 'csv'): unknown;
  revealLine(line: SourceLine): unknown;
}
