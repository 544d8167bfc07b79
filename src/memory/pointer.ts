import type { Box, Placement } from '../device/box.ts';
import { sum } from '../layout/arithmetic.ts';
import { AddressError, ArgumentError } from '../layout/errors.ts';
import { requireOptions } from '../layout/given.ts';
import { type Coordinate, Layout } from '../layout/layout.ts';
import { type DataPitches, type Extents, PITCH_OPTIONS, type PitchOptions } from '../layout/pitches.ts';
import type { ElementType } from '../layout/types.ts';
import type { Access, Allocation } from './allocation.ts';
import { fault, NullPointerError } from './errors.ts';
import type { Ref } from './refs.ts';

/** Memory is made empty, from a shape, or from a Layout. */
export type LayoutArguments<T extends ElementType, D extends number, Options> =
  [type: T, shape?: Extents<D>, options?: PitchOptions & Options] | [layout: Layout<T, D>, options?: Options];

/** @param keys the options that it takes, besides those that space the rows of a shape */
export function readLayoutArguments<T extends ElementType, D extends number, Options>(
  args: LayoutArguments<T, D, Options>,
  keys: readonly string[] = [],
): [Layout<T, D>, Options | undefined] {
  if (args[0] instanceof Layout) {
    requireOptions('memory with a Layout', args[1], keys);
    return [args[0], args[1] as Options | undefined];
  }
  const [type, shape = [0], options] = args as [T, (readonly number[])?, (PitchOptions & Options)?];
  requireOptions('memory', options, [...PITCH_OPTIONS, ...keys]);
  return [new Layout(type, shape as Extents<D>, options && { pitch: options.pitch, align: options.align }), options];
}

/** One argument: a linear index into the raw storage, which counts padding, or a coordinate. */
export type Where<D extends number> = [index: number | Coordinate<D>];

/**
 * CUDA Templates' `Cuda::Pointer`: a layout over some storage, and the common base of HostMemory and DeviceMemory.
 * Made directly, it has a layout and no storage.
 */
export class Pointer<T extends ElementType = ElementType, D extends number = number, A extends Access = 'read_write'> {
  readonly layout: Layout<T, D>;
  readonly allocation: Allocation | null = null;
  /** In bytes, from the start of the allocation to the first element. */
  readonly offset: number = 0;
  readonly access: A = 'read_write' as A;

  constructor(type: T, shape?: Extents<D>, options?: PitchOptions);
  constructor(layout: Layout<T, D>);
  constructor(...args: LayoutArguments<T, D, unknown>) {
    [this.layout] = readLayoutArguments(args);
  }

  get type(): T {
    return this.layout.type;
  }

  get shape(): Extents<D> {
    return this.layout.shape;
  }

  get pitches(): DataPitches<T, D> {
    return this.layout.pitches;
  }

  /** The number of elements. */
  get size(): number {
    return this.layout.count;
  }

  /** The raw storage, from the first element on. */
  getBuffer(): unknown {
    return null;
  }

  /** A number is a linear index into the raw storage, which counts padding. Anything else is a coordinate. */
  at(...where: Where<D>): Ref<T, A> {
    throw new NullPointerError(`a Pointer with no storage was indexed at byte offset ${this.offsetOf(...where)}`);
  }

  /** The byte offset of an element from the start of the allocation. */
  offsetOf(...where: Where<D>): number {
    // A kernel's accessors are called so, but here the first number alone would pass for a linear index.
    if (where.length > 1) {
      throw new ArgumentError(`a coordinate goes in one list, as in at([${where.map(String).join(', ')}])`);
    }
    const [index] = where;
    const { layout } = this;
    try {
      return this.offset + (typeof index === 'number' ? layout.offsetOfLinear(index) : layout.offsetOf(index));
    } catch (error) {
      throw this.#placed(error, index);
    }
  }

  /** A box inside this memory, sharing its storage. */
  region(origin: Coordinate<D>, shape: Extents<D>): this {
    try {
      const { layout, offset } = this.layout.region(origin, shape);
      return this.view({ layout, offset: this.offset + offset });
    } catch (error) {
      throw this.#placed(error, origin);
    }
  }

  readonly(): Pointer<T, D, 'read'> {
    return this.view({ access: 'read' }) as Pointer<T, D, Access> as Pointer<T, D, 'read'>;
  }

  /** From begin to end: x fastest, skipping padding. */
  *[Symbol.iterator](): Generator<ReturnType<this['at']>> {
    for (const [, element] of this.entries()) yield element;
  }

  *entries(): Generator<[index: Extents<D>, element: ReturnType<this['at']>]> {
    for (const index of this.layout.indices()) yield [index, this.at(index) as ReturnType<this['at']>];
  }

  toString(): string {
    const { allocation, offset, type, shape, pitches } = this;
    const place = allocation ? `"${allocation.name}" + ${offset}` : 'no storage';
    return `${this.constructor.name}<${type.name}>([${shape.join(', ')}], pitches [${pitches.getPitches().join(', ')}], ${place})`;
  }

  /** The same storage with some fields changed. No constructor runs, so subclasses keep to plain fields. */
  protected view(changes: object): this {
    return Object.assign(Object.create(Object.getPrototypeOf(this) as object) as this, this, changes);
  }

  /** A layout knows no allocation, so its errors learn here where the index would have led. */
  #placed(error: unknown, index: number | Coordinate<D>): unknown {
    if (!(error instanceof AddressError) || !this.allocation) return error;
    const given = typeof index === 'number' ? [index] : 'length' in index ? index : [index.z, index.y, index.x];
    // The index may have too many axes or too few, so they are matched from the fastest on.
    const pitches: readonly number[] = this.pitches.getPitches();
    const offset = this.offset + sum(given.map((at = 0, axis) => at * (pitches.at(axis - given.length) ?? 0)));
    return fault(error.constructor as typeof AddressError, error.message, this.allocation, offset);
  }
}

export type AnyPointer = Pointer<ElementType, number, Access>;

export const boxOf = ({ layout }: AnyPointer): Box => ({ shape: layout.shape, elementBytes: layout.stride });
export const placementOf = ({ offset, pitches }: AnyPointer): Placement => ({ offset, pitches: pitches.getPitches() });
