import { roundUp } from './arithmetic.ts';
import { LayoutError, OutOfBoundsError } from './errors.ts';
import { describeGiven, requireOptions } from './given.ts';
import { type ElementType, requireFixedSize, strideOf } from './types.ts';

/** One number for each of `D` dimensions, slowest first. (The tuple makes TypeScript infer `D` from a literal.) */
// eslint-disable-next-line @typescript-eslint/no-redundant-type-constituents
export type Extents<D extends number = number> = (readonly number[] | readonly [number, ...number[]]) & {
  readonly length: D;
};

/** How rows are spaced. With neither key, they are packed tight. */
export interface PitchOptions {
  /** The row pitch in bytes, or `[slice, row]`, and so on outwards. */
  readonly pitch?: number | readonly number[];
  /** Rounds the row pitch up to a multiple of this many bytes. */
  readonly align?: number;
}

export const PITCH_OPTIONS = ['pitch', 'align'] as const;

/** Shapes have no more dimensions than NumPy's. */
export const MAX_DIMENSIONS = 64;

/** Byte pitches, slowest dimension first. The last is the element's stride. */
export class DataPitches<T extends ElementType = ElementType, D extends number = number> {
  readonly #pitches: Extents<D>;

  /** Takes the pitches as they are. Given only a number of dimensions, they are all 0. */
  constructor(
    readonly type: T,
    pitches: Extents<D> | D = 1 as D,
  ) {
    requireDimensions(typeof pitches === 'number' ? pitches : pitches.length);
    const values = typeof pitches === 'number' ? Array<number>(pitches).fill(0) : [...pitches];
    requireWholeNumbers(values, 'a pitch');
    this.#pitches = Object.freeze(values) as Extents<D>;
  }

  static fromExtents<T extends ElementType, D extends number>(
    type: T,
    extents: Extents<D>,
    options?: PitchOptions,
  ): DataPitches<T, D> {
    requireFixedSize(type, 'an element');
    requireShape(extents);
    requireOptions('a layout', options, PITCH_OPTIONS);
    const { pitch = [], align } = options ?? {};
    const given = typeof pitch === 'object' ? [...pitch] : [pitch];
    requireWholeNumbers(given, 'a pitch');
    if (given.length >= extents.length) {
      const allowed = ['no pitch: it has no rows', 'one pitch'][extents.length - 1];
      throw new LayoutError(`a ${extents.length}D shape takes ${allowed ?? `at most ${extents.length - 1} pitches`}`);
    }
    if (align !== undefined && given.length > 0) throw new LayoutError('give a pitch or an alignment, not both');
    if (align !== undefined && !(Number.isSafeInteger(align) && align >= 1)) {
      throw new LayoutError(`an alignment must be a whole number of bytes above 0, not ${align}`);
    }

    const pitches = [strideOf(type)];
    for (let axis = extents.length - 1; axis > 0; axis--) {
      const needed = extents[axis]! * pitches[0]!;
      const chosen = given.pop() ?? roundUp(needed, align ?? 1);
      if (chosen < needed) throw tooSmall(type, chosen, extents[axis]!, pitches);
      pitches.unshift(chosen);
    }
    if (![...pitches, extents[0] * pitches[0]!].every(Number.isSafeInteger)) {
      throw new LayoutError(`shape [${extents.join(', ')}] is past the limit of 2^53 bytes`);
    }
    return new DataPitches(type, pitches as readonly number[] as Extents<D>);
  }

  dim(): D {
    return this.#pitches.length;
  }

  getPitches(): Extents<D> {
    return this.#pitches;
  }

  /** The pitch of one dimension. As with arrays, -1 is the last: the element's stride. */
  at(axis: number): number {
    const pitch = Number.isInteger(axis) ? this.#pitches.at(axis) : undefined;
    if (pitch === undefined) throw new OutOfBoundsError(`axis ${axis} is out of bounds in ${this.dim()} dimensions`);
    return pitch;
  }

  /** The dot product of an index and the pitches. Pitches know no extents, so only a Layout checks bounds. */
  offsetOf(index: Extents<D>): number {
    if (index.length !== this.dim()) {
      throw new LayoutError(`index [${index.join(', ')}] has ${index.length} dimensions, not ${this.dim()}`);
    }
    let offset = 0;
    for (let axis = 0; axis < index.length; axis++) offset += index[axis]! * this.#pitches[axis]!;
    return offset;
  }
}

export function requireShape(extents: readonly number[]): void {
  if (typeof extents?.length !== 'number') {
    throw new LayoutError(`a shape is a list of extents, as in [480, 640], not ${describeGiven(extents)}`);
  }
  requireDimensions(extents.length);
  requireWholeNumbers(extents, 'an extent');
}

function requireDimensions(count: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= MAX_DIMENSIONS) return;
  throw new LayoutError(`a shape has 1 to ${MAX_DIMENSIONS} dimensions, not ${count}`);
}

function requireWholeNumbers(values: readonly number[], role: string): void {
  for (const value of values) {
    if (!Number.isSafeInteger(value) || value < 0) {
      throw new LayoutError(`${role} must be a whole number from 0 to 2^53, not ${value}`);
    }
  }
}

function tooSmall(type: ElementType, pitch: number, extent: number, inner: readonly number[]): LayoutError {
  const needed = extent * inner[0]!;
  if (inner.length > 1) {
    return new LayoutError(`slice pitch ${pitch} is less than its ${extent} × ${inner[0]} = ${needed} bytes`);
  }
  // The commonest mistake: a pitch in elements.
  const hint = pitch >= extent ? `; pitches are in bytes, so ${pitch} elements are ${pitch * inner[0]!}` : '';
  return new LayoutError(`row pitch ${pitch} is less than a row of ${extent} ${type.name}, ${needed} bytes${hint}`);
}
