import { roundDown, roundUp } from '../layout/arithmetic.ts';
import type { Window } from './commands.ts';
import { limitsOf } from './limits.ts';

/** A byte of a buffer. */
export interface Address {
  readonly buffer: GPUBuffer;
  readonly offset: number;
}

/** The smallest binding that holds `bytes` from an address on. A kernel skips `address.offset - window.offset`. */
export function windowOf(device: GPUDevice, { buffer, offset }: Address, bytes: number, unit = 4): Window {
  const start = roundDown(offset, limitsOf(device).alignment);
  return { buffer, offset: start, size: roundUp(offset + bytes, unit) - start };
}

/** The most bytes that one binding holds from any address on. */
export function reachOf(device: GPUDevice): number {
  const { bindingBytes, alignment } = limitsOf(device);
  return bindingBytes - 2 * alignment;
}

export const overlap = (a: Window, b: Window): boolean =>
  a.buffer === b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size;

/** Some consecutive words of an array, as a kernel reaches them. */
export interface Chunk {
  /** The index in the array of its first word. */
  readonly first: number;
  readonly count: number;
  readonly window: Window;
  /** The index in the window of its first word. */
  readonly skip: number;
}

/** An array of words in chunks that each fit a binding, cut at multiples of `grain` words. */
export function chunksOf(device: GPUDevice, { buffer, offset }: Address, count: number, grain = 1, unit = 4): Chunk[] {
  const most = roundDown(reachOf(device) / 4, grain);
  const chunks = [];
  for (let first = 0; first < count; first += most) {
    const [start, length] = [offset + 4 * first, Math.min(most, count - first)];
    const window = windowOf(device, { buffer, offset: start }, 4 * length, unit);
    chunks.push({ first, count: length, window, skip: (start - window.offset) / 4 });
  }
  return chunks;
}
