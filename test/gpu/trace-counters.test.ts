import { expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { touchesOf } from '../../src/protocol/trace.ts';
import { trace } from '../../src/trace/index.ts';
import { testDevice } from '../support/device.ts';
import { traceSource } from '../support/traces.ts';

const device = await testDevice();

const kernel = (body, { workgroups = 1, size = '64', src = 'length: 8192' } = {}) => `/* gpumem
workgroups: [${workgroups}]
buffers: { src: { ${src} }, points: { length: 64 } }
*/
struct Point { a: f32, b: f32, c: f32, d: f32 }
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read> points: array<Point>;
var<workgroup> words: array<f32, 2048>;
var<workgroup> pairs: array<vec2f, 128>;
var<workgroup> triples: array<vec3f, 64>;
var<workgroup> near: array<Point, 64>;
var<workgroup> square: array<array<f32, 32>, 32>;
var<workgroup> total: atomic<u32>;
fn get_(i: u32) -> f32 { return src[i]; }
@compute @workgroup_size(${size}) fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {
  var x = 0.0;
  ${body}
}`;
const traced = (body, options = {}) => traceSource(device, kernel(body, options), options.model);

test.for([
  ['x = src[i];', 2, 8],
  ['x = src[i + 1];', 2, 10],
  ['x = src[i * 32];', 2, 64],
  ['x = src[0];', 2, 2],
  ['if (i < 33) { x = src[i]; }', 2, 5],
  ['for (var k = 0u; k < 4; k++) { if ((i + k) % 2 == 0) { x += src[k * 64 + i]; } }', 8, 32],
  ['for (var k = 0u; k < 2; k++) { for (var n = 0u; n <= i % 2; n++) { x += src[k * 64 + i]; } }', 8, 32],
  ['if (i % 2 == 0) { x = get_(i); } else { x = get_(i); }', 4, 16],
  ['let p = points[i];', 8, 128],
])('%s makes %i requests of %i sectors', async ([body, requests, sectors]) => {
  expect((await traced(body)).totals.storageLoad).toEqual({ requests, sectors });
});

test.for([
  ['x = words[i];', 2],
  ['x = words[i * 2];', 4],
  ['x = words[i / 16 * 32];', 4],
  ['x = words[i * 32];', 64],
  ['let v = pairs[i];', 4],
  ['let v = pairs[i * 2];', 8],
  ['let v = triples[i];', 8],
  ['x = words[0]; atomicAdd(&total, 1);', 2],
])('%s takes %i wavefronts', async ([body, wavefronts]) => {
  expect((await traced(body)).totals).toMatchObject({
    workgroupLoad: { requests: 2, wavefronts },
    workgroupStore: { requests: 0 },
  });
});

test('the model can be changed, within reason', async () => {
  const { totals, model } = await traced('x = src[i] + words[i];', { model: { name: 'wave64', banks: 16 } });
  expect(totals).toMatchObject({
    storageLoad: { requests: 1, sectors: 4 },
    workgroupLoad: { requests: 1, wavefronts: 4 },
  });
  expect(model.name).toBe('wave64, changed');
  await expect(traced('', { model: { warp: 33 } })).rejects.toThrow('a power of 2');
});

test.for([
  ['x = src[i];', []],
  ['x = src[i * 32];', ['32 sectors a request, 4 would do']],
  ['x = points[i].a;', ['16 sectors a request, 4 would do']],
  ['x = points[i].a + points[i].b + points[i].c + points[i].d;', []],
  ['x = src[i + 7] + src[i + 8] + src[i + 9];', []],
  ['x = near[i].a;', ['4-way bank conflict']],
  ['let p = near[i];', []],
])('advice on %s', async ([body, summaries]) => {
  expect((await traced(body)).sites.flatMap(({ advice }) => advice?.summary ?? [])).toEqual(summaries);
});

test.for([
  ['x = square[id.x][id.y];', 'x = words[id.x * 33 + id.y];', 128, 132],
  ['x = words[id.x * 32 + id.y];', 'x = words[id.x * 33 + id.y];', 128, 132],
  ['x = src[id.y * 99 + id.x];', 'x = src[id.y * 104 + id.x];', 396, 416],
])('the count proposed for %s is that of the kernel so changed', async ([before, after, from, pitch]) => {
  const [[site], [changed]] = await Promise.all(
    [before, after].map(async (body) => (await traced(body, { size: '32, 8' })).sites),
  );
  expect(site.advice.proposal).toEqual({ from, pitch, cost: changed.sectors ?? changed.wavefronts });
  expect(changed.advice).toBeUndefined();
});

test('a large dispatch is sampled and says so, but a rare access stays exact', async () => {
  const body = 'for (var k = 0u; k < 40; k++) { x += src[i * 2]; } if (id.x == 131071) { x = src[1]; }';
  const { sampled, sites } = await traced(body, { workgroups: 2048 });
  expect(sampled).toBe(true);
  expect(sites).toMatchObject([
    { sampled: true, accesses: 40 * 131072, requests: 40 * 4096, sectors: 8 * 40 * 4096, laneStride: 8 },
    { sampled: false, requests: 1, sectors: 1 },
  ]);
});

test('each cell knows the sites and the invocations that touched it', async () => {
  const result = await traced('x = src[i / 8 * 16] + src[16];', { src: 'shape: [8, 10], pitch: 64' });
  expect(result.variables).toMatchObject([{ name: 'src', grid: { rows: 8, columns: 16, pitch: 64 } }]);
  expect(result.variables[0].reads.slice(15, 18)).toEqual([0, 72, 0]);
  const touches = touchesOf(result, 'src', 16).map(({ count, first, last }) => [
    count,
    first.global[0],
    last.global[0],
  ]);
  expect(touches).toEqual([
    [8, 8, 15],
    [64, 0, 63],
  ]);
});

test("a Kernel's launch is traced on the calls of its accessors, and changes nothing", async () => {
  const source = `@compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = image_load(0, id.x);
  let column = image_load(id.x, 0);
  out_store(id.x / 2, row + column + f32(id.x) + out_load(id.x + 1));
}`;
  using image = new gm.DeviceMemory(device, gm.f32, [32, 32], { pitch: 256 });
  using out = new gm.DeviceMemory(device, gm.f32, [32]);
  const { sites, findings } = await trace(new gm.Kernel(device, source), { threads: 32 }, { image, out });
  const text = ({ start, end }) => source.slice(start, end);
  expect(sites.filter(({ variable }) => variable === 'image').map((site) => [text(site), site.sectors])).toEqual([
    ['image_load(0, id.x)', 4],
    ['image_load(id.x, 0)', 32],
  ]);
  const overruns = findings.filter(({ kind }) => kind === 'out-of-bounds');
  expect(overruns.map(text)).toEqual(['out_load(id.x + 1)']);
  expect(overruns).toMatchObject([{ variable: 'out', count: 1, message: expect.stringContaining('32') }]);
  expect(findings.some(({ kind, variable }) => kind === 'race' && variable === 'out')).toBe(true);
  expect(await out.toArray()).toEqual(Array(32).fill(0));
});
