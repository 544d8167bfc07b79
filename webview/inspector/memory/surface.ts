import { ceilDiv, clamp } from '../../../src/layout/arithmetic.ts';
import { fieldsOf, type NamedField } from '../../../src/layout/fields.ts';
import { Layout } from '../../../src/layout/layout.ts';
import type { Part } from '../../../src/layout/split.ts';
import { MAX_CELL_BYTES, type Plane } from '../../../src/protocol/memory.ts';

/** The fields of an element that the view lists. An array with more becomes an axis. */
export const MAX_FIELDS = 256;

/** One cell of one slice. It may be padding. */
export interface Cell {
  /** The index along each axis outside the rows. */
  readonly slice: readonly number[];
  readonly x: number;
  readonly y: number;
}

/** A box of elements. */
export interface Box {
  readonly origin: readonly number[];
  readonly shape: readonly number[];
}

/** An array's bytes laid out as slices of cells, one row pitch to a line. An array of one dimension is wrapped. */
export class Surface {
  readonly layout: Layout;
  readonly offset: number;
  readonly fields: readonly NamedField[];
  /** The elements of a slice. */
  readonly columns: number;
  readonly rows: number;
  readonly pitch: number;
  /** The cells of a slice, padding included. */
  readonly width: number;
  readonly height: number;
  /** The same for equal surfaces. */
  readonly key: string;
  readonly #sliceBytes: number;

  /** @param bytes the size of the allocation that holds it */
  constructor(
    part: Part,
    readonly bytes: number,
  ) {
    ({ layout: this.layout, offset: this.offset } = inCells(part));
    const { shape, pitches, dim, stride, count, type } = this.layout;
    this.fields = fieldsOf(type, MAX_FIELDS);
    this.columns = dim > 1 ? shape.at(-1)! : wrapOf(count, this.fields.length);
    this.rows = dim > 1 ? shape.at(-2)! : ceilDiv(count, this.columns);
    this.pitch = dim > 1 ? pitches.at(-2) : this.columns * stride;
    this.#sliceBytes = Math.min(dim > 2 ? pitches.at(-3) : this.layout.bytes, bytes - this.offset);
    this.width = ceilDiv(Math.min(this.pitch, this.#sliceBytes), stride);
    this.height = ceilDiv(this.#sliceBytes, this.pitch);
    this.key = JSON.stringify([this.layout, this.offset, bytes]);
  }

  get isWrapped(): boolean {
    return this.layout.dim === 1;
  }

  /** The extents of the axes outside the rows. */
  get slices(): readonly number[] {
    return this.layout.shape.slice(0, -2);
  }

  planeOf(slice: readonly number[]): Plane {
    const { pitch, columns, rows } = this;
    const offset = this.offsetOf({ slice, x: 0, y: 0 });
    const end = Math.min(offset + this.#sliceBytes, this.bytes);
    return { offset, stride: this.layout.stride, pitch, columns, rows, end };
  }

  offsetOf({ slice, x, y }: Cell): number {
    const { pitches, stride } = this.layout;
    return slice.reduce((at, i, axis) => at + i * pitches.at(axis), this.offset + y * this.pitch + x * stride);
  }

  /** The bytes of a cell: a stride, or less at the end of a row or of the memory, or none past it. */
  sizeOf(cell: Cell): number {
    const { stride, pitch, end } = this.planeOf(cell.slice);
    return Math.max(Math.min(stride, pitch - cell.x * stride, end - this.offsetOf(cell)), 0);
  }

  /** Undefined for a byte that no slice shows. */
  cellAt(offset: number): Cell | undefined {
    let rest = offset - this.offset;
    if (rest < 0 || offset >= this.bytes) return undefined;
    const slice = this.slices.map((_, axis) => {
      const pitch = this.layout.pitches.at(axis);
      const index = Math.floor(rest / pitch);
      rest %= pitch;
      return index;
    });
    if (rest >= this.#sliceBytes || slice.some((index, axis) => index >= this.slices[axis]!)) return undefined;
    return { slice, y: Math.floor(rest / this.pitch), x: Math.floor((rest % this.pitch) / this.layout.stride) };
  }

  /** The cell that exists nearest to one that may not. */
  nearest(cell: Cell): Cell {
    const slice = this.slices.map((extent, axis) => clamp(cell.slice[axis] ?? 0, 0, extent - 1));
    const inside = { slice, x: clamp(cell.x, 0, this.width - 1), y: clamp(cell.y, 0, this.height - 1) };
    return this.sizeOf(inside) > 0 ? inside : this.cellAt(this.planeOf(slice).end - 1)!;
  }

  /** Undefined in padding. */
  indexOf({ slice, x, y }: Cell): number[] | undefined {
    const index = this.isWrapped ? [y * this.columns + x] : [...slice, y, x];
    return index.every((i, axis) => i < this.layout.shape[axis]!) ? index : undefined;
  }

  cellOf(index: readonly number[]): Cell {
    const x = index.at(-1)!;
    if (this.isWrapped) return { slice: [], x: x % this.columns, y: Math.floor(x / this.columns) };
    return { slice: index.slice(0, -2), x, y: index.at(-2)! };
  }

  /** The elements from one cell to another, through every slice between them. */
  between(...corners: [Cell, Cell]): Box {
    const [a, b] = corners.map(({ slice, x, y }) =>
      this.indexOf(this.nearest({ slice, x: Math.min(x, this.columns - 1), y: Math.min(y, this.rows - 1) }))!,
    ) as [number[], number[]];
    return { origin: a.map((i, axis) => Math.min(i, b[axis]!)), shape: a.map((i, axis) => Math.abs(i - b[axis]!) + 1) };
  }

  partOf(box?: Box): Part {
    const { layout, offset } = box ? this.layout.region(box.origin, box.shape) : { layout: this.layout, offset: 0 };
    return { layout, offset: this.offset + offset };
  }
}

/** Few enough across that the values of a short array fit a narrow panel. A long one comes out about square. */
function wrapOf(count: number, fields: number): number {
  const few = fields === 1 ? 8 : 4;
  return count <= 2 * few * few ? clamp(count, 1, few) : 2 ** Math.round(Math.log2(count) / 2);
}

/** Takes apart an element that is too large for a cell: an array into one more axis, a struct into its largest member. */
function inCells({ layout, offset }: Part): Part {
  const { type, shape, stride } = layout;
  const pitches = layout.pitches.getPitches();
  const open = (inner: Layout['type'], extent: number, at: number): Part => {
    // A binding that is one whole array has no use for an axis of 1.
    const outer = layout.count === 1 ? 0 : layout.dim;
    const opened = new Layout(inner, [...shape.slice(0, outer), extent], { pitch: pitches.slice(0, outer) });
    return inCells({ layout: opened, offset: offset + at });
  };
  if (type.kind === 'array' && (stride > MAX_CELL_BYTES || fieldsOf(type, 17).length > 16)) {
    return open(type.element, type.length!, 0);
  }
  if (type.kind !== 'struct' || stride <= MAX_CELL_BYTES) return { layout, offset };
  const largest = type.members.reduce((a, b) => (b.type.size > a.type.size ? b : a));
  return 'element' in largest.type
    ? open(largest.type.element, largest.type.length!, largest.offset)
    : open(largest.type, 1, largest.offset);
}
