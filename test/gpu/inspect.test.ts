import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { memoryJobs } from '../../src/engine/memory.ts';
import * as gpu from '../../src/index.ts';
import { Blocks, blocksOf, ExpiredError } from '../../src/inspect/blocks.ts';
import { Recorder } from '../../src/inspect/recorder.ts';
import { MiB } from '../../src/layout/arithmetic.ts';
import { readValue } from '../../src/layout/values.ts';
import { Mark, TILE } from '../../src/protocol/memory.ts';
import { testDevice } from '../support/device.ts';

const { f32, Layout } = gpu;
// With WebGPU's default limits, so that a block can be larger than a binding.
const device = await testDevice({ defaultLimits: true });
const engine = await Engine.on(device, 'dawn');

async function run(name, job) {
  const output = await memoryJobs[name](job, engine, () => {});
  return output === null && ['statistics', 'difference'].includes(name) ? run(name, job) : output;
}

async function blockOf(data) {
  const bytes = new Uint8Array(data.buffer).slice().buffer;
  const block = await run('createBlock', { name: 'data', bytes: bytes.byteLength });
  await run('writeBlock', { block, offset: 0, bytes });
  return block;
}

const read = async (block, offset, rowBytes) =>
  (await run('readRows', [{ block, offset, pitch: 0, rows: 1, rowBytes }]))[0];
const SCALARS = ['f32', 'f16', 'f64', 'u8', 'i8', 'u16', 'i16', 'u32', 'i32', 'u64', 'i64'].map((name) => gpu[name]);

/** Random bytes under a layout at any byte offset and pitch. Runs of 0xff and 0 make NaN, infinity and subnormals. */
const surfaces = (type, dims = { minLength: 1, maxLength: 3 }) =>
  fc
    .tuple(fc.array(fc.integer({ min: 1, max: 9 }), dims), fc.nat(9), fc.nat(9), fc.nat(5))
    .chain(([shape, rowPadding, slicePadding, offset]) => {
      const row = shape.at(-1) * type.size + rowPadding;
      const layout = new Layout(type, shape, {
        pitch: [row * shape.at(-2) + slicePadding, row].slice(3 - shape.length),
      });
      const length = offset + layout.bytes;
      const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0, 0xff, 0x7f, 0x80, 0x7c, 0xf0));
      const bytes = fc.array(byte, { minLength: length, maxLength: length }).map((list) => Uint8Array.from(list));
      return fc.record({ layout: fc.constant(layout), offset: fc.constant(offset), bytes, other: bytes });
    });

const isFinite = (value) => Number.isFinite(Number(value));
const meanOf = (values) => values.reduce((sum, value) => sum + Number(value) / values.length, 0);
const largestOf = (values) => Math.max(...values.map((value) => Math.abs(Number(value))));

describe.each(SCALARS.map((type) => [type.name, type]))('%s', (_, type) => {
  test('statistics are those of the elements, whatever the padding holds', () =>
    fc.assert(
      fc.asyncProperty(surfaces(type), async ({ layout, offset, bytes }) => {
        const fields = [{ type, offset: 0 }];
        const [found] = await run('statistics', {
          block: await blockOf(bytes),
          offset,
          layout: layout.toJSON(),
          fields,
        });
        const places = Array.from(layout.indices(), (index) => offset + layout.offsetOf(index));
        const valueAt = (at) => readValue(type, new DataView(bytes.buffer), at);
        const tally = (test) => ({
          count: places.filter((at) => test(valueAt(at))).length,
          first: places.find((at) => test(valueAt(at))) ?? null,
        });
        expect(found.nan).toEqual(tally(Number.isNaN));
        expect(found.infinity).toEqual(tally((value) => value === Infinity || value === -Infinity));
        const finite = places.map(valueAt).filter(isFinite);
        if (finite.length === 0) return void expect(found.finite).toBeNull();
        const { min, max, mean } = found.finite;
        expect(finite.every((value) => value >= valueAt(min.at) && value <= valueAt(max.at))).toBe(true);
        expect([min.value, max.value]).toEqual([Number(valueAt(min.at)), Number(valueAt(max.at))]);
        expect(Math.abs(mean - meanOf(finite))).toBeLessThanOrEqual(1e-6 * largestOf(finite) + 1e-320);
      }),
      { numRuns: 12 },
    ));

  test('a heat map reduces and marks the cells under each texel', () =>
    fc.assert(
      fc.asyncProperty(
        surfaces(type, { minLength: 2, maxLength: 2 }),
        fc.tuple(fc.constantFrom(1, 2, 8), fc.constantFrom(1, 4)),
        fc.constantFrom('mean', 'min', 'max'),
        async ({ layout, offset, bytes, other }, texel, reduction) => {
          const before = bytes.map((byte, at) => (other[at] % 16 === 1 ? ~byte : byte));
          const [[rows, columns], pitch, stride] = [layout.shape, layout.pitches.at(0), type.size];
          const plane = { offset, stride, pitch, columns, rows, end: bytes.length };
          const [block, against] = [await blockOf(bytes), await blockOf(before)];
          const [tile] = await run('heat', {
            block,
            against,
            plane,
            fields: [{ type, offset: 0 }],
            reduction,
            texel,
            tiles: [[0, 0]],
          });

          const marks = new Uint8Array(TILE * TILE);
          const values = new Map();
          for (let at = offset; at < bytes.length; at++) {
            const [y, byte] = [Math.floor((at - offset) / pitch), (at - offset) % pitch];
            const i = Math.floor(y / texel[1]) * TILE + Math.floor(byte / stride / texel[0]);
            if (bytes[at] !== before[at]) marks[i] |= byte < layout.rowBytes ? Mark.changed : Mark.changedPadding;
            if (byte >= layout.rowBytes || byte % stride > 0) continue;
            const value = Number(readValue(type, new DataView(bytes.buffer), at));
            marks[i] |= isFinite(value) ? Mark.value : Number.isNaN(value) ? Mark.nan : Mark.infinity;
            if (isFinite(value)) values.set(i, [...(values.get(i) ?? []), value]);
          }
          expect(new Uint8Array(tile.marks).join()).toBe(marks.join());
          for (const [i, under] of values) {
            const [found, wanted] = [
              new Float32Array(tile.values)[i],
              reduction === 'mean' ? meanOf(under) : Math[reduction](...under),
            ];
            if (largestOf(under) < 3e38)
              expect(Math.abs(found - wanted)).toBeLessThanOrEqual(1e-6 * largestOf(under) + 2e-45);
          }
        },
      ),
      { numRuns: 8 },
    ));
});

test('the bytes that differ are sorted into elements, padding and the rest', () =>
  fc.assert(
    fc.asyncProperty(fc.oneof(surfaces(gpu.u8), surfaces(f32)), async ({ layout, offset, bytes, other }) => {
      const wanted = {
        elements: { count: 0, first: null },
        padding: { count: 0, first: null },
        outside: { count: 0, first: null },
      };
      for (const [at, byte] of bytes.entries()) {
        if (byte === other[at]) continue;
        const kind = at < offset ? 'outside' : layout.locate(at - offset).kind === 'element' ? 'elements' : 'padding';
        wanted[kind] = { count: wanted[kind].count + 1, first: wanted[kind].first ?? at };
      }
      const [block, against] = [await blockOf(bytes), await blockOf(other)];
      expect(await run('difference', { block, against, offset, layout: layout.toJSON() })).toEqual(wanted);
    }),
    { numRuns: 40 },
  ));

test('a sum of many values keeps its digits, and does not overflow', async () => {
  const data = Float32Array.from({ length: 100_000 }, (_, i) => (i % 2 ? 3e38 : 1e38));
  const job = {
    block: await blockOf(data),
    offset: 0,
    layout: new Layout(f32, [data.length]).toJSON(),
    fields: [{ type: f32, offset: 0 }],
  };
  const [{ finite }] = await run('statistics', job);
  expect(finite.mean / 2e38).toBeCloseTo(1, 6);
  expect([finite.min, finite.max]).toMatchObject([
    { text: '1e+38', at: 0 },
    { text: '3e+38', at: 4 },
  ]);
});

test('one NaN is found in a block that is larger than a binding', async () => {
  const layout = new Layout(f32, [130, 300], { pitch: MiB });
  const [block, against] = [0, 1].map(() => blocksOf(device).create('large', layout.bytes));
  const [nan, stray] = [layout.offsetOf([129, 299]), 129 * MiB - 4];
  await run('edit', { block, offset: nan, type: f32, text: 'NaN' });
  await run('edit', { block, offset: stray, type: gpu.u8, text: '1' });
  const [region, fields] = [{ block, offset: 0, layout: layout.toJSON() }, [{ type: f32, offset: 0 }]];
  expect((await run('statistics', { ...region, fields }))[0].nan).toEqual({ count: 1, first: nan });
  expect((await run('difference', { ...region, against })).padding).toEqual({ count: 1, first: stray });
  const plane = { offset: 0, stride: 4, pitch: MiB, columns: 300, rows: 130, end: layout.bytes };
  const [tile] = await run('heat', {
    block,
    against,
    plane,
    fields,
    reduction: 'mean',
    texel: [8, 4],
    tiles: [[0, 0]],
  });
  const marked = [...new Uint8Array(tile.marks).entries()].filter(([, marks]) => marks > Mark.value);
  expect(marked).toEqual([[32 * TILE + 37, Mark.value | Mark.nan | Mark.changed]]);
  expect(await run('holdings', { keep: [] })).toEqual([]);
});

test('a window reads at any byte, and as zeros past the end', async () => {
  const block = await blockOf(Uint8Array.from({ length: 11 }, (_, i) => i + 1));
  const [rows] = await run('readRows', [{ block, offset: 1, pitch: 7, rows: 3, rowBytes: 5 }]);
  expect([...new Uint8Array(rows)]).toEqual([2, 3, 4, 5, 6, 9, 10, 11, 0, 0, 0, 0, 0, 0, 0]);
  const region = await run('readRegion', {
    block,
    offset: 1,
    layout: new Layout(gpu.u8, [2, 3], { pitch: 7 }).toJSON(),
  });
  expect([...new Uint8Array(region)]).toEqual([2, 3, 4, 9, 10, 11]);
});

test('an edit changes its own bytes alone, and a refused one none', async () => {
  const block = await blockOf(new Uint8Array(6).fill(7));
  await run('edit', { block, offset: 3, type: gpu.i16, text: '-2' });
  await expect(run('edit', { block, offset: 0, type: gpu.u8, text: '256' })).rejects.toThrow('from 0 to 255');
  await expect(run('edit', { block, offset: 4, type: f32, text: '1' })).rejects.toThrow('out of bounds');
  expect([...new Uint8Array(await read(block, 0, 6))]).toEqual([7, 7, 7, 0xfe, 0xff, 7]);
});

describe('a recorder', () => {
  test('copies memory as it is at the call, and the copy outlives it', async () => {
    const recorder = new Recorder(device);
    const data = gpu.deviceNew(device, f32, 4, 1);
    void recorder.inspect({ data });
    void data.at(1).write(2);
    void recorder.inspect({ data }, { label: 'written' });
    void data.at(1).write(3);
    gpu.deviceFree(data);
    const { snapshots, allocations } = await recorder.recording();
    expect(allocations).toMatchObject([{ name: 'data', bytes: 16, layout: { shape: [4] } }]);
    expect(snapshots.map(({ label, values }) => [label, values[0].preview.join()])).toEqual([
      ['Snapshot 1', '1,1,1,1'],
      ['written', '1,2,1,1'],
    ]);
    const contents = await Promise.all(snapshots.map(({ blocks }) => read(blocks[0], 0, 16)));
    expect(contents.map((bytes) => new Float32Array(bytes).join())).toEqual(['1,1,1,1', '1,2,1,1']);
  });

  test('describes each of the five types', async () => {
    using image = new gpu.DeviceMemory(device, f32, [4, 6], { pitch: 32 });
    await image.at([1, 2]).write(0.1);
    const stack = new gpu.LocalMemory(gpu.u32, 8);
    stack.resize(2);
    const tile = image.region([1, 2], [2, 2]);
    const { values, blocks } = await new Recorder(device).inspect({
      image,
      tile,
      pointer: tile.data(),
      none: new gpu.DevicePtr(f32),
      pitches: image.pitches,
      stack,
      alpha: new gpu.ScalarOrPointer(f32, 2).assign(tile.data()),
      beta: new gpu.ScalarOrPointer(f32, 3),
    });
    const target = { allocation: 0, offset: 40 };
    expect(values.slice(1)).toMatchObject([
      { kind: 'Pointer', shape: [2, 2], pitches: [32, 4], target, preview: ['0.1', '0', '0', '0'] },
      { kind: 'DevicePtr', shape: [22], target },
      { kind: 'DevicePtr', target: null },
      { kind: 'DataPitches', pitches: [32, 4] },
      { kind: 'LocalMemory', size: 2, shape: [8], preview: ['0', '0'] },
      { kind: 'ScalarOrPointer', scalar: '2', target, preview: ['0.1'] },
      { kind: 'ScalarOrPointer', target: null, preview: ['3'] },
    ]);
    expect(Object.keys(blocks)).toEqual(['0', '1']);
  });

  test("takes a parent's layout from the whole of it, or else from a region's pitches", async () => {
    const image = new gpu.HostMemory(f32, [4, 6], { pitch: 32 });
    const recorder = new Recorder(device);
    const listed = async (values) => (await recorder.inspect(values), (await recorder.recording()).allocations);
    expect(await listed({ tile: image.region([1, 2], [2, 2]) })).toMatchObject([{ layout: { shape: [4, 8] } }]);
    expect(await listed({ image })).toMatchObject([{ name: 'image', space: 'host', layout: { shape: [4, 6] } }]);
  });

  test('refuses freed memory and strangers by name', () => {
    const freed = gpu.deviceMalloc(device, f32, 1);
    gpu.deviceFree(freed);
    expect(() => new Recorder(device).inspect({ freed })).toThrow(gpu.UseAfterFreeError);
    expect(() => new Recorder(device).inspect({ total: Promise.resolve(1) })).toThrow('"total" is a promise');
  });

  test('lets the oldest snapshots expire past the budget', async () => {
    const blocks = new Blocks(device, 1000);
    const recorder = new Recorder(device, blocks);
    const data = new Float32Array(100);
    const ids = (await Promise.all([0, 1, 2].map(() => recorder.inspect({ data })))).map(({ blocks }) => blocks[0]);
    expect(blocks.ids).toEqual(ids.slice(1));
    expect(() => blocks.get(ids[0])).toThrow(ExpiredError);
    expect(() => recorder.inspect({ large: new Uint8Array(1001) })).toThrow('"large" has 1,001 B, past the budget');
    expect(blocks.ids).toEqual(ids.slice(1));
  });
});

test('a dispatch is recorded before and after, at the size that was benchmarked', async () => {
  const source = `/* gpumem
buffers: { from_: { fill: iota }, to: { fill: 1 } }
*/
@group(0) @binding(0) var<storage, read> from_: array<u32>;
@group(0) @binding(1) var<storage, read_write> to: array<u32>;
@compute @workgroup_size(64) fn add(@builtin(global_invocation_id) id: vec3u) { to[id.x] += from_[id.x]; }`;
  const { allocations, snapshots } = await run('recordDispatch', { source, name: 'add', scale: 12 });
  expect(allocations.map(({ layout }) => layout.shape)).toEqual([[4096], [4096]]);
  const [before, after] = snapshots.map(({ blocks }) => blocks);
  expect(after[0]).toBe(before[0]);
  expect([...new Uint32Array(await read(before[1], 4 * 4094, 8))]).toEqual([1, 1]);
  expect([...new Uint32Array(await read(after[1], 4 * 4094, 8))]).toEqual([4095, 4096]);
});

test('a dispatch is recorded with its textures', async () => {
  const source = `/* gpumem
workgroups: [3, 2]
buffers: { image: { shape: [2, 3] } }
*/
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(1) fn paint(@builtin(global_invocation_id) id: vec3u) { textureStore(image, id.xy, vec4f(f32(id.y), 0, 0.2, 1)); }`;
  const { allocations, snapshots } = await run('recordDispatch', { source, name: 'paint' });
  expect(allocations[0].layout).toMatchObject({ type: { name: 'vec4<u8>' }, shape: [2, 3], pitches: [256, 4] });
  expect([...new Uint8Array(await read(snapshots[1].blocks[0], 256 + 8, 4))]).toEqual([255, 0, 51, 255]);
});

test('arrays at different pitches are compared element by element', async () => {
  const region = async (values, offset, layout) => ({
    block: await blockOf(Float32Array.from(values)),
    offset,
    layout: layout.toJSON(),
  });
  const like = await region([1, 2, 9, 3, 4, 9], 0, new Layout(f32, [2, 2], { pitch: 12 }));
  const from = await region([7, 1, 2, 3, 5], 4, new Layout(gpu.vec2f, [2]));
  const difference = () => run('difference', { ...like, against: { from, like } });
  expect(await difference()).toMatchObject({ elements: { count: 1, first: 18 }, padding: { count: 0 } });
  await run('edit', { block: from.block, offset: 16, type: f32, text: '4' });
  expect((await difference()).elements.count).toBe(0);
});
