import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureBytes } from '../../src/trace/bytes.ts';
import { testDevice } from '../support/device.ts';
import { randomKernels } from '../support/random-kernel.ts';
import { planOf, rigOn, traceBesidePlain, traceSource } from '../support/traces.ts';

// WebGPU's defaults: 8 storage buffers, 16 KiB of workgroup memory, and bindings of 128 MiB.
const device = await testDevice({ defaultLimits: true });

async function expectSameOutputs(source) {
  const { result, traced, plain } = await traceBesidePlain(device, planOf(source));
  expect(traced.length).toBeGreaterThan(1);
  for (const outputs of traced) expect(outputs).toEqual(plain);
  expect(result.untraced).toEqual([]);
  return result;
}

test('random kernels give the same output traced and untraced, and no findings', async () => {
  const property = fc.asyncProperty(randomKernels, async (source) => {
    expect((await expectSameOutputs(source)).findings).toEqual([]);
  });
  await fc.assert(property, { numRuns: 6, endOnFailure: true });
});

test.for([
  ['an array', 'array<u32>', 'out'],
  ['a struct that ends in an array', 'Tail', 'out.items'],
])('a kernel may use every storage slot and all workgroup memory, writing %s', async ([, type, items]) => {
  const inputs = [1, 2, 3, 4, 5, 6, 7];
  const result = await expectSameOutputs(`/* gpumem
workgroups: [2]
buffers: { out: { length: 128 }, ${inputs.map((i) => `in${i}: { length: 128, fill: ${i} }`)} }
*/
struct Tail { head: vec3u, items: array<u32> }
@group(0) @binding(0) var<storage, read_write> out: ${type};
${inputs.map((i) => `@group(0) @binding(${i}) var<storage, read> in${i}: array<u32>;`).join('\n')}
var<workgroup> tile: array<mat4x4f, 256>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  tile[lane * 4][0].x = f32(${inputs.map((i) => `in${i}[id.x]`).join(' + ')} + lane);
  for (var i = 0u; i < in1[0]; i++) { workgroupBarrier(); }
  ${items}[id.x] = u32(tile[(63 - lane) * 4][0].x) + arrayLength(&${items}) + min(in2[id.x + 1], 0);
}`);
  expect(result.totals.workgroupStore).toEqual({ requests: 4, wavefronts: 128 });
  expect(result.findings).toMatchObject([{ kind: 'out-of-bounds', variable: 'in2', index: 128 }]);
});

test('a shader may hide the names that generated code uses', async () => {
  const result = await expectSameOutputs(`/* gpumem
workgroups: [2]
overrides: { min: 5 }
buffers: { all: { length: 16 } }
*/
struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32 }
override min: u32 = 1;
@group(0) @binding(0) var<storage, read_write> all: array<u32>;
fn select(gpumem_lane: u32) -> u32 { let u32 = gpumem_lane; return u32 + min; }
@compute @workgroup_size(8) fn max(ids: Ids) { all[ids.group.x * 8 + ids.lane] = select(ids.grid.x); }`);
  expect(result.entry).toBe('max');
});

test('textures are read and written as they were', async () => {
  const { variables } = await expectSameOutputs(`/* gpumem
threads: [8, 8]
buffers: { photo: { shape: [8, 8] }, out: { shape: [8, 8] } }
*/
@group(0) @binding(0) var photo: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var out: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
  let between = textureSampleLevel(photo, smoothly, vec2f(id.xy) / 8, 0);
  textureStore(out, id.yx, min(between, textureLoad(photo, id.xy, 0)));
}`);
  expect(variables.find(({ name }) => name === 'out').writes).toEqual(Array(64).fill(1));
});

test('an endless loop is ended and named', async () => {
  const source = `/* gpumem
workgroups: [1]
loopBudget: 100
buffers: { a: { length: 1, fill: 0 } }
*/
@group(0) @binding(0) var<storage, read_write> a: array<u32>;
@compute @workgroup_size(1) fn main() { while (a[0] == 0) {} }`;
  await expect(traceSource(device, source)).rejects.toMatchObject({ problems: [{ start: source.indexOf('while') }] });
});

test('what cannot be followed is named', async () => {
  const { untraced } = await traceSource(
    device,
    `@group(0) @binding(0) var sky: texture_cube<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var<storage, read_write> out: vec4f;
@compute @workgroup_size(1) fn main() { out = textureSampleLevel(sky, smoothly, vec3f(1), 0); }`,
  );
  expect(untraced).toMatchObject([{ message: expect.stringContaining('textureSampleLevel') }]);
});

test.for([
  ['every byte once', 'dst[i] = src[i];', 2 * 1024, 2 * 1024],
  ['a byte that is read twice once', 'dst[i] = src[i / 2] + src[i / 2];', 512 + 1024, 3 * 1024],
  ['an update both ways', 'dst[i].x += 1; _ = src[0];', 2 * 256, 2 * 256],
  ['nothing out of bounds', 'dst[i + 32] = src[0];', 16 + 512, 1024 + 512],
])('bytes count %s', async ([, body, bytes, requestedBytes]) => {
  const plan = planOf(`/* gpumem
workgroups: [1]
buffers: { src: { length: 64 }, dst: { length: 64 } }
*/
@group(0) @binding(0) var<storage, read> src: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> dst: array<vec4f>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`);
  expect(await measureBytes(rigOn(device), plan)).toMatchObject({ bytes, requestedBytes });
});
