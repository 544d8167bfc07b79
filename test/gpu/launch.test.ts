import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { testDevice } from '../support/device.ts';
import { arena, layoutOf, shapes, spacings } from '../support/layouts.ts';

const { array, atomic, DeviceMemory, deviceMalloc, deviceNew, f32, i32, Kernel, LocalMemory, struct, u32, u8 } = gm;
const device = await testDevice();
const kernel = (body, extra = '') =>
  new Kernel(
    device,
    `${extra}\n@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`,
  );
const values = (pointer) => new DeviceMemory(pointer, pointer.type, [pointer.remaining]).toArray();
const once = { workgroups: 1 };

test.for([
  [u8, (n) => n % 256, 'n % 256'],
  [gm.i16, (n) => -n, '-i32(n)'],
  [gm.f16, (n) => n, 'f16(n)'],
  [array(f32, 3), (n) => [n, 1, 2], 'array(f32(n), 1, 2)'],
  [gm.vec4u, (n) => [n, 1, 2, 3], 'vec4(n, 1, 2, 3)'],
  [
    struct('S', { a: gm.vec3u, m: gm.mat2x2f }),
    (n) => ({
      a: [n, 1, 2],
      m: [
        [3, 4],
        [5, 6],
      ],
    }),
    'S(vec3(n, 1, 2), mat2x2f(3, 4, 5, 6))',
  ],
])('the host and a kernel agree on every address: type %#', async ([type, value, wgsl], { skip }) => {
  if (type === gm.f16 && !device.features.has('shader-f16')) skip('needs shader-f16');
  const index =
    'let w = m_extent(2); let h = m_extent(1); let n = id.x; if (n >= m_size()) { return; } let p = vec3(n % w, n / w % h, n / w / h);';
  const write = kernel(`${index} m_store(p.z, p.y, p.x, ${wgsl}); offsets_store(n, m_offset(p.z, p.y, p.x));`);
  const gather = kernel(`${index} out_store(n, m_load_at(p));`);
  const aligned = spacings.map((spacing) => ({ ...spacing, unit: Math.max(spacing.unit, Math.min(type.align, 4)) }));
  await fc.assert(
    fc.asyncProperty(shapes, aligned, async (shape, spacing) => {
      const placed = layoutOf(type, [1, 1, ...shape].slice(-3), spacing);
      const { layout } = placed;
      using target = await arena(device, 'device', 1);
      using offsets = deviceMalloc(device, u32, layout.count);
      using out = deviceMalloc(device, type, layout.count);
      const expected = target.initial.slice();
      const host = new gm.HostMemory(layout, { buffer: expected.subarray(placed.offset) });
      [...host].forEach((element, n) => element.write(value(n)));
      const [m, grid] = [target.view(placed), { threads: layout.count }];
      await Promise.all([write.launch(grid, { m, offsets }), gather.launch(grid, { m: m.readonly(), out })]);
      expect(await target.differences(expected)).toEqual([]);
      expect(await values(offsets)).toEqual(Array.from(layout.indices(), (at) => layout.offsetOf(at)));
      expect(await values(out)).toEqual(host.toArray());
    }),
    { numRuns: 15 },
  );
});

test('arguments share a buffer at any offset, in order with host accesses', async () => {
  using p = deviceNew(device, f32, 20, 1);
  const a = new gm.ScalarOrPointer(f32, p.add(19));
  const scale = kernel('dst_store(id.x, a_get() * src_load(id.x));');
  void p.at(19).write(3);
  void scale.launch(once, { a, src: p.add(1).readonly(), dst: p.add(9) });
  const between = p.at(9).read();
  void scale.launch(once, { a: a.assign(5), src: p.add(9).readonly(), dst: p });
  expect(await between).toBe(3);
  expect(await values(p)).toEqual([...Array(8).fill(15), 1, ...Array(8).fill(3), 1, 1, 3]);
});

test('atomics work in members, signed too', async () => {
  using p = deviceMalloc(device, struct('Tally', { count: atomic(u32), low: atomic(i32) }), 2);
  await kernel('t_count_atomicAdd(0, 2); t_low_atomicMin(0, 3 - i32(id.x)); let copy = t_load(0);').launch(once, {
    t: p.add(1),
  });
  expect(await values(p)).toEqual([
    { count: 0, low: 0 },
    { count: 16, low: -4 },
  ]);
});

test('a linear index counts padding, and pitches are arguments too', async () => {
  using m = new DeviceMemory(device, u32, [2, 3], { pitch: 16 });
  await kernel('m_store_linear(id.x, id.x + p_offset(1, 0, 1));').launch(once, {
    m,
    p: gm.DataPitches.fromExtents(f32, [42, 10, 2]),
  });
  expect(await m.toArray()).toEqual([84, 85, 86, 88, 89, 90]);
});

test.for(['function', 'private'])('%s memory starts from its host value in each invocation', async (space) => {
  using out = deviceMalloc(device, u32, 8);
  const s = new LocalMemory(u32, 4, space);
  s.at(3).write(100);
  s.resize(2);
  const [start, self] = space === 'function' ? ['var mine = s_new();', '&mine,'] : ['', ''];
  await kernel(
    `${start} s_store(${self} 0, id.x + s_size(${self})); s_resize(${self} 4); out_store(id.x, s_load(${self} 0) + s_load(${self} 3));`,
  ).launch(once, { s, out });
  expect(await values(out)).toEqual([102, 103, 104, 105, 106, 107, 108, 109]);
});

test('workgroup memory is shared, and its size may bound a loop with barriers', async () => {
  using out = deviceMalloc(device, u32, 1);
  const sum = kernel(`t_store(id.x, id.x);
    for (var n = t_size() / 2; n > 0; n /= 2) { workgroupBarrier(); if (id.x < n) { t_store(id.x, t_load(id.x) + t_load(id.x + n)); } }
    if (id.x == 0) { out_store(0, t_load(0)); }`);
  await sum.launch(once, { t: new LocalMemory(u32, 8, 'workgroup'), out });
  expect(await out.deref().read()).toBe(28);
});

test('a bad access in a kernel writes nothing, and rejects with its place', async () => {
  using p = deviceMalloc(device, u32, 9, { name: 'counts' });
  const launch = kernel('m_store(id.x, 1);').launch(once, { m: new DeviceMemory(p.add(1), u32, [7]) });
  await expect(launch).rejects.toMatchObject({ name: 'OutOfBoundsError', allocation: 'counts', offset: 32 });
  expect(await values(p)).toEqual([0, 1, 1, 1, 1, 1, 1, 1, 0]);
  await expect(kernel('s_resize(5);').launch(once, { s: new LocalMemory(u32, 4) })).rejects.toThrow(gm.CapacityError);
  await expect(kernel('m_store(0, 1);').launch(once, { m: p.readonly() })).rejects.toThrow(gm.ReadOnlyError);
});

test('plain bindings take aligned memory, even in one buffer', async () => {
  using p = deviceNew(device, u32, 72, 2);
  const square = kernel(
    'b[id.x] = a[id.x] * a[id.x];',
    '@group(0) @binding(0) var<storage> a: array<u32>; @group(2) @binding(3) var<storage, read_write> b: array<u32>;',
  );
  await square.launch(once, { a: p, b: p.add(64) });
  expect((await values(p)).slice(63)).toEqual([2, ...Array(8).fill(4)]);
  await expect(square.launch(once, { a: p.add(1), b: p })).rejects.toMatchObject({
    name: 'MisalignedError',
    offset: 4,
  });
  await expect(square.launch(once, { a: p })).rejects.toThrow(/needs an argument for binding b/);
});

test('entry points of one module take their own arguments and overrides', async () => {
  using p = deviceMalloc(device, u32, 1);
  const source = `override N: u32;
    @compute @workgroup_size(1) fn other() { q_store(0, 1); }
    @compute @workgroup_size(1) fn main() { p_store(0, N); }`;
  await new Kernel(device, source, { entry: 'main', overrides: { N: 6 } }).launch(once, { p });
  expect(await p.deref().read()).toBe(6);
});

test("a kernel that does not compile rejects each time with the author's line, and spoils no other work", async () => {
  using p = deviceMalloc(device, u32, 1);
  const broken = kernel('p_store(0, missing);');
  void gm.fill(p, 4);
  for (let i = 0; i < 2; i++) await expect(broken.launch(once, { p })).rejects.toThrow(/:2:\d+.*missing/);
  expect(await p.deref().read()).toBe(4);
});

test('a described launch compiles, places each argument, maps spans back and runs nothing', async () => {
  using memory = new DeviceMemory(device, f32, [4, 5], { align: 256 });
  const source = `@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { m_store(0, i, k_get()); }`;
  const values = { m: memory.region([1, 1], [2, 3]), k: new gm.ScalarOrPointer(f32, 7) };
  using launch = await new Kernel(device, source).describe({ threads: 9 }, values);

  const code = launch.entry.shader.source;
  expect((await device.createShaderModule({ code }).getCompilationInfo()).messages).toEqual([]);
  expect(launch.workgroups).toEqual([2, 1, 1]);
  expect([...launch.resources.keys()].sort()).toEqual(launch.entry.bindings.map(({ name }) => name).sort());
  const [{ lead, layout }] = launch.arguments;
  expect([lead, layout.shape]).toEqual([260 % device.limits.minStorageBufferOffsetAlignment, [2, 3]]);
  const span = (text) => ({ start: text.indexOf('k_get'), end: text.indexOf('k_get') + 5 });
  expect(launch.locate(span(code))).toEqual(span(source));
  expect(launch.locate({ start: code.length - 5, end: code.length })).toBeUndefined();
  expect(await memory.toArray()).toEqual(Array(20).fill(0));
});
