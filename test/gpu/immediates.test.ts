import { expect, test } from 'vitest';
import { DeviceMemory, Kernel, trace, u32 } from '../../src/index.ts';
import { benchOn, withBlock } from '../support/bench.ts';
import { gpu, testDevice } from '../support/device.ts';
import { traceSource } from '../support/traces.ts';

const device = await testDevice();
const { bench, output } = await benchOn(device);
const withImmediates = test.runIf(gpu.wgslLanguageFeatures.has('immediate_address_space'));

const RAMP = `
struct Ramp { count: u32, lane: u32, steps: vec2u }
var<immediate> ramp: Ramp;
@group(0) @binding(0) var<storage, read_write> dst: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < ramp.count) { dst[id.x] = id.x * ramp.steps[ramp.lane]; }
}`;
const given = (lane) =>
  withBlock(
    `threads: 4\nbuffers: { dst: { length: 4, fill: 0 }, ramp: { value: { count: 3, lane: ${lane}, steps: [5, 7] } } }`,
    RAMP,
  );

withImmediates('immediate data is guessed as a uniform is, and is not counted as memory', async () => {
  const { assumed, bytes, outOfBounds } = await bench(RAMP, { scale: 12 });
  expect(assumed).toContain('ramp.count: 4096');
  expect([bytes, outOfBounds]).toEqual([4 * 4096, []]);
});

withImmediates('the run block sets immediate data', async () => {
  expect([...new Uint32Array(await output(given(1), 'main', 'dst'))]).toEqual([0, 7, 14, 0]);
});

withImmediates('a trace checks an index into immediate data', async () => {
  expect((await traceSource(device, given(1))).findings).toEqual([]);
  expect((await traceSource(device, given(2))).findings).toMatchObject([
    { kind: 'out-of-bounds', variable: 'ramp', index: 2, bound: 2, count: 3 },
  ]);
});

withImmediates('a launch takes immediate data as a value of its type', async () => {
  using dst = new DeviceMemory(device, u32, [4]);
  const kernel = new Kernel(device, RAMP);
  const ramp = { count: 3, lane: 0, steps: [5, 7] };
  await kernel.launch({ threads: [4] }, { dst, ramp });
  expect(await dst.toArray()).toEqual([0, 5, 10, 0]);
  const { sites } = await trace(kernel, { threads: [4] }, { dst, ramp });
  expect(sites).toMatchObject([{ variable: 'dst', accesses: 3 }]);
  await expect(kernel.launch({ threads: [4] }, { dst, ramp: { ...ramp, count: -1 } })).rejects.toThrow(/Ramp\.count/);
  await expect(kernel.launch({ threads: [4] }, { dst })).rejects.toThrow('needs an argument for binding ramp');
});
