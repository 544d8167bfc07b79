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
}

/** Keeps every byte offset inside a kernel within a u32, with room to add. */
const MAX_BINDING_BYTES = 2 * GiB;

/** A device's limits as plain numbers. Under Dawn, each read of `device.limits` is a call into C++. */
export const limitsOf = perDevice(({ limits }): Limits => {
  const alignment = limits.minStorageBufferOffsetAlignment;
  return {
    alignment,
    pageAlignment: Math.max(alignment, limits.minUniformBufferOffsetAlignment),
    bindingBytes: roundDown(Math.min(limits.maxStorageBufferBindingSize, MAX_BINDING_BYTES), alignment),
    bufferBytes: limits.maxBufferSize,
    workgroupsPerAxis: limits.maxComputeWorkgroupsPerDimension,
  };
});
