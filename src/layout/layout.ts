import { product } from './arithmetic.ts';
import { LayoutError, MisalignedError, OutOfBoundsError } from './errors.ts';
import { describeGiven } from './given.ts';
import { DataPitches, type Extents, type PitchOptions, requireShape } from './pitches.ts';
import type { ElementType } from './types.ts';

/** For those who think x first. An axis left out is 0. */
export interface NamedCoordinate {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
}

export type Coordinate<D extends number = number> = Extents<D> | NamedCoordinate;

/** What lies at one byte of a layout. */
export type Location<D extends number = number> =
  /** `byte` counts from the start of the element, and may fall in the padding inside it. */
  | { readonly kind: 'element'; readonly index: Extents<D>; readonly byte: number }
  /** `after` indexes the row or slice that the padding follows, and `byte` counts from the start of the padding. */
  | { readonly kind: 'row padding' | 'slice padding'; readonly after: readonly number[]; readonly byte: number };

/** A Layout as plain data. */
export interface LayoutData<T extends ElementType = ElementType> {
  readonly type: T;
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
}

/** Where each element of an array of any dimension lies. An immutable value that holds no memory. */
export class Layout<T extends ElementType = ElementType, D extends number = number> {
  readonly shape: Extents<D>;
  readonly pitches: DataPitches<T, D>;

  constructor(
    readonly type: T,
    shape: Extents<D>,
    options?: PitchOptions,
  ) {
    this.pitches = DataPitches.fromExtents(type, shape, options);
    this.shape = Object.freeze([...shape]) as Extents<D>;
  }

  static fromJSON<T extends ElementType>({ type, shape, pitches }: LayoutData<T>): Layout<T> {
    return new Layout<T>(type, shape, { pitch: pitches.slice(0, -1) });
  }

  toJSON(): LayoutData<T> {
    return { type: this.type, shape: this.shape, pitches: this.pitches.getPitches() };
  }

  get dim(): D {
    return this.shape.length;
  }

  /** The number of elements. */
  get count(): number {
    return product(this.shape);
  }

  /** The bytes from one element of a row to the next. */
  get stride(): number {
    return this.pitches.at(-1);
  }

  /** The bytes that the elements of one row take. */
  get rowBytes(): number {
    return this.shape.at(-1)! * this.stride;
  }

  /** The size of an allocation, with the padding of the last row and slice. */
  get bytes(): number {
    return this.shape[0] * this.pitches.at(0);
  }

  /** The bytes from the start of the first element to the end of the last. */
  get minBytes(): number {
    if (this.count === 0) return 0;
    const pitches = this.pitches.getPitches();
    let bytes = this.stride;
    for (let axis = 0; axis < pitches.length; axis++) bytes += (this.shape[axis]! - 1) * pitches[axis]!;
    return bytes;
  }

  /** The bytes of an allocation that lie between rows and slices. */
  get paddingBytes(): number {
    return this.bytes - this.count * this.stride;
  }

  /** Whether no padding lies between any two elements. */
  get isContiguous(): boolean {
    return this.minBytes === this.count * this.stride;
  }

  /** A coordinate in either form as an index array, slowest dimension first. */
  indexOf(coordinate: Coordinate<D>): Extents<D> {
    if (!isCoordinate(coordinate)) {
      throw new LayoutError(`a coordinate is a list such as [y, x], or { x, y, z }, not ${describeGiven(coordinate)}`);
    }
    if ('length' in coordinate) return coordinate;
    const { x = 0, y = 0, z = 0 } = coordinate;
    const index = [z, y, x];
    if (this.dim > 3) throw new LayoutError(`{x, y, z} cannot index ${this.dim} dimensions; use an array`);
    if (index.slice(0, 3 - this.dim).some((value) => value !== 0)) throw this.#outOfBounds(index);
    return this.#extents(index.slice(-this.dim));
  }

  offsetOf(coordinate: Coordinate<D>): number {
    const index = this.indexOf(coordinate);
    const offset = this.pitches.offsetOf(index);
    if (!index.every((value, axis) => isIndex(value, this.shape[axis]!))) throw this.#outOfBounds(index);
    return offset;
  }

  /** Whether the raw storage is an array of elements, padding included: the stride must divide every pitch. */
  get hasLinearIndex(): boolean {
    return this.pitches.getPitches().every((pitch) => pitch % this.stride === 0);
  }

  /** The offset of an index into the raw storage, which counts padding. */
  offsetOfLinear(index: number): number {
    if (!this.hasLinearIndex) {
      const pitches = this.pitches.getPitches().join(', ');
      throw new MisalignedError(
        `no linear index: the stride of ${this.type.name} does not divide pitches [${pitches}]`,
      );
    }
    const length = this.bytes / this.stride;
    if (!isIndex(index, length)) {
      throw new OutOfBoundsError(`linear index ${index} is out of bounds for ${length} elements of storage`);
    }
    return index * this.stride;
  }

  /** The inverse of `offsetOf`, for any byte of the allocation. */
  locate(offset: number): Location<D> {
    if (!isIndex(offset, this.bytes)) {
      throw new OutOfBoundsError(`byte offset ${offset} is out of bounds for ${this.bytes} bytes`);
    }
    const index: number[] = [];
    let rest = offset;
    for (const [axis, extent] of this.shape.entries()) {
      const pitch = this.pitches.at(axis);
      if (rest >= extent * pitch) {
        const kind = axis === this.dim - 1 ? 'row padding' : 'slice padding';
        return { kind, after: index, byte: rest - extent * pitch };
      }
      index.push(Math.floor(rest / pitch));
      rest %= pitch;
    }
    return { kind: 'element', index: this.#extents(index), byte: rest };
  }

  /** A box inside this layout. It keeps the pitches, and starts `offset` bytes in. */
  region(origin: Coordinate<D>, shape: Extents<D>): { layout: Layout<T, D>; offset: number } {
    requireShape(shape);
    const start = this.indexOf(origin);
    // An empty region may start past the last row, and then stands at the end.
    const offset = Math.min(this.pitches.offsetOf(start), this.minBytes);
    const fits = (at: number, axis: number): boolean => isIndex(at, this.shape[axis]! - shape[axis]! + 1);
    if (shape.length !== this.dim || !start.every(fits)) {
      throw new OutOfBoundsError(
        `a region of [${shape.join(', ')}] at [${start.join(', ')}] is out of bounds for shape [${this.shape.join(', ')}]`,
      );
    }
    return { layout: new Layout(this.type, shape, { pitch: this.pitches.getPitches().slice(0, -1) }), offset };
  }

  /** Every index, x fastest. */
  *indices(): Generator<Extents<D>> {
    const index = this.shape.map(() => 0);
    for (let left = this.count; left > 0; left--) {
      yield this.#extents([...index]);
      for (let axis = this.dim - 1; axis >= 0 && ++index[axis]! === this.shape[axis]; axis--) index[axis] = 0;
    }
  }

  #extents(values: readonly number[]): Extents<D> {
    return values as Extents<D>;
  }

  #outOfBounds(index: readonly number[]): OutOfBoundsError {
    return new OutOfBoundsError(`index [${index.join(', ')}] is out of bounds for shape [${this.shape.join(', ')}]`);
  }
}

/** Under other names, as in `{ row, column }`, every axis would read as 0. */
const isCoordinate = (value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  ('length' in value || 'x' in value || 'y' in value || 'z' in value || Object.keys(value).length === 0);

const isIndex = (value: number, length: number): boolean => Number.isInteger(value) && value >= 0 && value < length;
