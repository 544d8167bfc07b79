// Scripts run unchecked by TypeScript, so each of these would otherwise give a wrong answer or a bare TypeError.
import { expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { testDevice } from '../support/device.ts';

const { DeviceMemory, f32, HostMemory, Kernel, u8 } = gm;
const device = await testDevice();
const floats = () => Float32Array.of(1, 5, 2);
const image = new HostMemory(f32, [2, 3]);
const m = new DeviceMemory(device, f32, [3]);
const kernel = (body, extra = '') => new Kernel(device, `${extra} @compute @workgroup_size(1) fn main() { ${body} }`);
const accessing = kernel('m_store(0, 1);');
const bound = kernel('m[0] = 1;', '@group(0) @binding(0) var<storage, read_write> m: array<u32>;');

test.each(
  [
    [() => gm.reduce(floats(), 'max'), 'reduce takes { operator, initial, count, into }, not "max"'],
    [() => gm.reduce(floats(), { op: 'max' }), 'not "op"'],
    [() => gm.inclusiveScan(floats(), floats(), 2), 'inclusiveScan takes { operator, initial, count }, not 2'],
    [() => gm.sort(m, m.data()), 'sort takes { values, descending, count }, not an instance of DevicePtr'],
    [() => gm.sequence(floats(), 5, 2), 'sequence takes { start, step, count }, not 5'],
    [() => gm.transform(floats(), 'x', floats()), 'takes its inputs by name'],
    [() => gm.fill(m, 1, { count: 1 }), 'a count is a whole number of elements, not an object'],
    [() => gm.transform(undefined, 'x', { x: m }), 'or a typed array, not undefined'],
    [() => gm.transform(m, 'x * w', { x: m, w: undefined }), 'the input w, if it is no scalar, must be'],
    [() => gm.transform(m, 'f32(u) * s', { u: m.data().cast(gm.u32), s: 0.5 }), 'pass new ScalarOrPointer(f32, 0.5)'],
    [
      () => gm.axpy(m, m, m),
      'a scalar of axpy is a number, a ScalarOrPointer or a DevicePtr, not an instance of DeviceMemory',
    ],
    [() => gm.axpy(m.data().cast(gm.u32), m, m), 'expected elements of f32, not u32'],
    [() => gm.sequence(m, { start: floats() }), 'a scalar of sequence is'],
    [() => gm.sequence([1, 2]), 'or a typed array, not a list of 2'],
    [() => gm.fill(floats(), m.data()), 'the value is on the device'],
    [() => gm.reduce(m, { operator: { expression: 'a * b', identity: 1, initial: 5 } }), 'not "initial"'],
    [
      () => gm.copy({ texture: device.createTexture({ size: [3], format: 'r32float', usage: 2 }) }, m, 2),
      'takes no count',
    ],
    [() => gm.copy(m, undefined), 'or a typed array, not undefined'],
    [() => gm.fill(new HostMemory(gm.f16, [1]), 70000), '70000 is too large for f16'],
    [() => new DeviceMemory(device, f32, [2, 3], { alignment: 256 }), '{ pitch, align, name, usage }, not "alignment"'],
    [() => new HostMemory(image.layout, { pitch: 256 }), 'memory with a Layout takes { name, buffer }, not "pitch"'],
    [() => gm.DataPitches.fromExtents(f32, [2, 3], 256), 'a layout takes { pitch, align }, not 256'],
    [() => new gm.DataPitches(f32, -1), 'dimensions, not -1'],
    [() => new DeviceMemory(device, f32, 100), 'a shape is a list of extents, as in [480, 640], not 100'],
    [() => gm.deviceMalloc(device, 'f32', 1), 'needs a type such as f32 or vec4f, not "f32"'],
    [() => image.at(1, 2), 'as in at([1, 2])'],
    [() => image.at({ row: 1, column: 2 }), 'a coordinate is a list such as [y, x], or { x, y, z }'],
    [() => image.region([0, 0], { x: 1, y: 1 }), 'a shape is a list'],
    [() => m.at(0).assign(3), 'for a value, use write'],
    [() => new gm.LocalMemory(f32, 4, 'shared'), 'one of function, private, workgroup, not "shared"'],
    [() => accessing.launch([3], { m }), 'a grid takes { threads, workgroups }, not a list of 1'],
    [() => accessing.launch({ workgroup: 3 }, { m }), 'not "workgroup"'],
    [() => accessing.launch({ threads: m.length }, { m }), 'a grid needs either threads or workgroups'],
    [() => accessing.launch({ threads: [3, m.height] }, { m }), 'not [3, undefined]'],
    [() => accessing.launch({ threads: 2 ** 40 }, { m }), "past this device's limit"],
    [() => bound.launch({ threads: 1 }, { m: floats() }), 'a GPUBuffer, not an instance of Float32Array'],
    [() => bound.launch({ threads: 1 }, { m: new DeviceMemory(m.data().cast(u8), u8, [5]) }), 'past its 5 bytes'],
  ].map(([mistake, words]) => [words, mistake]),
)('a mistake is refused: %s', async (words, mistake) => {
  const error = await (async () => mistake())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(gm.GpuMemoryError);
  expect(error.message).toContain(words);
});
