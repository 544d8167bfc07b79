import { encodePass } from '../device/dispatch.ts';
import { submit } from '../device/submit.ts';
import { misfitOf } from '../kernel/bench/fit.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import { compileGuard, probe } from '../kernel/bench/probe.ts';
import type { Rig } from '../kernel/bench/rig.ts';
import { FIRST_SCALE } from '../kernel/bench/size.ts';
import { compileModule, compilePipeline } from '../kernel/compile.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Kernel } from '../plan/kernels.ts';
import { planRun, type RunPlan } from '../plan/plan.ts';
import type { Guess } from '../protocol/results.ts';
import { type AllocationReport, type BlockId, type Recording, wholeOf } from '../protocol/snapshots.ts';
import { blocksOf } from './blocks.ts';

/** No device runs more than 2^36 invocations. */
const MAX_SCALE = 36;

/** The plan that a benchmark settled on, found by its guesses. With none, the smallest. */
export function planWith(kernel: Kernel, guesses?: readonly Guess[]): RunPlan {
  for (let scale = FIRST_SCALE; scale <= MAX_SCALE; scale += 2) {
    const plan = planRun(kernel, scale);
    if (!guesses || JSON.stringify(plan.guesses) === JSON.stringify(guesses)) return plan;
  }
  throw new GpuMemoryError('The kernel has changed since that run. Benchmark it again.');
}

/** A kernel's buffers before and after one dispatch. One that the kernel never writes has one block for both. */
export async function recordDispatch(rig: Rig, source: string, plan: RunPlan): Promise<Recording> {
  const { device } = rig;
  const { entry } = plan.kernel;
  const misfit = misfitOf(device, plan);
  if (misfit) throw misfit;
  const pipeline = await compilePipeline(device, await compileModule(device, source), entry, plan.overrides);
  {
    // On inputs of its own: a trial leaves its writes behind.
    using trial = await Inputs.create(device, plan);
    await probe(rig, await compileGuard(device, entry, plan.overrides), trial);
  }

  rig.checkpoint(`Copying the buffers of ${entry.name}`, 0.5);
  using inputs = await Inputs.create(device, plan);
  const blocks = blocksOf(device);
  async function keep(earlier: Record<number, BlockId> = {}): Promise<Record<number, BlockId>> {
    const kept = { ...earlier };
    for (const [id, { report, writes }] of plan.buffers.entries()) {
      if (kept[id] && !writes) continue;
      await blocks.write((kept[id] = blocks.create(report.name, report.bytes)), 0, inputs.bound.get(report.name)!);
    }
    return kept;
  }
  const before = await keep();
  await submit(device, (encoder) => encodePass(encoder, [inputs.dispatch(pipeline)]));
  const after = await keep(before);

  const allocations = plan.buffers.map(({ report: { name, bytes, layout, offset } }, id): AllocationReport => ({
    id,
    name,
    space: 'device',
    bytes,
    layout,
    offset,
  }));
  const values = allocations.map(wholeOf);
  return {
    allocations,
    snapshots: [
      { label: 'Before', values, blocks: before },
      { label: 'After', values, blocks: after },
    ],
  };
}
