import { benchJobs } from '../../src/engine/bench.ts';
import { Engine } from '../../src/engine/engine.ts';
import { submitAndRead } from '../../src/device/submit.ts';
import { Outputs } from '../../src/tuning/outputs.ts';
import { Runs } from '../../src/tuning/runs.ts';

export const withBlock = (yaml: string, code: string) => `/* gpumem\n${yaml}\n*/\n${code}`;

/** A kernel from `src` to `dst`, with `i` for its id. */
export const mapping = (body: string, { name = 'main', type = 'f32', size = '64', declare = true } = {}) => `
${declare ? `@group(0) @binding(0) var<storage, read> src: array<${type}>;\n@group(0) @binding(1) var<storage, read_write> dst: array<${type}>;` : ''}
@compute @workgroup_size(${size})
fn ${name}(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;

/** The engine's benchmark on a device, quickly. */
export async function benchOn(device: GPUDevice) {
  const engine = await Engine.on(device, 'dawn');
  const report = (source: string, job = {}, checkpoint = () => {}) =>
    benchJobs.bench({ source, quick: true, ...job }, engine, checkpoint);
  return {
    engine,
    report,
    bench: async (source: string, job = {}) => (await report(source, job)).results[0],
    /** What one of a job's runs leaves in a buffer. */
    async output(source: string, name: string, buffer: string, job = {}) {
      using runs = await Runs.open(device, { source, ...job });
      using outputs = await Outputs.of(device, await runs.named(engine.rig(undefined, true), name));
      const from = outputs.all.get(buffer).buffer;
      return await submitAndRead(device, from.size, (encoder, to) =>
        encoder.copyBufferToBuffer(from, 0, to, 0, from.size),
      );
    },
  };
}
