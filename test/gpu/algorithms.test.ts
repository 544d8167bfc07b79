import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { testDevice } from '../support/device.ts';
import { arena, layoutOf, spacings } from '../support/layouts.ts';
import { ARRAYS, COMPOSE, field, samples, words } from '../support/numbers.ts';

const { f32, i32, u32 } = gm;
const devices = {
  'subgroups and full limits': await testDevice(),
  'no subgroups and default limits': await testDevice({ defaultLimits: true }),
};

/** Every tile is a power of two long. */
const edges = fc
  .tuple(fc.integer({ min: 1, max: 13 }), fc.integer({ min: -2, max: 1 }))
  .map(([power, step]) => 2 ** power + step);
const shapes = fc.oneof(
  edges.map((length) => [length]),
  fc.tuple(fc.nat(9000)),
  fc.tuple(fc.nat(60), fc.integer({ min: 1, max: 90 })),
);
const spots = fc.record({ offset: fc.oneof(fc.constant(0), fc.nat(130)), padding: fc.nat(5) });
const SIZE = 20_000;
const scenes = fc.record({
  shape: shapes,
  to: spots,
  from: spots,
  sharing: fc.constantFrom('apart', 'apart', 'overlapping', 'in place', 'side by side'),
  seed: fc.nat(),
});

/** A destination and a source, in one allocation or two. */
async function stage(device, side, type, { shape, to, from, sharing, seed }) {
  const [target, other] = [await field(device, side, SIZE, seed), await field(device, side, SIZE, seed + 1)];
  const { offset, padding } = sharing === 'in place' ? to : from;
  return {
    target,
    destination: target.view(type, shape, to.offset, to.padding),
    source: (sharing === 'apart' ? other : target).view(
      type,
      shape,
      offset + (sharing === 'side by side' ? SIZE / 2 : 0),
      padding,
    ),
    [Symbol.dispose]: () => [target, other].forEach((each) => each[Symbol.dispose]()),
  };
}

const FOLDS = [
  [u32, 'sum', 0, (a, b) => (a + b) >>> 0],
  [f32, 'sum', 0, (a, b) => a + b],
  [f32, 'min', Infinity, Math.min],
  [i32, 'max', -(2 ** 31), Math.max],
  [u32, { expression: 'a ^ b', identity: 0 }, 0, (a, b) => (a ^ b) >>> 0],
];

/** Keys with many ties, few, or with every kind of float among them. */
function keysOf(type, count, seed, spread) {
  const bits = words(count, seed).map((word) => word & spread);
  const keys = new ARRAYS[type.name](bits.buffer);
  const special = type === f32 ? [Infinity, -Infinity, 0, -0] : [-1, 2 ** 31, 2 ** 31 - 1, 0];
  return keys.map((key, i) => (Number.isNaN(key) || i % 13 === 5 ? special[i % 4] : key));
}

const order = (a, b) => (a < b ? -1 : a > b ? 1 : Object.is(b, -0) - Object.is(a, -0));

describe.each([
  ['the host', 'host', undefined],
  ...Object.entries(devices).map(([name, device]) => [name, 'device', device]),
])('with %s', (_, side, device) => {
  const check = (arbitraries, numRuns, body) =>
    fc.assert(fc.asyncProperty(...arbitraries, body), { numRuns, endOnFailure: true });

  test('transform and sequence write each element, from inputs as they were', () =>
    check([scenes], 25, async (scene) => {
      using staged = await stage(device, side, i32, scene);
      const { destination, source, target } = staged;
      const [x, y] = [source.values(), destination.values()];
      destination.expect(x.map((value, i) => Math.max(value >> 3, y[i]) - 7 * i));
      await gm.transform(destination.memory, 'max(x >> 3, y) - k * i32(i)', {
        x: source.memory,
        y: destination.memory,
        k: 7,
      });
      expect(await target.mismatches()).toEqual([]);
      destination.expect(x.map((_, i) => 5 - 3 * i));
      await gm.sequence(destination.memory, { start: 5, step: -3 });
      expect(await target.mismatches()).toEqual([]);
    }));

  test('reduce agrees with a loop', () =>
    check(
      [scenes, fc.constantFrom(...FOLDS), fc.boolean()],
      30,
      async (scene, [type, operator, identity, combine], given) => {
        using staged = await stage(device, side, type, scene);
        const { source, target } = staged;
        await source.set(samples(type, source.memory.size, scene.seed));
        const total = source.values().reduce((a, b) => combine(a, b), given ? 9 : identity);
        const options = { operator, initial: given ? 9 : undefined };
        expect(await gm.reduce(source.memory, options)).toBe(total);
        const into = target.view(type, [1], scene.to.offset);
        into.expect([total]);
        await gm.reduce(source.memory, { ...options, into: into.memory });
        expect(await target.mismatches()).toEqual([]);
      },
    ));

  test('scans agree with a loop, also where the operator does not commute', () =>
    check(
      [scenes, fc.constantFrom(FOLDS[1], FOLDS[3], COMPOSE, COMPOSE), fc.boolean(), fc.boolean()],
      40,
      async (scene, [type, operator, identity, combine], inclusive, given) => {
        using staged = await stage(device, side, type, scene);
        const { destination, source, target } = staged;
        // An even factor would soon forget what came before it.
        await source.set(
          samples(type, source.memory.size, scene.seed).map((value) => (type === u32 ? value | (1 << 16) : value)),
        );
        let total = given ? 0x30009 : identity;
        destination.expect(source.values().map((value) => [total, (total = combine(total, value))][Number(inclusive)]));
        await (inclusive ? gm.inclusiveScan : gm.exclusiveScan)(destination.memory, source.memory, {
          operator,
          initial: given ? 0x30009 : undefined,
        });
        expect(await target.mismatches()).toEqual([]);
      },
    ));

  test('gather and scatter follow their indices', () =>
    check([scenes, spots], 25, async (scene, spot) => {
      using staged = await stage(device, side, u32, scene);
      using third = await field(device, side, SIZE);
      const { destination, source, target } = staged;
      const noise = words(source.memory.size, scene.seed);
      const shuffled = noise.map((_, i) => i).sort((a, b) => noise[a] - noise[b]);
      const indices = third.view(u32, scene.shape, spot.offset, spot.padding);
      await indices.set(shuffled);
      const before = source.values();
      destination.expect(shuffled.map((index) => before[index]));
      await gm.gather(destination.memory, source.memory, indices.memory);
      expect(await target.mismatches()).toEqual([]);
      const scattered = new Uint32Array(shuffled.length);
      source.values().forEach((value, i) => (scattered[shuffled[i]] = value));
      destination.expect(scattered);
      await gm.scatter(destination.memory, source.memory, indices.memory);
      expect(await target.mismatches()).toEqual([]);
    }));

  test('sort is stable, up and down, with values and without', () =>
    check(
      [
        shapes,
        spots,
        spots,
        fc.constantFrom([u32, true], [f32, true], [i32, false]),
        fc.constantFrom(~0, 0x80000103),
        fc.boolean(),
        fc.nat(),
      ],
      20,
      async (shape, a, b, [type, hasValues], spread, descending, seed) => {
        using target = await field(device, side, SIZE, seed);
        const keys = target.view(type, shape, a.offset, a.padding);
        const values = target.view(u32, shape, SIZE / 2 + b.offset, b.padding);
        await keys.set(keysOf(type, keys.memory.size, seed, spread));
        const [given, along] = [keys.values(), values.values()];
        const places = Array.from(given.keys()).sort((i, j) => order(given[i], given[j]) * (descending ? -1 : 1));
        keys.expect(places.map((i) => given[i]));
        if (hasValues) values.expect(places.map((i) => along[i]));
        await gm.sort(keys.memory, { values: hasValues ? values.memory : undefined, descending });
        expect(await target.mismatches()).toEqual([]);
      },
    ));

  test('transpose moves any element, at any pitches, overlapping too', () => {
    const types = fc.constantFrom(f32, f32, f32, gm.u8, gm.u16, gm.f64, gm.array(gm.u8, 3), gm.array(f32, 3), gm.vec4f);
    const extents = fc.oneof(fc.nat(70), fc.constantFrom(4, 32, 64, 68));
    return check(
      [types, fc.constantFrom([], [], [2]), extents, extents, spacings, spacings, fc.boolean()],
      60,
      async (type, batch, rows, columns, a, b, same) => {
        fc.pre(type.size * rows * columns * (batch[0] ?? 1) < 100_000);
        const [to, from] = [layoutOf(type, [...batch, columns, rows], a), layoutOf(type, [...batch, rows, columns], b)];
        using target = await arena(device, side, 1);
        using other = await arena(device, side, 2);
        const origin = same ? target : other;
        const expected = target.initial.slice();
        for (const index of from.layout.indices()) {
          const start = from.offset + from.layout.offsetOf(index);
          const at = to.offset + to.layout.offsetOf([...index.slice(0, -2), index.at(-1), index.at(-2)]);
          expected.set(origin.initial.subarray(start, start + type.size), at);
        }
        await gm.transpose(target.view(to), origin.view(from));
        expect(await target.differences(expected)).toEqual([]);
      },
    );
  });

  test('an index out of bounds is named, and the other elements still move', async () => {
    using memory = await field(device, side, 300);
    const [table, results, indices] = [0, 100, 200].map((offset) => memory.view(i32, [4], offset));
    await indices.set(Int32Array.of(3, -1, 4, 0));
    const [from, old] = [table.values(), results.values()];
    results.expect([from[3], old[1], old[2], from[0]]);
    await expect(gm.gather(results.memory, table.memory, indices.memory)).rejects.toThrow(
      /indices\[1\] of gather is out of bounds for the 4 elements/,
    );
    await expect(gm.scatter(table.memory, results.memory, indices.memory)).rejects.toThrow(gm.OutOfBoundsError);
    expect(await memory.mismatches()).toEqual([]);
  });

  test('keys and values may interleave, but not overlap', async () => {
    using memory = await field(device, side, 300);
    const [keys, values] = [0, 1].map((offset) => memory.view(u32, [3, 1], offset, 1));
    await Promise.all([keys.set(Uint32Array.of(3, 1, 2)), values.set(Uint32Array.of(30, 10, 20))]);
    keys.expect([1, 2, 3]);
    values.expect([10, 20, 30]);
    await gm.sort(keys.memory, { values: values.memory });
    await expect(gm.sort(keys.memory, { values: memory.view(u32, [3], 4).memory })).rejects.toThrow(/overlap/);
    expect(await memory.mismatches()).toEqual([]);
  });
});
