/// <reference types="@webgpu/types" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export * from './algorithms/index.ts';
export { requestFullDevice } from './device/request.ts';
export { DeviceError } from './device/scope.ts';
export { Kernel, type KernelArgument, type KernelArguments, type KernelOptions } from './kernel/launch.ts';
export type { Grid } from './kernel/launch/grid.ts';
export * from './layout/builtins.ts';
export {
  AddressError,
  ArgumentError,
  GpuMemoryError,
  LayoutError,
  MisalignedError,
  OutOfBoundsError,
  SourceError,
  ValueError,
} from './layout/errors.ts';
export { type Coordinate, Layout, type LayoutData, type Location, type NamedCoordinate } from './layout/layout.ts';
export { DataPitches, type Extents, type PitchOptions } from './layout/pitches.ts';
export { array, atomic, mat, strideOf, struct, vec } from './layout/types.ts';
export type { AtomicType, ElementType, ScalarType, SequenceType, StructType, Value } from './layout/types.ts';
export type { Access, AllocationOptions } from './memory/allocation.ts';
export { DevicePtr, type RawPointer } from './memory/device-ptr.ts';
export {
  CapacityError,
  DifferentAllocationsError,
  DoubleFreeError,
  InvalidFreeError,
  NotOnHostError,
  NullPointerError,
  OutOfMemoryError,
  ReadOnlyError,
  UseAfterFreeError,
} from './memory/errors.ts';
export { LocalMemory, type LocalSpace } from './memory/local-memory.ts';
export * from './memory/malloc.ts';
export { DeviceMemory, HostMemory, type HostOptions } from './memory/memory.ts';
export { Pointer } from './memory/pointer.ts';
export { DeviceRef, HostRef, type Ref } from './memory/refs.ts';
export { ScalarOrPointer, type ScalarPointer } from './memory/scalar-or-pointer.ts';
export * from './script/api.ts';
export * from './trace/index.ts';
