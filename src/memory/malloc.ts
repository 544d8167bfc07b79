import { fillBox } from '../device/fill-box.ts';
import { limitsOf } from '../device/limits.ts';
import { streamOf } from '../device/stream.ts';
import { requireOptions } from '../layout/given.ts';
import { Layout } from '../layout/layout.ts';
import { type ElementType, strideOf, type Value } from '../layout/types.ts';
import { allocate } from './allocate.ts';
import { type Access, ALLOCATION_OPTIONS, type AllocationOptions, patchOf } from './allocation.ts';
import { DevicePtr, type RawPointer } from './device-ptr.ts';
import { fault, InvalidFreeError } from './errors.ts';

/** `count` zeroed elements. Free them with `deviceFree`, or declare the pointer with `using`. */
export function deviceMalloc<T extends ElementType>(
  device: GPUDevice,
  type: T,
  count: number,
  options?: AllocationOptions,
): DevicePtr<T> {
  requireOptions('an allocation', options, ALLOCATION_OPTIONS);
  const allocation = allocate(device, new Layout(type, [count]), options);
  return new DevicePtr(type, { buffer: allocation.buffer });
}

/** Work that was asked for earlier still runs. Freeing a null pointer does nothing. */
export function deviceFree(pointer: DevicePtr<ElementType, Access> | null): void {
  pointer?.[Symbol.dispose]();
}

/** `count` copies of `value`, or zeros without one. */
export function deviceNew<T extends ElementType>(
  device: GPUDevice,
  type: T,
  count = 1,
  value?: Value<T>,
  options?: AllocationOptions,
): DevicePtr<T> {
  const patch = value === undefined ? undefined : patchOf(type, value);
  const pointer = deviceMalloc(device, type, count, options);
  const allocation = pointer.allocation!;
  if (patch) {
    const box = { shape: [count], elementBytes: strideOf(type) };
    const place = { buffer: allocation.buffer, offset: 0, pitches: [box.elementBytes] };
    allocation.initialise(allocation.stream.submit((commands) => fillBox(commands, box, place, patch)));
  }
  return pointer;
}

/** As `deviceFree`, since elements have no destructors. A `count` must be the one that was allocated. */
export function deviceDelete(pointer: DevicePtr<ElementType, Access> | null, count?: number): void {
  if (pointer?.allocation && pointer.offset === 0 && count !== undefined && count !== pointer.remaining) {
    throw fault(InvalidFreeError, `${count} elements freed, of ${pointer.remaining} allocated`, pointer.allocation, 0);
  }
  deviceFree(pointer);
}

export function devicePointerCast<T extends ElementType>(type: T, raw: RawPointer | DevicePtr<T> | null): DevicePtr<T> {
  return new DevicePtr(type, raw);
}

export const rawPointerCast = (pointer: DevicePtr<ElementType, Access>): Required<RawPointer> | null => pointer.get();

/** Thrust's `device_allocator`. */
export class DeviceAllocator<T extends ElementType> {
  constructor(
    readonly device: GPUDevice,
    readonly type: T,
  ) {}

  allocate(count: number, options?: AllocationOptions): DevicePtr<T> {
    return deviceMalloc(this.device, this.type, count, options);
  }

  deallocate(pointer: DevicePtr<T>, count?: number): void {
    deviceDelete(pointer, count);
  }

  /** The most elements that the device's limits allow in one allocation. */
  maxSize(): number {
    return Math.floor(limitsOf(this.device).bufferBytes / strideOf(this.type));
  }

  rebind<U extends ElementType>(type: U): DeviceAllocator<U> {
    return new DeviceAllocator(this.device, type);
  }

  equals(other: DeviceAllocator<ElementType>): boolean {
    return this.device === other.device;
  }
}

/** `cudaDeviceSynchronize`: waits until the device has finished everything asked of it so far. */
export const synchronize = (device: GPUDevice): Promise<void> => streamOf(device).synchronize();
