import { ceilDiv, clamp, roundDown } from '../../../src/layout/arithmetic.ts';
import { u8 } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import type { Allocation } from '../model/allocation.ts';

/** A byte's place in the picture. Lines past the last row hold the slice's padding. */
export interface Spot {
  readonly slice: number;
  readonly line: number;
  readonly byte: number;
}

/** An allocation of any dimension as a pile of slices, each folded into lines of one row pitch. */
export class Grid {
  readonly layout: Layout;
  readonly rows: number;
  readonly lines: number;
  readonly slices: number;
  readonly lineBytes: number;
  readonly sliceBytes: number;
  /** Numbers the slices, where more than one axis lies outside them. */
  readonly #pile: Layout;

  constructor(readonly allocation: Allocation) {
    const { shape, dim, pitches, bytes } = (this.layout = allocation.layout);
    this.#pile = new Layout(u8, dim > 2 ? shape.slice(0, -2) : [1]);
    this.rows = shape.at(-2) ?? 1;
    this.slices = this.#pile.count;
    this.lineBytes = dim > 1 ? pitches.at(-2) : bytes;
    this.sliceBytes = dim > 2 ? pitches.at(-3) : bytes;
    this.lines = ceilDiv(this.sliceBytes, this.lineBytes);
  }

  /** The element-sized cells of a line, padding included. The last may be cut short. */
  get columns(): number {
    return ceilDiv(this.lineBytes, this.layout.stride);
  }

  /** The last line is short where the row pitch does not divide the slice pitch. */
  bytesOfLine(line: number): number {
    return Math.min(this.lineBytes, this.sliceBytes - line * this.lineBytes);
  }

  /** The indices outside a slice: `[z]` in three dimensions. */
  indexOfSlice(slice: number): readonly number[] {
    const place = this.#pile.locate(slice);
    return place.kind === 'element' && this.layout.dim > 2 ? place.index : [];
  }

  offsetAt({ slice, line, byte }: Spot): number {
    const { dim, pitches } = this.layout;
    return this.allocation.lead + pitches.offsetOf([...this.indexOfSlice(slice), line, 0].slice(-dim)) + byte;
  }

  /** Undefined for the bytes that no slice holds: the lead, and padding outside the third dimension. */
  spotOf(offset: number): Spot | undefined {
    const place = this.allocation.locate(offset);
    if (place.kind === 'lead') return undefined;
    const outer = this.layout.dim - 2;
    const index = place.kind === 'element' ? place.index : place.after;
    if (index.length < outer) return undefined;
    const slice = outer > 0 ? this.#pile.offsetOf(index.slice(0, outer)) : 0;
    const within = offset - this.offsetAt({ slice, line: 0, byte: 0 });
    return { slice, line: Math.floor(within / this.lineBytes), byte: within % this.lineBytes };
  }

  /** The start of the cell nearest to a spot that may lie off the grid. */
  snap(spot: Spot): Spot {
    const line = clamp(Math.floor(spot.line), 0, this.lines - 1);
    const byte = roundDown(clamp(spot.byte, 0, this.bytesOfLine(line) - 1), this.layout.stride);
    return { slice: clamp(spot.slice, 0, this.slices - 1), line, byte };
  }

  /** Where a key moves to, or undefined for a key that is not ours. */
  move(from: Spot, key: string, toCorner: boolean): Spot | undefined {
    const { stride, rowBytes } = this.layout;
    const { slice, line, byte } = from;
    const last = { slice: this.slices - 1, line: this.rows - 1 };
    const moves: Record<string, Partial<Spot>> = {
      ArrowLeft: { byte: byte - stride },
      ArrowRight: { byte: byte + stride },
      ArrowUp: line === 0 && slice > 0 ? { slice: slice - 1, line: this.lines - 1 } : { line: line - 1 },
      ArrowDown: line === this.lines - 1 && slice < last.slice ? { slice: slice + 1, line: 0 } : { line: line + 1 },
      PageUp: { slice: slice - 1 },
      PageDown: { slice: slice + 1 },
      Home: { byte: 0, ...(toCorner && { slice: 0, line: 0 }) },
      End: { byte: rowBytes - 1, ...(toCorner && last) },
    };
    return moves[key] && this.snap({ ...from, ...moves[key] });
  }
}
