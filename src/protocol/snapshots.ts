// What the Memory view lists. The bytes themselves stay on the device, in blocks that these reports name.
import { GiB } from '../layout/arithmetic.ts';
import type { LayoutData } from '../layout/layout.ts';
import type { ElementType } from '../layout/types.ts';

/** The device memory that all snapshots may hold together. It also keeps every offset in a block within a u32. */
export const SNAPSHOT_BUDGET_BYTES = 2 * GiB;

/** Names a copy of one allocation's bytes. No two engines use the same name. */
export type BlockId = string;

export interface SourceLine {
  /** A URI in the editor, a path on the command line. */
  readonly file: string;
  /** Counts from 1. */
  readonly line: number;
}

export interface AllocationReport {
  /** Its place in the recording's list. */
  readonly id: number;
  readonly name: string;
  readonly space: 'device' | 'host';
  readonly bytes: number;
  readonly layout: LayoutData;
  /** The bytes before the first element. */
  readonly offset: number;
  readonly madeAt?: SourceLine;
  /** Set on device memory that its script never freed. */
  readonly leaked?: boolean;
}

export interface Address {
  /** An `AllocationReport`'s id. */
  readonly allocation: number;
  readonly offset: number;
}

/** What is particular to each of the five types. */
export type ValueDetails =
  | { readonly kind: 'DevicePtr' | 'Pointer' | 'DataPitches' }
  | { readonly kind: 'LocalMemory'; readonly size: number; readonly space: string }
  | { readonly kind: 'ScalarOrPointer'; readonly scalar: string };

/** One named value, as it was when inspected. */
export type ValueReport = ValueDetails & {
  readonly name: string;
  readonly type: ElementType;
  /** Empty for a DataPitches, which knows no extents. A DevicePtr's runs to the end of its allocation. */
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
  /** Null for a null pointer, and for what holds no memory. */
  readonly target: Address | null;
  /** Its first few elements, x fastest, as text. */
  readonly preview: readonly string[];
};

export interface SnapshotReport {
  readonly label: string;
  readonly takenAt?: SourceLine;
  readonly values: readonly ValueReport[];
  /** By allocation id: the copy of each allocation that a value points into. */
  readonly blocks: Readonly<Record<number, BlockId>>;
}

/** The snapshots of one script, dispatch or file, in order. */
export interface Recording {
  readonly allocations: readonly AllocationReport[];
  readonly snapshots: readonly SnapshotReport[];
}

/** A recording as the panel lists it. */
export interface Capture extends Recording {
  /** The same for every run of one script, so that the next run replaces this one. */
  readonly id: string;
  readonly title: string;
  readonly origin: 'script' | 'dispatch' | 'file';
}

/** An allocation as a value of its own. */
export function wholeOf({ id, name, layout, offset }: AllocationReport): ValueReport {
  return { kind: 'Pointer', name, ...layout, target: { allocation: id, offset }, preview: [] };
}
