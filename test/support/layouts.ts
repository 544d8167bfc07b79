import fc from 'fast-check';
import { copy, DeviceMemory, deviceMalloc, HostMemory, Layout, strideOf, u8 } from '../../src/index.ts';

/** Holds any layout that `shapes` and `spacings` can make. */
export const ARENA = 2 ** 17;

const outer = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 3 });
export const shapes = fc.tuple(outer, fc.integer({ min: 0, max: 40 })).map(([rows, width]) => [...rows, width]);

/** An offset and the padding of each axis, in units of some bytes. */
export const spacings = fc.record({
  unit: fc.constantFrom(1, 4, 16),
  offset: fc.nat(40),
  padding: fc.array(fc.nat(5), { minLength: 3, maxLength: 3 }),
});

export function layoutOf(type, shape, { unit, offset, padding }) {
  const pitches = [strideOf(type)];
  for (let axis = shape.length - 1; axis > 0; axis--)
    pitches.unshift(shape[axis] * pitches[0] + padding[axis - 1] * unit);
  return { layout: new Layout(type, shape, { pitch: pitches.slice(0, -1) }), offset: offset * unit };
}

export function noise(length, seed) {
  const bytes = new Uint8Array(length);
  for (let i = 0, state = seed; i < length; i++) bytes[i] = (state = Math.imul(state, 1664525) + 1013904223) >>> 24;
  return bytes;
}

/** Noisy bytes on the host or the device, to lay views over and then compare whole. */
export async function arena(device, side, seed) {
  const initial = noise(ARENA, seed);
  const host = initial.slice();
  const bytes = side === 'device' ? deviceMalloc(device, u8, ARENA) : undefined;
  if (bytes) await copy(bytes, initial);
  return {
    initial,
    view: ({ layout, offset }) =>
      bytes ? new DeviceMemory(bytes.add(offset), layout) : new HostMemory(layout, { buffer: host.subarray(offset) }),
    /** The first few offsets that differ. */
    async differences(expected) {
      if (bytes) await copy(host, bytes);
      const found = [];
      for (let i = 0; i < ARENA && found.length < 8; i++) if (host[i] !== expected[i]) found.push(i);
      return found;
    },
    [Symbol.dispose]: () => bytes?.[Symbol.dispose](),
  };
}
