import { Arena } from '../../src/device/arena.ts';
import { bindGroupsOf, encodePass } from '../../src/device/dispatch.ts';
import { submit, submitAndRead } from '../../src/device/submit.ts';
import { Inputs } from '../../src/kernel/bench/inputs.ts';
import { PROFILES } from '../../src/kernel/bench/rig.ts';
import { compileModule, compilePipeline } from '../../src/kernel/compile.ts';
import { roundUp } from '../../src/layout/arithmetic.ts';
import { chooseKernels } from '../../src/plan/kernels.ts';
import { planRun } from '../../src/plan/plan.ts';
import { launchOf } from '../../src/trace/launch.ts';
import { traceInputs, tracePlan } from '../../src/trace/planned.ts';
import { Scratch } from '../../src/trace/scratch.ts';
import { Session } from '../../src/trace/session.ts';
import { Target } from '../../src/trace/target.ts';

export const rigOn = (device) => ({ device, profile: PROFILES.software, checkpoint() {} });

export const planOf = (source, entry = undefined) => planRun(chooseKernels({ source, entry })[0], 10);

export async function traceSource(device, source, model = undefined) {
  return tracePlan(rigOn(device), planOf(source), { model, triesRagged: true });
}

/** The words of each buffer and texture that a kernel writes, by name. */
async function outputsOf(device, { copies }, names) {
  const outputs = {};
  for (const name of names) {
    const { texture, buffer, offset = 0, size = buffer?.size } = copies.get(name);
    const { width, height: rowsPerImage, depthOrArrayLayers: depth } = texture ?? {};
    // No texel has more than 16 bytes.
    const bytesPerRow = roundUp(width * 16, 256);
    const copy = (encoder, staging) =>
      texture
        ? encoder.copyTextureToBuffer({ texture }, { buffer: staging, bytesPerRow, rowsPerImage }, [
            width,
            rowsPerImage,
            depth,
          ])
        : encoder.copyBufferToBuffer(buffer, offset, staging, 0, size);
    outputs[name] = new Uint32Array(await submitAndRead(device, size ?? bytesPerRow * rowsPerImage * depth, copy));
  }
  return outputs;
}

/** A trace, with the outputs of the kernel as written and those of each instrumented run that the trace made. */
export async function traceBesidePlain(device, plan) {
  using inputs = await Inputs.create(device, plan);
  const names = plan.buffers.filter(({ report }) => report.usage === 'read_write').map(({ report }) => report.name);
  names.push(...plan.textures.filter(({ writes }) => writes).map(({ name }) => name));
  const traced = [];
  const { run } = Session.prototype;
  Session.prototype.run = async function (pass) {
    await run.call(this, pass);
    traced.push(await outputsOf(device, this.scratch, names));
  };
  const result = await traceInputs(rigOn(device), inputs).finally(() => (Session.prototype.run = run));

  using arena = new Arena(device);
  const { entry } = plan.kernel;
  const pipeline = await compilePipeline(
    device,
    await compileModule(device, entry.shader.source),
    entry,
    plan.overrides,
  );
  const scratch = new Scratch(arena, new Target(launchOf(inputs)), 4);
  const bindGroups = bindGroupsOf(device, pipeline, scratch.entries());
  await submit(device, (encoder) => {
    scratch.restore(encoder);
    encodePass(encoder, [{ pipeline, bindGroups, workgroups: plan.workgroups, immediates: inputs.immediates }]);
  });
  return { result, traced, plain: await outputsOf(device, scratch, names) };
}
