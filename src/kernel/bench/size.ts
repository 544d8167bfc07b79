import { product, sum } from '../../layout/arithmetic.ts';
import { SourceError } from '../../layout/errors.ts';
import { holding, type Kernel } from '../../plan/kernels.ts';
import { integerFills, planRun, type RunPlan } from '../../plan/plan.ts';
import type { Compiler } from './compiler.ts';
import { misfitOf } from './fit.ts';
import { Inputs } from './inputs.ts';
import { EndlessLoopError, probe } from './probe.ts';
import type { Rig } from './rig.ts';

/** A guessed job starts at 2^10 invocations, and grows four times a step, so that a square stays one. */
export const FIRST_SCALE = 10;
const QUICK_SCALE = 16;
export const LAST_SCALE = 28;

/** A guessed job grows no further once a dispatch takes this long. */
const LONG_ENOUGH_MS = 20;

export const footprintOf = ({ buffers, textures }: RunPlan): number =>
  sum([...buffers.map(({ report }) => report.bytes), ...textures.map(({ dataBytes }) => dataBytes)]);

/** A plan that is safe to run, and how long it took under the guard. */
export interface Run {
  readonly plan: RunPlan;
  /** The kernel as it was written. */
  readonly pipeline: GPUComputePipeline;
  readonly ms: number;
}

/**
 * Proves a kernel safe to run. Where its size is a guess, grows it until it passes the cache or takes long enough.
 * @param fixedScale the size to take, in place of growing
 * @param preset gives a plan the contents that earlier passes left
 */
export async function settleSize(
  rig: Rig,
  compiler: Compiler,
  kernel: Kernel,
  fixedScale?: number,
  preset = (plan: RunPlan) => plan,
): Promise<Run> {
  rig.checkpoint(`Compiling ${kernel.name}`, 0);
  async function prove(plan: RunPlan, earlier?: RunPlan): Promise<Run> {
    const { pipeline, guard } = await compiler.kernel(plan);
    const misfit = misfitOf(rig.device, plan);
    if (misfit) throw misfit;
    using inputs = await Inputs.create(rig.device, plan);
    return { plan, pipeline, ms: await probe(rig, guard, inputs, earlier && product(earlier.workgroups)) };
  }

  /** Random integers can be a list with a cycle, or a range that ends before it starts. Plainer ones seldom are. */
  async function proveFirst(scale: number): Promise<Run> {
    const plan = preset(planRun(kernel, scale));
    const plainer = [1, 0].map((value) => integerFills(plan, value)).filter((fills) => fills.length > 0);
    let proof = prove(plan);
    for (const fills of plainer) {
      proof = proof.catch((error: unknown) => {
        if (!(error instanceof EndlessLoopError)) throw error;
        return prove(preset(planRun(holding(kernel, fills), scale)));
      });
    }
    return proof;
  }

  let proven = await proveFirst(fixedScale ?? FIRST_SCALE);
  if (fixedScale !== undefined) return proven;
  for (let scale = FIRST_SCALE + 2; scale <= (rig.quick ? QUICK_SCALE : LAST_SCALE); scale += 2) {
    const { plan, ms } = proven;
    // The first dispatch of a pipeline may include compiling it, so its time says nothing.
    const isLong = ms >= LONG_ENOUGH_MS && (scale > FIRST_SCALE + 2 || (await prove(plan, plan)).ms >= LONG_ENOUGH_MS);
    if (!plan.scales || isLong || footprintOf(plan) > rig.profile.cacheBytes) break;
    try {
      proven = await prove(planRun(plan.kernel, scale), plan);
    } catch (error) {
      // A size of our own choosing that passes some limit is no fault of the kernel's.
      if (error instanceof SourceError) break;
      throw error;
    }
  }
  return proven;
}
