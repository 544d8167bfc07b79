import * as gm from '../algorithms/index.ts';
import { ceilDiv } from '../layout/arithmetic.ts';
import type { u32 } from '../layout/builtins.ts';
import type { DevicePtr } from '../memory/device-ptr.ts';
import { DeviceMemory } from '../memory/memory.ts';

type Words = DevicePtr<typeof u32>;

/** Arrays of one length, a power of two. `x` holds `noise`, and stays so; `y` and `z` start each job as `STALE`. */
export interface Arrays {
  readonly x: Words;
  readonly y: Words;
  readonly z: Words;
  readonly count: number;
}

/** Whether what `y` now holds is right. `z` is fetched for those who ask. */
type Check = (y: Uint32Array, z: () => Promise<Uint32Array>) => boolean | Promise<boolean>;

export interface SuiteJob {
  readonly name: string;
  /** The words that it must read plus write. */
  readonly words: number;
  /** Once, before the job. */
  readonly setUp?: () => unknown;
  /** Before every run, for a job whose speed depends on what the last left behind. */
  readonly prepare?: () => unknown;
  readonly run: () => unknown;
  readonly check: Check;
}

export const STALE = 0xdeadbeef;

/** Element `i` of the input, as WGSL and on the host. It is random enough that no GPU can compress it. */
export const NOISE = '((i * 0x9e3779b1) ^ ((i * 0x9e3779b1) >> 15)) * 0x85ebca77';
function noise(i: number): number {
  const mixed = Math.imul(i, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77) >>> 0;
}

/** Checks every word, in order. Sums wrap. */
const each =
  (expected: (i: number) => number) =>
  (y: Uint32Array): boolean => {
    for (let i = 0; i < y.length; i++) if (y[i] !== expected(i) >>> 0) return false;
    return true;
  };

function total(count: number, term: (i: number) => number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum = (sum + term(i)) | 0;
  return sum;
}

const ascends = (keys: Uint32Array): boolean => keys.every((key, i) => i === 0 || keys[i - 1]! <= key);

/** The results are checked against formulas, which share nothing with the library's own host code. */
export function jobsOn({ x, y, z, count }: Arrays): SuiteJob[] {
  const side = 2 ** Math.floor(Math.log2(count) / 2);
  const rows = count / side;
  const matrix = (at: Words, shape: [number, number]): DeviceMemory<typeof u32, 2> =>
    new DeviceMemory(at, at.type, shape);
  const interior = (at: Words): DeviceMemory<typeof u32, 2> =>
    matrix(at, [rows, side]).region([1, 1], [rows - 2, side - 2]);
  const isInterior = (i: number): boolean => i > side && i < count - side && (i + 1) % side > 1;
  const only = (word: () => number): Check => each((i) => (i === 0 ? word() : STALE));
  const scanned = (own: number): Check => {
    let sum = 0;
    return each((i) => (sum = (sum + noise(i)) | 0) - (1 - own) * noise(i));
  };
  // An odd multiple visits every index once, and strays far from its neighbours.
  const multiple = ceilDiv(count * 0.618, 2) * 2 + 1;
  const shuffled = (i: number): number => Math.imul(i, multiple) & (count - 1);
  const shuffle = (): unknown => gm.transform(z, '(i * multiple) & last', { multiple, last: count - 1 });

  const transpose = (name: string, height: number, width: number): SuiteJob => ({
    name,
    words: 2 * height * width,
    run: () => gm.transpose(y, matrix(x, [height, width])),
    check: each((i) => (i < height * width ? noise((i % height) * width + Math.floor(i / height)) : STALE)),
  });

  return [
    { name: 'copy', words: 2 * count, run: () => gm.copy(y, x), check: each(noise) },
    {
      name: 'copy, misaligned',
      words: 2 * count - 2,
      run: () => gm.copy(y.add(1), x, count - 1),
      check: each((i) => (i > 0 ? noise(i - 1) : STALE)),
    },
    {
      name: 'copy, 2D region',
      words: 2 * (rows - 2) * (side - 2),
      run: () => gm.copy(interior(y), interior(x)),
      check: each((i) => (isInterior(i) ? noise(i) : STALE)),
    },
    { name: 'fill', words: count, run: () => gm.fill(y, 0x12345678), check: each(() => 0x12345678) },
    { name: 'sequence', words: count, run: () => gm.sequence(y, { start: 7, step: 3 }), check: each((i) => 7 + 3 * i) },
    transpose('transpose', rows, side),
    transpose('transpose, odd size', rows - 1, side - 1),
    {
      name: 'transform',
      words: 2 * count,
      run: () => gm.transform(y, 'x ^ (x >> 7)', { x }),
      check: each((i) => noise(i) ^ (noise(i) >>> 7)),
    },
    { name: 'axpy', words: 3 * count, run: () => gm.axpy(3, x, y), check: each((i) => 3 * noise(i) + STALE) },
    { name: 'reduce', words: count, run: () => gm.reduce(x, { into: y }), check: only(() => total(count, noise)) },
    {
      name: 'transformReduce',
      words: 2 * count,
      setUp: shuffle,
      run: () => gm.transformReduce('x * z', { x, z }, { into: y }),
      check: only(() => total(count, (i) => Math.imul(noise(i), shuffled(i)))),
    },
    { name: 'scan, inclusive', words: 2 * count, run: () => gm.inclusiveScan(y, x), check: scanned(1) },
    { name: 'scan, exclusive', words: 2 * count, run: () => gm.exclusiveScan(y, x), check: scanned(0) },
    {
      name: 'gather',
      words: 3 * count,
      setUp: shuffle,
      run: () => gm.gather(y, x, z),
      check: each((i) => noise(shuffled(i))),
    },
    {
      name: 'scatter',
      words: 3 * count,
      setUp: shuffle,
      run: () => gm.scatter(y, x, z),
      check: (moved) => moved.every((_, i) => moved[shuffled(i)] === noise(i)),
    },
    {
      name: 'sort',
      words: 2 * count,
      prepare: () => gm.copy(y, x),
      run: () => gm.sort(y),
      // A sum of hashes tells whether they are the same keys.
      check: (keys) => ascends(keys) && total(count, (i) => noise(keys[i]!) - noise(noise(i))) === 0,
    },
    {
      name: 'sort, with values',
      words: 4 * count,
      prepare: () => Promise.all([gm.copy(y, x), gm.sequence(z)]),
      run: () => gm.sort(y, { values: z }),
      async check(keys, fetch) {
        const places = await fetch();
        // No two keys are the same, so none can stand in for another.
        return keys.every(
          (key, i) => places[i]! < count && key === noise(places[i]!) && (i === 0 || keys[i - 1]! < key),
        );
      },
    },
  ];
}
