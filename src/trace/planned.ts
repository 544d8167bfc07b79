import { misfitOf } from '../kernel/bench/fit.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import { stage } from '../kernel/bench/rig.ts';
import { SourceError } from '../layout/errors.ts';
import { raggedPlan, type RunPlan } from '../plan/plan.ts';
import type { AccessModel, Finding, TraceResult } from '../protocol/trace.ts';
import { checkBounds } from './checks/check.ts';
import { findingsOf } from './checks/findings.ts';
import { suspectGuesses } from './checks/guesses.ts';
import { launchOf } from './launch.ts';
import type { TraceRig } from './session.ts';
import { Target } from './target.ts';
import { traceTarget } from './trace.ts';

export interface PlannedOptions {
  readonly model?: Partial<AccessModel>;
  /** The guesses behind whatever earlier passes left in the plan's buffers. */
  readonly upstream?: readonly string[];
  readonly triesRagged?: boolean;
}

/** Traces the dispatch that a plan describes, and leaves its inputs as they were. */
export async function traceInputs(rig: TraceRig, inputs: Inputs, options: PlannedOptions = {}): Promise<TraceResult> {
  const { plan } = inputs;
  const target = new Target(launchOf(inputs));
  const result = await traceTarget(rig, target, options.model, suspectGuesses(target, plan, options.upstream));
  return { ...result, assumed: plan.assumed };
}

export async function tracePlan(rig: TraceRig, plan: RunPlan, options: PlannedOptions = {}): Promise<TraceResult> {
  using inputs = await Inputs.create(rig.device, plan);
  const result = await traceInputs(stage(rig, 0, 0.9), inputs, options);
  const ragged = options.triesRagged && raggedPlan(plan);
  if (!ragged || misfitOf(rig.device, ragged)) return result;
  try {
    const findings = [...result.findings, ...(await tryRagged(stage(rig, 0.9, 1), ragged, result.findings))];
    return { ...result, findings: findings.sort((a, b) => a.start - b.start) };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const notes = error.problems.map((it) => ({ ...it, message: `a ragged size could not be checked: ${it.message}` }));
    return { ...result, untraced: [...result.untraced, ...notes] };
  }
}

/** Warns of each access that is in bounds only where the job fills its workgroups. */
async function tryRagged(rig: TraceRig, plan: RunPlan, known: readonly Finding[]): Promise<Finding[]> {
  using inputs = await Inputs.create(rig.device, plan);
  const target = new Target(launchOf(inputs));
  const { workgroupSize } = target;
  const threads = plan.kernel.settings.values.threads!;
  const spell = (size: readonly number[]): string =>
    size.slice(0, workgroupSize.findLastIndex((side) => side > 1) + 1).join(' × ');
  // An invocation within the job that overruns shows a bad guess, and not a missing guard.
  const isSpare = ({ invocation }: Finding): boolean => invocation.global.some((at, axis) => at >= threads[axis]!);
  const overruns = (await checkBounds(rig, target)).filter(
    ({ kind, discarded }) => kind === 'out-of-bounds' && !discarded,
  );
  return findingsOf(target, overruns)
    .filter(
      (finding) =>
        isSpare(finding) && !known.some(({ start, kind }) => start === finding.start && kind === finding.kind),
    )
    .map((finding) => ({
      ...finding,
      severity: 'warning',
      message: `This is safe only where the size is a multiple of the workgroup's ${spell(workgroupSize)}. With a guessed ${spell(threads)}: ${finding.message}`,
      guesses: plan.assumed.slice(0, 1),
    }));
}
