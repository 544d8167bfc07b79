import { copy, DeviceMemory, deviceMalloc, f32, HostMemory, Layout, u32 } from '../../src/index.ts';
import { noise } from './layouts.ts';

export const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

export const words = (count, seed) => new Uint32Array(noise(4 * count, seed).buffer);

/** Floats are small whole numbers, whose sums are exact in any order. */
export const samples = (type, count, seed) =>
  type === f32
    ? Float32Array.from(words(count, seed), (word) => (word % 201) - 100)
    : new ARRAYS[type.name](words(count, seed).buffer);

// Maps x to m x + c, with m and c in the halves of a word. Composing them does not commute.
export const COMPOSE = [
  u32,
  { expression: '(((a >> 16) * (b >> 16)) << 16) | ((a * (b >> 16) + b) & 0xffff)', identity: 1 << 16 },
  1 << 16,
  (a, b) => ((Math.imul(a >>> 16, b >>> 16) << 16) | ((Math.imul(a, b >>> 16) + b) & 0xffff)) >>> 0,
];

/** The first few places where two arrays differ, with both values. A diff of millions would never end. */
export function mismatches(actual, expected) {
  const found = actual.length === expected.length ? [] : [`${actual.length} elements, not ${expected.length}`];
  for (let i = 0; i < expected.length && found.length < 4; i++) {
    if (!Object.is(actual[i], expected[i])) found.push(`[${i}] is ${actual[i]}, not ${expected[i]}`);
  }
  return found;
}

/** Words of noise on the host or a device, to lay views over, beside a model of what they should hold. */
export async function field(device, side, size, seed = 1) {
  const model = words(size, seed);
  const host = model.slice();
  const pointer = side === 'device' ? deviceMalloc(device, u32, size) : undefined;
  if (pointer) await copy(pointer, host);
  return {
    /** Elements of `type` from word `offset` on, with `padding` words after each row. */
    view(type, shape, offset = 0, padding = 0) {
      const width = shape.at(-1);
      const layout = new Layout(type, shape, shape.length > 1 ? { pitch: 4 * (width + padding) } : {});
      const typed = new ARRAYS[type.name](model.buffer);
      const wordOf = (i) => offset + i + (shape.length > 1 ? Math.floor(i / width) * padding : 0);
      const memory = pointer
        ? new DeviceMemory(pointer.cast(type).add(offset), layout)
        : new HostMemory(layout, { buffer: new DataView(host.buffer, 4 * offset) });
      /** Notes what the view should now hold. */
      const expect = (values) => values.forEach((value, i) => (typed[wordOf(i)] = value));
      return {
        memory,
        expect,
        values: () => new ARRAYS[type.name](layout.count).map((_, i) => typed[wordOf(i)]),
        set: (values) => (expect(values), copy(memory, values)),
      };
    },
    /** Over the whole field, so that a stray write shows. */
    async mismatches() {
      if (pointer) await copy(host, pointer);
      return mismatches(host, model);
    },
    [Symbol.dispose]: () => pointer?.[Symbol.dispose](),
  };
}

export async function upload(device, type, values) {
  const pointer = deviceMalloc(device, type, values.length);
  await copy(pointer, values);
  return pointer;
}

export async function download(pointer, count = pointer.remaining) {
  const values = new ARRAYS[pointer.type.name](count);
  await copy(values, pointer);
  return values;
}
