import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferUsage, TextureUsage } from '../../src/device/flags.ts';
import * as gm from '../../src/index.ts';
import { testDevice } from '../support/device.ts';
import { ARENA, arena, layoutOf, noise, shapes, spacings } from '../support/layouts.ts';

const { array, axpy, copy, DeviceMemory, deviceMalloc, f32, f64, fill, HostMemory, i32, struct, u16, u32, u8 } = gm;
const device = await testDevice({ defaultLimits: true });
const sides = fc.constantFrom('host', 'device');
const Particle = struct('Particle', { position: gm.vec3f, id: u32, charge: f32 });

test('copy moves every element in every direction, overlapping too, and writes nothing else', async () => {
  const types = fc.constantFrom(u8, u16, f32, f64, array(u8, 3), array(f32, 3), gm.vec4f);
  await fc.assert(
    fc.asyncProperty(
      types,
      shapes,
      spacings,
      spacings,
      sides,
      sides,
      fc.boolean(),
      async (type, shape, a, b, toSide, fromSide, same) => {
        const [to, from] = [layoutOf(type, shape, a), layoutOf(type, shape, b)];
        using target = await arena(device, toSide, 1);
        using other = await arena(device, fromSide, 2);
        const origin = same ? target : other;
        const expected = target.initial.slice();
        for (const index of to.layout.indices()) {
          const start = from.offset + from.layout.offsetOf(index);
          expected.set(origin.initial.subarray(start, start + to.layout.stride), to.offset + to.layout.offsetOf(index));
        }
        await copy(target.view(to), origin.view(from));
        expect(await target.differences(expected)).toEqual([]);
      },
    ),
    { numRuns: 200 },
  );
});

test('copy keeps the bytes after a row that ends inside a sector', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 33, max: 300 }),
      fc.constantFrom(1, 4),
      spacings,
      async (width, unit, spacing) => {
        const shape = [3, 7, width * unit];
        const [to, from] = [new gm.Layout(u8, shape, { align: 32 }), layoutOf(u8, shape, { ...spacing, unit })];
        using target = await arena(device, 'device', 1);
        using origin = await arena(device, 'device', 2);
        const expected = target.initial.slice();
        for (const index of to.indices())
          expected[64 + to.offsetOf(index)] = origin.initial[from.offset + from.layout.offsetOf(index)];
        await copy(target.view({ layout: to, offset: 64 }), origin.view(from));
        expect(await target.differences(expected)).toEqual([]);
      },
    ),
    { numRuns: 30 },
  );
});

test('fill sets every scalar, and no padding between rows or inside elements', async () => {
  const cases = fc.constantFrom(
    [u8, 7],
    [u16, 0x1234],
    [f32, 1.5],
    [gm.i64, -5n],
    [array(u8, 3), [1, 2, 3]],
    [gm.vec3f, [1, 2, 3]],
    [gm.vec4u, [1, 2, 3, 4]],
    [Particle, { position: [1, 2, 3], id: 4, charge: 5 }],
  );
  await fc.assert(
    fc.asyncProperty(cases, shapes, spacings, sides, async ([type, value], shape, spacing, side) => {
      const placed = layoutOf(type, shape, spacing);
      using target = await arena(device, side, 1);
      const expected = target.initial.slice();
      for (const element of new HostMemory(placed.layout, { buffer: expected.subarray(placed.offset) }))
        element.write(value);
      await fill(target.view(placed), value);
      expect(await target.differences(expected)).toEqual([]);
    }),
    { numRuns: 150 },
  );
});

test('axpy agrees with the arithmetic on any layouts, with x and y in one allocation too', async () => {
  const words = spacings.filter(({ unit }) => unit >= 4);
  await fc.assert(
    fc.asyncProperty(shapes, words, words, sides, fc.boolean(), async (shape, a, b, side, same) => {
      const [y, x] = [layoutOf(i32, shape, a), layoutOf(i32, shape, b)];
      using target = await arena(device, side, 1);
      using other = await arena(device, side, 2);
      const origin = same ? target : other;
      const [xs, expected] = [new Int32Array(origin.initial.buffer), new Int32Array(target.initial.slice().buffer)];
      for (const index of y.layout.indices()) {
        expected[(y.offset + y.layout.offsetOf(index)) / 4] += Math.imul(
          -3,
          xs[(x.offset + x.layout.offsetOf(index)) / 4],
        );
      }
      await axpy(-3, origin.view(x), target.view(y));
      expect(await target.differences(new Uint8Array(expected.buffer))).toEqual([]);
    }),
    { numRuns: 60 },
  );
});

test('axpy reads a pointer on the device when its turn comes, even from inside y', async () => {
  using x = gm.deviceNew(device, f32, 3, 1);
  using y = gm.deviceNew(device, f32, 3, 10);
  const a = new gm.ScalarOrPointer(f32, y.add(1));
  await Promise.all([y.at(1).write(2), axpy(a, x, y), axpy(a, x, y)]);
  expect(await new DeviceMemory(y, f32, [3]).toArray()).toEqual([16, 8, 16]);
});

test('long ragged runs keep their neighbours', async () => {
  const bytes = 2 ** 20 + 100;
  const [source, expected] = [noise(bytes, 3), noise(bytes, 4)];
  using from = deviceMalloc(device, u8, bytes);
  using to = deviceMalloc(device, u8, bytes);
  await Promise.all([copy(from, source), copy(to, expected)]);
  for (const [at, start, count] of [
    [3, 19, bytes - 50],
    [0, 0, bytes - 7],
    [5, 2, bytes - 9],
  ]) {
    void fill(to.add(at + 1), at, count);
    void copy(to.add(at), from.add(start), count);
    expected.fill(at, at + 1, at + 1 + count).set(source.subarray(start, start + count), at);
    const actual = new Uint8Array(bytes);
    await copy(actual, to);
    expect(actual.findIndex((byte, i) => byte !== expected[i])).toBe(-1);
  }
});

test('memory larger than one binding is filled, copied and reached', async () => {
  const pitch = 2 ** 20;
  const rows = device.limits.maxStorageBufferBindingSize / pitch + 3;
  using a = new DeviceMemory(device, u32, [rows, 5], { pitch });
  using b = new DeviceMemory(device, u32, [rows, pitch / 4]);
  void fill(a, 7);
  void a.at([rows - 1, 4]).write(9);
  void copy(b.data(), a.data());
  using packed = new DeviceMemory(device, u32, [rows, 6]);
  await copy(packed, b.region([0, 0], [rows, 6]));
  const expected = Array.from({ length: rows }, (_, row) => [7, 7, 7, 7, row === rows - 1 ? 9 : 7, 0]);
  expect(await packed.toArray()).toEqual(expected.flat());
});

test('textures take and give memory at any width and pitch', async () => {
  const formats = fc.constantFrom(['r8unorm', 1], ['rg8uint', 2], ['rgba8unorm', 4], ['rgba32uint', 16]);
  const sizes = fc.tuple(
    fc.integer({ min: 1, max: 2 }),
    fc.integer({ min: 1, max: 4 }),
    fc.integer({ min: 1, max: 70 }),
  );
  await fc.assert(
    fc.asyncProperty(
      formats,
      sizes,
      spacings,
      sides,
      sides,
      async ([format, texel], shape, spacing, fromSide, toSide) => {
        const [depth, height, width] = shape;
        const texture = device.createTexture({
          format,
          size: [width + 1, height, depth],
          usage: TextureUsage.COPY_SRC | TextureUsage.COPY_DST,
        });
        const region = { device, texture, origin: { x: 1 } };
        using origin = await arena(device, fromSide, 2);
        using target = await arena(device, toSide, 1);
        const from = layoutOf(array(u8, texel), shape, spacing);
        await copy(region, origin.view(from));
        await copy(target.view({ layout: new gm.Layout(u8, [...shape, texel]), offset: 1 }), region);
        texture.destroy();
        const expected = target.initial.slice();
        expected.set(new HostMemory(from.layout, { buffer: origin.initial.subarray(from.offset) }).toArray().flat(), 1);
        expect(await target.differences(expected)).toEqual([]);
      },
    ),
    { numRuns: 40 },
  );
});

test("work on the caller's own buffer is on the queue before the call returns", async () => {
  const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: 12, usage });
  const own = gm.devicePointerCast(u32, { device, buffer });
  void fill(own, 1);
  device.queue.writeBuffer(buffer, 4, Uint32Array.of(2));
  expect(await new DeviceMemory(own, u32, [3]).toArray()).toEqual([1, 2, 1]);
});

test('operands that do not fit are refused by name', async () => {
  using memory = new DeviceMemory(device, f32, [3, 4]);
  using odd = new DeviceMemory(device, f32, [3, 4], { pitch: 17 });
  await expect(copy(memory, new HostMemory(f32, [4, 3]))).rejects.toThrow(/shapes \[3, 4\] and \[4, 3\]/);
  await expect(copy(memory, new Uint32Array(12))).rejects.toThrow(gm.ArgumentError);
  await expect(copy(memory.data(), new Float32Array(13))).rejects.toThrow(gm.OutOfBoundsError);
  await expect(fill(memory.readonly(), 1)).rejects.toThrow(gm.ReadOnlyError);
  await expect(fill(new gm.DevicePtr(f32), 1, 1)).rejects.toThrow(gm.NullPointerError);
  await expect(axpy(1, memory, odd)).rejects.toThrow(gm.MisalignedError);
  await expect(axpy(1, memory, new Float32Array(12))).rejects.toThrow(gm.ArgumentError);
});

test('host memory that a download has yet to fill cannot be used', async () => {
  using memory = gm.deviceNew(device, u8, ARENA, 5);
  const host = new Uint8Array(ARENA);
  const arrived = copy(host, memory);
  await expect(copy(memory, host)).rejects.toThrow(gm.NotOnHostError);
  await arrived;
  expect(host.every((byte) => byte === 5)).toBe(true);
});
