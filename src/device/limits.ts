import { GiB, roundDown } from '../layout/arithmetic.ts';
import { perDevice } from './per-device.ts';

export interface Limits {
  /** A storage binding starts at a multiple of this. */
  readonly alignment: number;
  /** Storage and uniform bindings can both start at a multiple of this. */
  readonly pageAlignment: number;
  /** The most bytes that we put in one binding: a multiple of `alignment`. */
  readonly bindingBytes: number;
  readonly bufferBytes: number;
  readonly workgroupsPerAxis: number;
  /** In a workgroup of one dimension. */
  readonly threads: number;
  readonly workgroupBytes: number;
  readonly storageBindings: number;
  /** The sizes that a subgroup may have. Both are 1 where there are none. */
  readonly subgroups: { readonly min: number; readonly max: number };
}

/** Keeps every byte offset inside a kernel within a u32, with room to add. */
const MAX_BINDING_BYTES = 2 * GiB;

/** A device's limits as plain numbers. Under Dawn, each read of `device.limits` is a call into C++. */
export const limitsOf = perDevice(({ limits, features, adapterInfo }): Limits => {
  const alignment = limits.minStorageBufferOffsetAlignment;
  const { subgroupMinSize: min = 4, subgroupMaxSize: max = 128 } = adapterInfo;
  return {
    alignment,
    pageAlignment: Math.max(alignment, limits.minUniformBufferOffsetAlignment),
    bindingBytes: roundDown(Math.min(limits.maxStorageBufferBindingSize, MAX_BINDING_BYTES), alignment),
    bufferBytes: limits.maxBufferSize,
    workgroupsPerAxis: limits.maxComputeWorkgroupsPerDimension,
    threads: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    workgroupBytes: limits.maxComputeWorkgroupStorageSize,
    storageBindings: limits.maxStorageBuffersPerShaderStage,
    subgroups: features.has('subgroups') ? { min, max } : { min: 1, max: 1 },
  };
});
