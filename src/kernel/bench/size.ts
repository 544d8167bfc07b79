import { product, sum } from '../../layout/arithmetic.ts';
import { planRun, type RunPlan } from '../../plan/plan.ts';
import { misfitOf } from './fit.ts';
import { Inputs } from './inputs.ts';
import { type Guard, probe } from './probe.ts';
import type { Rig } from './rig.ts';

/** A guessed job starts at 2^12 invocations, and grows four times a step, so that a square stays one. */
export const FIRST_SCALE = 12;
const QUICK_SCALE = 16;
const LAST_SCALE = 28;

/** A guessed job grows no further once a dispatch takes this long. */
const LONG_ENOUGH_MS = 20;

export const footprintOf = ({ buffers }: RunPlan): number => sum(buffers.map(({ report }) => report.bytes));

/** Proves a plan safe to run. Where its size is a guess, grows it until it passes the cache or takes long enough. */
export async function settleSize(rig: Rig, guard: Guard, first: RunPlan): Promise<{ plan: RunPlan; ms: number }> {
  const misfit = misfitOf(rig.device, first);
  if (misfit) throw misfit;
  let proven = 1;
  for (let plan = first, scale = FIRST_SCALE; ;) {
    using inputs = await Inputs.create(rig.device, plan);
    const ms = await probe(rig, guard, inputs, proven);
    const large = ms >= LONG_ENOUGH_MS || footprintOf(plan) > rig.profile.cacheBytes;
    if (!plan.scales || large || scale >= (rig.quick ? QUICK_SCALE : LAST_SCALE)) return { plan, ms };

    const next = planRun(plan.kernel, (scale += 2));
    if (misfitOf(rig.device, next)) return { plan, ms };
    proven = product(plan.workgroups);
    plan = next;
  }
}
