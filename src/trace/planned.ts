import type { Inputs } from '../kernel/bench/inputs.ts';
import type { AccessModel, TraceResult } from '../protocol/trace.ts';
import { suspectGuesses } from './checks/guesses.ts';
import { launchOf } from './launch.ts';
import type { TraceRig } from './session.ts';
import { Target } from './target.ts';
import { traceTarget } from './trace.ts';

/** Traces the dispatch that a plan describes, and leaves its inputs as they were. */
export async function traceInputs(rig: TraceRig, inputs: Inputs, model?: Partial<AccessModel>): Promise<TraceResult> {
  const { plan } = inputs;
  const target = new Target(launchOf(inputs));
  return { ...(await traceTarget(rig, target, model, suspectGuesses(target, plan))), assumed: plan.assumed };
}
