import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LOOK_BACK, SORT } from '../../src/device/tuning.ts';
import * as gm from '../../src/index.ts';
import { gpu, testDevice } from '../support/device.ts';
import { noise } from '../support/layouts.ts';
import { ARRAYS, COMPOSE, download, mismatches, samples, upload, words } from '../support/numbers.ts';

const { f32, i32, u32 } = gm;
const full = await testDevice();
const plain = await testDevice({ defaultLimits: true });

test.each([LOOK_BACK.patience, 0])('a scan in one pass is right with a patience of %i', async (patience) => {
  // A software adapter starts workgroups out of order, so tiles really do go missing.
  const tuned = { ...LOOK_BACK };
  Object.assign(LOOK_BACK, { narrowest: 4, patience });
  onTestFinished(() => void Object.assign(LOOK_BACK, tuned));
  const device = await gm.requestFullDevice(gpu);
  const [, operator, , combine] = COMPOSE;
  const values = words(400_001, 3).map((value) => value | (1 << 16));
  using x = await upload(device, u32, values);
  using y = gm.deviceMalloc(device, u32, values.length + 3);
  for (const [count, offset] of [
    [values.length, 0],
    [values.length, 3],
    [5000, 0],
  ]) {
    let total = 0x30009;
    await gm.inclusiveScan(y.add(offset), x, { operator, initial: total, count });
    const expected = values.slice(0, count).map((value) => (total = combine(total, value)));
    expect(mismatches(await download(y.add(offset), count), expected)).toEqual([]);
  }
  device.destroy();
});

test('long and narrow matrices transpose within the default limits', async () => {
  for (const [bytes, long, short] of [
    [2, 1100, 3],
    [4, 1100, 1],
    [4, 1101, 3],
    [31, 40, 3],
  ]) {
    const type = gm.array(gm.u8, bytes);
    const given = noise(bytes * long * short, 1);
    using x = await upload(plain, gm.u8, given);
    using y = gm.deviceMalloc(plain, gm.u8, given.length);
    const [there, back] = [new Uint8Array(given.length), new Uint8Array(given.length)];
    const [tall, wide] = [new gm.DeviceMemory(x, type, [long, short]), new gm.DeviceMemory(y, type, [short, long])];
    await Promise.all([
      gm.transpose(wide, tall),
      gm.fill(x, 0),
      gm.transpose(tall, wide),
      gm.copy(there, y),
      gm.copy(back, x),
    ]);
    const from = (element) => (element % long) * short + Math.floor(element / long);
    expect(
      mismatches(
        there,
        given.map((_, i) => given[from(Math.floor(i / bytes)) * bytes + (i % bytes)]),
      ),
    ).toEqual([]);
    expect(mismatches(back, given)).toEqual([]);
  }
});

test('a chain of calls passes its results on without the host', async () => {
  using x = await upload(full, f32, Float32Array.of(1, 2, 2, 4));
  using y = gm.deviceMalloc(full, f32, 4);
  using squares = gm.deviceMalloc(full, f32, 1);
  await Promise.all([
    gm.transformReduce('x * x', { x }, { into: squares }),
    gm.transform(y, 'x * k + s', { x, k: 2, s: new gm.ScalarOrPointer(f32, squares) }),
    gm.axpy(squares, x, y),
    gm.exclusiveScan(y, y, { initial: y.add(3) }),
  ]);
  expect([...(await download(y))]).toEqual([133, 185, 264, 343]);
  expect(await gm.transformReduce('u32(y > limit)', { y, limit: 200 }, { initial: 10 })).toBe(12);
});

test("the caller's own buffer is scanned to its last word", async () => {
  const buffer = full.createBuffer({ size: 20, usage: 0x8c });
  const own = gm.devicePointerCast(u32, { device: full, buffer });
  await Promise.all([gm.sequence(own, { start: 1 }), gm.inclusiveScan(own, own)]);
  expect([...(await download(own))]).toEqual([1, 3, 6, 10, 15]);
});

test('a float sum does not stall where adding one at a time would', async () => {
  const values = new Float32Array(2 ** 16).fill(1, 1).fill(2 ** 24, 0, 1);
  using x = await upload(full, f32, values);
  for (const source of [values, x]) expect(Math.abs((await gm.reduce(source)) - (2 ** 24 + 2 ** 16))).toBeLessThan(100);
});

test('an expression that only the device refuses takes no other call with it, and says why each time', async () => {
  using x = gm.deviceMalloc(plain, u32, 2);
  for (const value of [1, 2]) {
    const calls = [gm.fill(x, value), gm.transform(x, 'x / 0', { x })];
    const [filled, refused] = await Promise.allSettled(calls);
    expect([filled.status, refused.reason.message.includes('division by zero')]).toEqual(['fulfilled', true]);
    expect([...(await download(x))]).toEqual([value, value]);
  }
});

test('an input may be named like a reserved word or a function of WGSL', async () => {
  using x = await upload(plain, u32, Uint32Array.of(1, 9));
  await gm.transform(x, 'max(x, max) * bitcast<u32>(target) + u32', { x, max: 3, target: 2, u32: 1, from: 0 });
  expect([...(await download(x))]).toEqual([7, 19]);
});

test('the host computes each operation as the device does', async () => {
  const integers = [
    'x + y',
    'x - y',
    'x * y',
    'x / (y % 5)',
    'x % (y % 5)',
    'x << u32(y)',
    'x >> u32(y)',
    '~x ^ (x & y)',
    'abs(x)',
  ]
    .concat(
      [
        'countOneBits',
        'countLeadingZeros',
        'countTrailingZeros',
        'firstLeadingBit',
        'firstTrailingBit',
        'reverseBits',
      ].map((name) => `${name}(x)`),
    )
    .concat(
      'select(x, y, x < y || !(x != 0))',
      'clamp(x, 3, 0x7fffffff)',
      'T(f32(x % 65536) * 1e6)',
      'bitcast<T>(u32(x) + 1u)',
    );
  const floats = [
    'round(x / 2)',
    'x % 7',
    'fract(x / 8)',
    'sign(x) * sqrt(abs(y))',
    'mix(x, y, .25)',
    'smoothstep(-50., 50., x)',
    'step(x, y)',
  ].concat('exp2(x / 50) + log(y + 101)', 'fma(x, y, 1e-1)', 'saturate(x / 0x1p6)', 'f32(i32(x / 3)) + f32(x > y)');
  for (const [type, texts] of [
    [i32, integers],
    [u32, integers],
    [f32, floats],
  ]) {
    const [x, y] = [1, 2].map((seed) => samples(type, 64, seed).fill(0, 0, seed));
    using onDevice = await upload(full, type, new ARRAYS[type.name]([...x, ...y]));
    using results = gm.deviceMalloc(full, type, 64);
    for (const text of texts.map((text) => text.replace(/\bT\b/, type.name))) {
      const expected = x.slice();
      await Promise.all([
        gm.transform(expected, text, { x, y }),
        gm.transform(results, text, { x: onDevice, y: onDevice.add(64) }, 64),
      ]);
      const wrong = (await download(results)).findIndex(
        (value, i) => !(Math.abs(value - expected[i]) <= (type === f32 ? 1e-3 : 0)),
      );
      expect([type.name, text, wrong]).toEqual([type.name, text, -1]);
    }
  }
});

test('ranges of one allocation that lie apart need no copy of either', async () => {
  const device = await gm.requestFullDevice(gpu);
  const count = 96 * 96;
  const keys = words(count, 1);
  using arena = gm.deviceMalloc(device, u32, 2 ** 18);
  const [a, b, c] = [0, 1, 2].map((k) => new gm.DeviceMemory(arena.add(k * (count + 101)), u32, [96, 96]));
  await gm.copy(a, keys);
  const created = vi.spyOn(device, 'createBuffer');
  const indices = new gm.DeviceMemory(c.data(), u32, [count]);
  await Promise.all([
    gm.transpose(b, a),
    gm.transform(indices, 'i % 96 * 96 + i / 96'),
    gm.gather(a, b, indices),
    gm.scatter(b, a, indices),
    gm.inclusiveScan(a, b),
    // This table takes in the result, and is far larger.
    gm.gather(c.data(), arena, c.data(), 2),
  ]);
  expect(Math.max(...created.mock.calls.map(([{ size }]) => size))).toBeLessThan(4 * count);
  let total = 0;
  const sums = keys.map((_, i) => (total += keys[(i % 96) * 96 + Math.floor(i / 96)]) % 2 ** 32);
  expect(mismatches(await download(a.data(), count), sums)).toEqual([]);
  expect([...(await download(c.data(), 3))]).toEqual([sums[0], sums[96], 192]);
  device.destroy();
});

test('fill reads a pointer when its turn comes, and leaves padding alone', async () => {
  const type = gm.struct('Padded', { tag: gm.u8, weight: f32, kind: gm.u16 });
  using bytes = await upload(plain, gm.u8, new Uint8Array(48).fill(9));
  const elements = bytes.cast(type);
  await Promise.all([elements.at(1).write({ tag: 1, weight: 2, kind: 3 }), gm.fill(elements, elements.add(1), 3)]);
  const filled = [1, 9, 9, 9, 0, 0, 0, 64, 3, 0, 9, 9];
  expect(await new gm.DeviceMemory(bytes, gm.u8, [48]).toArray()).toEqual([
    ...filled,
    ...filled,
    ...filled,
    ...Array(12).fill(9),
  ]);

  using x = await upload(plain, f32, Float32Array.of(1, 2, 3, 4, 5, 6));
  const column = new gm.DeviceMemory(x, f32, [3, 2]).region([1, 0], [2, 1]);
  await Promise.all([
    gm.fill(column, new gm.ScalarOrPointer(f32, x.add(5))),
    gm.fill(x, new gm.ScalarOrPointer(f32, 7), 1),
  ]);
  await gm.reduce(x, { into: column });
  expect([...(await download(x))]).toEqual([7, 2, 31, 4, 6, 6]);
});

test('part of an array is uploaded, also from shared memory', async () => {
  const all = new Uint32Array(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(20)).fill(1);
  all.set([2, 3, 4], 1);
  using x = await upload(plain, u32, all.subarray(1, 4));
  expect([...(await download(x))]).toEqual([2, 3, 4]);
});

describe('at the limits of a device', () => {
  /** A real device that owns up to less than it has, so that small arrays meet the limits. */
  async function narrowed() {
    const limits = { maxStorageBufferBindingSize: 40 * 1024, maxComputeWorkgroupsPerDimension: 3 };
    const device = await gm.requestFullDevice(gpu);
    const bind = device.createBindGroup.bind(device);
    device.createBindGroup = (descriptor) => {
      for (const { resource } of descriptor.entries) expect(resource.size).toBeLessThanOrEqual(40 * 1024);
      return bind(descriptor);
    };
    const tuned = { ...SORT };
    Object.assign(SORT, { blocks: 16 });
    onTestFinished(() => void Object.assign(SORT, tuned));
    for (const name in device.limits) limits[name] ??= device.limits[name];
    // As on Intel and AMD, the size of a subgroup is then known only inside a kernel.
    const adapterInfo = { subgroupMinSize: device.adapterInfo.subgroupMinSize, subgroupMaxSize: 64 };
    return Object.defineProperties(device, { limits: { value: limits }, adapterInfo: { value: adapterInfo } });
  }

  const compatible = async () => (await gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();

  test.each([
    ['through several bindings and rows of workgroups', narrowed],
    ['in compatibility mode, with its smaller workgroups', compatible],
  ])('every algorithm works %s', async (_, open) => {
    const device = await open();
    const [rows, columns] = [211, 223];
    const count = rows * columns;
    const keys = words(count, 5);
    using whole = await upload(device, u32, Uint32Array.of(0, ...keys));
    using y = gm.deviceMalloc(device, u32, count);
    using z = gm.deviceMalloc(device, u32, count);
    const x = whole.add(1);
    let total = 0;
    await gm.inclusiveScan(y, x);
    expect(
      mismatches(
        await download(y),
        keys.map((key) => (total += key) % 2 ** 32),
      ),
    ).toEqual([]);
    expect(await gm.reduce(x)).toBe(total % 2 ** 32);

    await gm.transpose(y, new gm.DeviceMemory(x, u32, [rows, columns]));
    expect(
      mismatches(
        await download(y),
        keys.map((_, i) => keys[(i % rows) * columns + Math.floor(i / rows)]),
      ),
    ).toEqual([]);

    await Promise.all([gm.sequence(y), gm.sort(x, { values: y })]);
    const places = keys.map((_, i) => i).sort((a, b) => keys[a] - keys[b] || a - b);
    expect(mismatches(await download(y), places)).toEqual([]);
    await gm.scatter(z, x, y);
    expect(mismatches(await download(z), keys)).toEqual([]);
    await Promise.all([gm.fill(x, 0), gm.gather(x, z, y)]);
    expect(mismatches(await download(x), keys.toSorted())).toEqual([]);
    device.destroy();
  });
});
