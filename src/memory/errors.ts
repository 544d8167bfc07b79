import { AddressError, GpuMemoryError } from '../layout/errors.ts';

export class NullPointerError extends AddressError {
  override readonly name = 'NullPointerError';
}

export class UseAfterFreeError extends AddressError {
  override readonly name = 'UseAfterFreeError';
}

export class DoubleFreeError extends AddressError {
  override readonly name = 'DoubleFreeError';
}

/** Freeing what the library did not allocate, or through a pointer that is not the start of its allocation. */
export class InvalidFreeError extends AddressError {
  override readonly name = 'InvalidFreeError';
}

/** The distance or the order between pointers into two allocations. */
export class DifferentAllocationsError extends AddressError {
  override readonly name = 'DifferentAllocationsError';
}

/** A resize past the capacity of a LocalMemory. */
export class CapacityError extends AddressError {
  override readonly name = 'CapacityError';
}

export class ReadOnlyError extends AddressError {
  override readonly name = 'ReadOnlyError';
}

/** A value that is wanted now, but is on the device or still on its way from there. */
export class NotOnHostError extends AddressError {
  override readonly name = 'NotOnHostError';
}

export class OutOfMemoryError extends GpuMemoryError {
  override readonly name = 'OutOfMemoryError';
}

/** An error that says where it happened, in its message and in its fields. */
export function fault(
  Kind: new (message: string) => AddressError,
  cause: string,
  { name, bytes }: { name: string; bytes: number },
  offset: number,
): AddressError {
  const error = new Kind(`${cause} (byte offset ${offset} of "${name}", which has ${bytes} bytes)`);
  return Object.assign(error, { allocation: name, offset });
}
