import { type AddressError, ArgumentError, OutOfBoundsError } from '../layout/errors.ts';
import { describeGiven } from '../layout/given.ts';
import { array, type ElementType, strideOf, type Value } from '../layout/types.ts';
import type { Access } from './allocation.ts';
import { CapacityError, fault } from './errors.ts';
import { HostMemory } from './memory.ts';
import type { HostRef } from './refs.ts';

/** Where a kernel keeps it: for each invocation (`function` or `private`), or shared by a workgroup. */
export type LocalSpace = (typeof SPACES)[number];

const SPACES = ['function', 'private', 'workgroup'] as const;

/** lift's `local_memory`: inline storage of fixed capacity, with a size that starts at the capacity. */
export class LocalMemory<
  T extends ElementType = ElementType,
  Max extends number = number,
  A extends Access = 'read_write',
> {
  /** Shared with read-only views. */
  #state: { size: number };
  #storage: HostMemory<T, 1, A>;

  constructor(
    readonly type: T,
    readonly capacity: Max,
    readonly space: LocalSpace = 'private',
  ) {
    if (!SPACES.includes(space)) {
      throw new ArgumentError(`a LocalMemory's space is one of ${SPACES.join(', ')}, not ${describeGiven(space)}`);
    }
    const name = `LocalMemory of ${array(type, capacity).name}`;
    this.#storage = new HostMemory(type, [capacity], { name });
    this.#state = { size: capacity };
  }

  size(): number {
    return this.#state.size;
  }

  /** Never moves or clears data. */
  resize(this: LocalMemory<T, Max>, size: number): void {
    this.#storage.allocation.requireWritable(this.#storage.access, 0);
    if (!Number.isInteger(size) || size < 0 || size > this.capacity) throw pastCapacity(this, size);
    this.#state.size = size;
  }

  /** The whole capacity, whatever the size. */
  data(): HostMemory<T, 1, A> {
    return this.#storage;
  }

  at(index: number): HostRef<T, A> {
    if (index < this.size()) return this.#storage.at(index);
    throw pastSize(this, index, this.size());
  }

  /** A view that follows this memory's contents and size. */
  readonly(): LocalMemory<T, Max, 'read'> {
    const view = new LocalMemory<T, Max, 'read'>(this.type, this.capacity, this.space);
    view.#state = this.#state;
    view.#storage = this.#storage.readonly();
    return view;
  }

  *[Symbol.iterator](): Generator<HostRef<T, A>> {
    for (let index = 0; index < this.size(); index++) yield this.at(index);
  }

  toString(): string {
    return `LocalMemory<${this.type.name}, ${this.capacity}>(size ${this.size()}, ${this.space})`;
  }

  toArray(): Value<T>[] {
    return Array.from(this, (element) => element.read());
  }
}

export type AnyLocalMemory = LocalMemory<ElementType, number, Access>;

// A kernel's faults are told in the same words as the host's.

export function pastCapacity(local: AnyLocalMemory, size: number): AddressError {
  const cause = `cannot resize to ${size} elements with a capacity of ${local.capacity}`;
  return fault(CapacityError, cause, local.data().allocation, size * strideOf(local.type));
}

export function pastSize(local: AnyLocalMemory, index: number, size: number): AddressError {
  const cause = `index ${index} is out of bounds for size ${size}`;
  return fault(OutOfBoundsError, cause, local.data().allocation, index * strideOf(local.type));
}
