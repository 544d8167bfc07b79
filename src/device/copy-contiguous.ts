import { ceilDiv } from '../layout/arithmetic.ts';
import type { Dispatch } from './dispatch.ts';
import { limitsOf } from './limits.ts';
import { linearDispatch, linearEntry, program } from './pipelines.ts';
import { CONTIGUOUS_COPY_THREADS as THREADS } from './tuning.ts';

export const VECTOR_BYTES = 16;

const SOURCE = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> destination: array<vec4u>;
@group(0) @binding(1) var<storage, read> source: array<vec4u>;
${linearEntry(THREADS)}
  let i = group * ${THREADS} + lane;
  if (i < arrayLength(&destination)) { destination[i] = source[i]; }
}`;

/**
 * Copies between two different buffers as fast as we can make this device go: the ceiling that kernels are held against.
 * `bytes` is a multiple of 16, and the offsets are ones that a storage binding can start at.
 */
export function contiguousCopy(
  device: GPUDevice,
  destination: GPUBuffer,
  from: GPUBuffer,
  bytes: number,
  destinationOffset = 0,
  sourceOffset = 0,
): Dispatch[] {
  const copy = program(device, 'contiguous copy', () => SOURCE);
  const { bindingBytes } = limitsOf(device);
  return Array.from({ length: ceilDiv(bytes, bindingBytes) }, (_, part) => {
    const start = part * bindingBytes;
    const size = Math.min(bindingBytes, bytes - start);
    const bindings = [
      { buffer: destination, offset: destinationOffset + start, size },
      { buffer: from, offset: sourceOffset + start, size },
    ];
    return linearDispatch(device, copy, bindings, ceilDiv(size, THREADS * VECTOR_BYTES));
  });
}
