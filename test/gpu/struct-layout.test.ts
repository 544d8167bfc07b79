import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copy, deviceMalloc, u8 } from '../../src/index.ts';
import { compileModule } from '../../src/kernel/compile.ts';
import { writeValue } from '../../src/layout/values.ts';
import { checkLayouts } from '../../src/structs/rules.ts';
import { testDevice } from '../support/device.ts';
import { spell, structs, survey } from '../support/wgsl-types.ts';

const device = await testDevice();
const f16 = device.features.has('shader-f16');

async function bytesWrittenBy(code, size) {
  const module = await compileModule(device, code);
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  using memory = deviceMalloc(device, u8, size);
  const bytes = new Uint8Array(size);
  await copy(memory, bytes);
  const { buffer, offset } = memory.get();
  const entries = [{ binding: 0, resource: { buffer, offset, size } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await copy(bytes, memory);
  return bytes;
}

test('random nested types lie where the device writes them', async () => {
  const property = fc.asyncProperty(structs({ f16 }), async (root) => {
    const { wgsl, value, leaves } = spell(root, 'S');
    // The second element shows the first one's size.
    const stores = [0, 1].flatMap((i) =>
      leaves.map(({ path, number, isAtomic }) =>
        isAtomic ? `atomicStore(&out[${i}]${path}, ${number});` : `out[${i}]${path} = ${number};`,
      ),
    );
    const code = `${f16 ? 'enable f16;' : ''} ${wgsl}
      @group(0) @binding(0) var<storage, read_write> out: array<S, 2>;
      @compute @workgroup_size(1) fn main() { ${stores.join('\n')} }`;
    const { type } = survey(code).declarations.at(-1);
    const expected = new Uint8Array(type.size);
    writeValue(type, new DataView(expected.buffer), 0, [value, value]);
    expect(await bytesWrittenBy(code, type.size)).toEqual(expected);
  });
  await fc.assert(property, { numRuns: 100 });
});

test('workgroup memory is over the limit exactly where the device refuses it', async () => {
  const limit = device.limits.maxComputeWorkgroupStorageSize;
  for (const spare of [0, 4]) {
    const code = `
      var<workgroup> flag: bool; var<workgroup> unused: array<u32, 64>; var<workgroup> tile: array<f32, N>;
      override N = ${(limit - 16 + spare) / 4};
      @compute @workgroup_size(1) fn main() { flag = true; tile[0] = 1; }`;
    const compute = { module: await compileModule(device, code) };
    const refused = await device.createComputePipelineAsync({ layout: 'auto', compute }).then(
      () => false,
      () => true,
    );
    expect([refused, checkLayouts(survey(code), limit).length]).toEqual(spare ? [true, 1] : [false, 0]);
  }
});

test.each([
  ['uniform', 'a: atomic<u32>'],
  ['uniform', 'a: array<vec4f>'],
  ['uniform', 'a: vec2<bool>'],
  ['storage', 'a: bool'],
  ['storage', 'a: f32, @align(4) b: vec4f'],
])('what we call an error in %s, { %s }, the compiler refuses', async (space, members) => {
  const code = `struct S { ${members} } @group(0) @binding(0) var<${space}> v: S;`;
  expect(checkLayouts(survey(code))).toMatchObject([{ severity: 'error' }]);
  await expect(compileModule(device, code)).rejects.toThrow();
});
