// Our own Trace, on the library's own kernels. A read past the end is harmless on most adapters, so no output would
// show one, but WGSL lets it end the thread.
import { expect, test, vi } from 'vitest';
import { Commands } from '../../src/device/commands.ts';
import { linearGrid } from '../../src/device/pipelines.ts';
import { LOOK_BACK, SCAN, SORT } from '../../src/device/tuning.ts';
import * as gm from '../../src/index.ts';
import { testDevice } from '../support/device.ts';
import { planOf, traceSource } from '../support/traces.ts';

const { DeviceMemory, u8, u32 } = gm;
const device = await testDevice();
const plain = await testDevice({ defaultLimits: true });
const codes = new Map();
for (const each of [device, plain]) {
  const compile = each.createShaderModule.bind(each);
  each.createShaderModule = (descriptor) => (codes.set(descriptor.label, descriptor.code), compile(descriptor));
}
const [runs, constants] = ['run', 'constants'].map((method) => vi.spyOn(Commands.prototype, method));

// A software adapter takes seconds to compile each dozen accesses that are traced, so the loops unroll less here.
Object.assign(SCAN, { items: 1 });
Object.assign(LOOK_BACK, { items: 2, narrowest: 4 });
Object.assign(SORT, { tiles: [{ crews: 4, items: 2 }] });

/** A kernel of the library's, under a run block that dispatches it as the library did. */
function asShader([{ pipeline }, windows, grid]) {
  const code = codes.get(pipeline.label);
  const used = planOf(code).buffers.map(({ report }) => report.name);
  const buffers = {};
  for (const [, binding, name, type] of code.matchAll(/@binding\((\d)\) var<.*?> (\w+): (.*);/g)) {
    if (!used.includes(name)) continue;
    if (type.startsWith('array')) {
      const length = windows[binding].size / 4 / (/vec(\d)/.exec(type)?.[1] ?? 1);
      // Most of these indices are out of bounds, which gather and scatter must bear.
      buffers[name] = { length, fill: name === 'indices' ? { min: 0, max: 100_000 } : 0 };
    } else if (name === 'params') {
      const made = constants.mock.results.findIndex(({ value }) => value === windows[binding]);
      const words = [...Uint32Array.from(constants.mock.calls[made][0])];
      const members = [.../struct Params \{([^}]*)/.exec(code)[1].matchAll(/(\w+): (\w+)/g)];
      const values = members.map(([, member, type]) => [member, type === 'vec4u' ? words.splice(0, 4) : words.shift()]);
      buffers[name] = { value: Object.fromEntries(values) };
    }
  }
  const workgroups = Array.isArray(grid) ? grid : linearGrid(device, grid);
  return `/* gpumem ${JSON.stringify({ workgroups, buffers })} */${code}`;
}

async function tracesOf(call) {
  await call();
  const eachKernel = new Map(runs.mock.calls.map((run) => [run[0], run]));
  expect(eachKernel.size).toBeGreaterThan(0);
  const traces = [];
  for (const shader of [...eachKernel.values()].map(asShader)) traces.push(await traceSource(device, shader));
  return traces;
}

const [x, y, z] = [0, 1, 2].map(() => gm.deviceMalloc(device, u32, 2 ** 15));
const [keys, values] = [0, 1].map(() => gm.deviceMalloc(plain, u32, 300));
const matrix = (pointer, type, shape, options) => new DeviceMemory(pointer.cast(u8), type, shape, options);
const transposing = (type, rows, columns) => () => gm.transpose(y.cast(type), matrix(x, type, [rows, columns]));

test.each([
  ['a copy of bytes', () => gm.copy(y.cast(u8).add(1), x.cast(u8).add(2), 999)],
  ['a copy to rows of 60 B', () => gm.copy(matrix(y, u8, [9, 60], { align: 256 }), x.cast(u8))],
  ['a copy to rows of 61 B', () => gm.copy(matrix(y, u8, [9, 61], { align: 256 }), x.cast(u8))],
  ['a fill of pixels', () => gm.fill(matrix(y, gm.array(u8, 3), [5, 7], { pitch: 23 }), [1, 2, 3])],
  ['a transpose of words', transposing(u32, 35, 33)],
  ['a transpose of bytes', transposing(u8, 67, 5)],
  ['a reduction', () => gm.reduce(x.add(1), { count: 4100, into: y })],
  ['a scan in place', () => gm.inclusiveScan(x.add(1), x.add(1), { count: 4100 })],
  ['a scan that looks back', () => gm.inclusiveScan(y.add(1), x, { count: 4100 })],
  ['a gather', () => gm.gather(y, matrix(x, u32, [50]), z, 99)],
  ['a scatter', () => gm.scatter(matrix(y, u32, [50]), x, z, 99)],
  ['a sort', () => gm.sort(keys, { values })],
])('%s stays in bounds', async (_, call) => {
  const findings = (await tracesOf(call)).flatMap((trace) => trace.findings);
  expect(findings.filter(({ kind }) => kind === 'out-of-bounds').map(({ message }) => message)).toEqual([]);
});

test('a ragged transpose writes whole sectors, with no race and no bank conflict', async () => {
  const [{ findings, sites }] = await tracesOf(transposing(u32, 67, 33));
  expect(findings).toEqual([]);
  const costs = (variable) =>
    sites.filter((site) => site.variable === variable).map((site) => site.wavefronts / site.idealWavefronts);
  expect(new Set(costs('tile'))).toEqual(new Set([1]));
  const { sectors, idealSectors } = sites.find(({ variable }) => variable === 'destination');
  expect(sectors / idealSectors).toBeLessThan(1.1);
});
