import { stage } from '../kernel/bench/rig.ts';
import { SourceError } from '../layout/errors.ts';
import type { AccessModel, TraceResult } from '../protocol/trace.ts';
import { check } from './checks/check.ts';
import { findingsOf } from './checks/findings.ts';
import type { Suspect } from './checks/guesses.ts';
import { countRequests, totalsOf } from './counters/counters.ts';
import { chooseModel } from './counters/model.ts';
import type { TraceRig } from './session.ts';
import type { Target } from './target.ts';

/** Invocations are numbered in a u32. */
const MAX_INVOCATIONS = 2 ** 32 - 1;

/** Runs a launch twice, on copies of what it writes: once to check every access, and once to record requests. */
export async function traceTarget(
  rig: TraceRig,
  target: Target,
  choice?: Partial<AccessModel>,
  suspect?: Suspect,
): Promise<TraceResult> {
  const model = chooseModel(choice);
  const { launch, workgroups, workgroupSize, accesses } = target;
  if (target.invocations > MAX_INVOCATIONS) {
    throw SourceError.at(launch.entry.span, 'a trace is limited to 2^32 invocations. Give it a smaller job.');
  }
  const { faults, census, untraced } = await check(stage(rig, 0, 0.7), target);
  const counted = await countRequests(stage(rig, 0.7, 1), target, model, census);
  return {
    entry: launch.entry.name,
    model,
    totals: totalsOf(counted.sites),
    sampled: counted.sites.some(({ sampled }) => sampled),
    assumed: [],
    untraced: [...accesses.references.untraced, ...untraced, ...counted.untraced],
    sites: counted.sites,
    findings: findingsOf(target, faults, suspect),
    variables: census.variables,
    workgroups,
    workgroupSize,
  };
}
