import { MisalignedError, OutOfBoundsError } from '../layout/errors.ts';
import { type ElementType, requireFixedSize, strideOf } from '../layout/types.ts';
import { type Access, DeviceAllocation } from './allocation.ts';
import { DifferentAllocationsError, fault, NullPointerError } from './errors.ts';
import { DeviceRef, requireSameType } from './refs.ts';

export interface RawPointer {
  readonly buffer: GPUBuffer;
  /** In bytes; 0 if left out. */
  readonly offset?: number;
  /** Needed for a buffer that the library did not allocate. */
  readonly device?: GPUDevice;
}

/** A place in device memory, as a DeviceRef or a DeviceMemory has one. */
interface Address<T extends ElementType, A extends Access> {
  readonly type: T;
  readonly allocation: DeviceAllocation | null;
  readonly offset: number;
  readonly access: A;
}

/** Thrust's `device_ptr`: a typed pointer into device memory. An immutable value that owns nothing. */
export class DevicePtr<T extends ElementType = ElementType, A extends Access = 'read_write'> {
  readonly allocation: DeviceAllocation | null = null;
  /** In bytes, from the start of the allocation. */
  readonly offset: number = 0;
  readonly access: A = 'read_write' as A;

  /** Null, or from a raw pointer, another pointer, or a reference or view to take the address of. */
  constructor(
    readonly type: T,
    from: RawPointer | Address<T, A> | null = null,
  ) {
    requireFixedSize(type, "a pointer's element");
    if (from && 'allocation' in from) {
      requireSameType(type, from.type);
      ({ allocation: this.allocation, offset: this.offset, access: this.access } = from);
    } else if (from) {
      this.allocation = DeviceAllocation.of(from.buffer, from.device);
      this.offset = from.offset ?? 0;
    }
    const { allocation, offset } = this;
    if (!allocation) return;
    // As in C++, a pointer may stand one past the end, and nowhere else outside.
    if (!(offset >= 0 && offset <= allocation.bytes)) {
      throw fault(OutOfBoundsError, 'a pointer is out of bounds', allocation, offset);
    }
    if (offset % type.align !== 0) {
      throw fault(MisalignedError, `${type.name} must be aligned to ${type.align} bytes`, allocation, offset);
    }
  }

  isNull(): boolean {
    return this.allocation === null;
  }

  /** The raw pointer. From now on, kernels and copies on its buffer reach the queue before their calls return. */
  get(): Required<RawPointer> | null {
    const { allocation, offset } = this;
    return allocation && { device: allocation.device, buffer: allocation.share(), offset };
  }

  /** How many whole elements lie between here and the end of the allocation. */
  get remaining(): number {
    if (!this.allocation) return 0;
    const stride = strideOf(this.type);
    return Math.floor((this.allocation.bytes - this.offset + stride - this.type.size) / stride);
  }

  add(elements: number): DevicePtr<T, A> {
    if (elements === 0) return this;
    return this.#with(this.type, this.#offsetOf(elements, 'arithmetic on'), this.access);
  }

  subtract(elements: number): DevicePtr<T, A> {
    return this.add(-elements);
  }

  /** `other - this` in elements, as `std::distance(this, other)`. */
  distanceTo(other: DevicePtr<T, Access>): number {
    requireSameType(this.type, other.type);
    const bytes = this.#bytesTo(other);
    if (bytes % strideOf(this.type) === 0) return bytes / strideOf(this.type);
    const cause = `${bytes} bytes are no whole number of ${this.type.name}`;
    throw fault(MisalignedError, cause, this.allocation!, other.offset);
  }

  equals(other: DevicePtr<ElementType, Access> | null): boolean {
    return this.allocation === (other?.allocation ?? null) && this.offset === (other?.offset ?? 0);
  }

  /** -1, 0 or 1 as this pointer is before, at or after `other`. */
  compare(other: DevicePtr<ElementType, Access>): number {
    return Math.sign(0 - this.#bytesTo(other));
  }

  /** `p[index]`. A negative index counts back from the pointer. */
  at(index: number): DeviceRef<T, A> {
    const offset = this.#offsetOf(index, 'a dereference of');
    return new DeviceRef(this.type, this.allocation!, offset, this.access);
  }

  /** `*p`. */
  deref(): DeviceRef<T, A> {
    return this.at(0);
  }

  /** `device_ptr<const T>`. */
  readonly(): DevicePtr<T, 'read'> {
    return this.#with(this.type, this.offset, 'read');
  }

  /** The same address as another type, as `reinterpret_cast`. */
  cast<U extends ElementType>(type: U): DevicePtr<U, A> {
    return this.#with(type, this.offset, this.access);
  }

  /** Frees the allocation that starts here. */
  [Symbol.dispose](): void {
    this.allocation?.free(this.offset);
  }

  toString(): string {
    return `DevicePtr<${this.type.name}>(${this.allocation ? `"${this.allocation.name}" + ${this.offset}` : null})`;
  }

  #with<U extends ElementType, B extends Access>(type: U, offset: number, access: B): DevicePtr<U, B> {
    return new DevicePtr(type, { type, allocation: this.allocation, offset, access });
  }

  #offsetOf(index: number, use: string): number {
    if (!this.allocation) throw new NullPointerError(`${use} a null DevicePtr<${this.type.name}>, at index ${index}`);
    const offset = this.offset + index * strideOf(this.type);
    if (Number.isInteger(index)) return offset;
    throw fault(MisalignedError, `index ${index} is no whole number`, this.allocation, offset);
  }

  #bytesTo(other: DevicePtr<ElementType, Access>): number {
    if (this.allocation === other.allocation) return other.offset - this.offset;
    const { allocation, offset } = this.allocation ? this : other;
    const cause = `${this.toString()} and ${other.toString()} point into different allocations`;
    throw fault(DifferentAllocationsError, cause, allocation!, offset);
  }
}
