import type { Layout } from '../layout/layout.ts';
import { type AllocationOptions, DeviceAllocation } from './allocation.ts';

/** Stands between a device's users and their allocations. `create` takes a name for one that was given none. */
export type Allocator = (layout: Layout, create: (name?: string) => DeviceAllocation) => DeviceAllocation;

const allocators = new WeakMap<GPUDevice, Allocator>();

/** The storage for a DevicePtr or a DeviceMemory. */
export function allocate(device: GPUDevice, layout: Layout, options: AllocationOptions = {}): DeviceAllocation {
  const create = (name?: string): DeviceAllocation =>
    DeviceAllocation.create(device, layout.bytes, { ...options, name: options.name ?? name });
  return allocators.get(device)?.(layout, create) ?? create();
}

export function interceptAllocations(device: GPUDevice, allocator: Allocator): Disposable {
  allocators.set(device, allocator);
  return { [Symbol.dispose]: () => allocators.delete(device) };
}
