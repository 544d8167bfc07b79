import type { ElementType, Value } from '../layout/types.ts';
import { formatValue } from '../layout/value-text.ts';
import type { Access } from './allocation.ts';
import { DevicePtr } from './device-ptr.ts';
import { fault, NotOnHostError } from './errors.ts';
import { DeviceMemory, HostMemory } from './memory.ts';
import { requireSameType } from './refs.ts';

/** A pointer to one value: on the device, or the first element of some host memory. */
export type ScalarPointer<T extends ElementType> = DevicePtr<T, Access> | HostMemory<T, number, Access>;

/** Device memory stands for a pointer to its first element, as host memory does. */
type Assignable<T extends ElementType> = Value<T> | ScalarPointer<T> | DeviceMemory<T, number, Access> | null;

/** CUTLASS's `ScalarOrPointer`: a value that is either given, or read through a pointer when it is used. */
export class ScalarOrPointer<T extends ElementType = ElementType> {
  /** Held as its type holds it, so that the host and a kernel see the same rounding. */
  readonly #scalar: HostMemory<T, 1>;
  #pointer: ScalarPointer<T> | null = null;

  constructor(
    readonly type: T,
    from: Assignable<T> = null,
  ) {
    this.#scalar = new HostMemory(type, [1]);
    this.assign(from);
  }

  /** A scalar clears the pointer. A pointer keeps the scalar, so assigning null brings it back. */
  assign(from: Assignable<T>): this {
    if (from instanceof DeviceMemory) return this.assign(from.data());
    if (from instanceof DevicePtr || from instanceof HostMemory) {
      const pointer = from as ScalarPointer<T>;
      requireSameType(this.type, pointer.type);
      this.#pointer = pointer.allocation && pointer;
      return this;
    }
    if (from !== null) this.#scalar.at(0).write(from);
    this.#pointer = null;
    return this;
  }

  isPointer(): boolean {
    return this.#pointer !== null;
  }

  getPtr(): ScalarPointer<T> | null {
    return this.#pointer;
  }

  /** Never dereferences. */
  getScalar(): Value<T> {
    return this.#scalar.at(0).read();
  }

  /** The value at this point of the program: through the pointer, if there is one. */
  async get(): Promise<Value<T>> {
    return (this.#pointer ?? this.#scalar).at(0).read();
  }

  toString(): string {
    const held = this.#pointer?.toString() ?? formatValue(this.type, this.getScalar());
    return `ScalarOrPointer<${this.type.name}>(${held})`;
  }

  /** The conversion to a scalar. It throws where that would need the device. */
  valueOf(): Value<T> {
    const source = this.#pointer ?? this.#scalar;
    if (!(source instanceof DevicePtr)) return source.at(0).read();
    throw fault(NotOnHostError, 'the value is on the device; await get()', source.allocation!, source.offset);
  }
}
