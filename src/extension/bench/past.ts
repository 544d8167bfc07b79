// What a kernel's history says about its latest run.
import type { Past, PastRun } from '../../host/history.ts';
import { compareRuns } from '../../protocol/comparison.ts';
import type { KernelRun } from '../../protocol/panel.ts';

/** What `run`, or the next run, is held against: the baseline, or else the run before. */
export function earlierRunOf({ runs, baseline }: Past, run?: PastRun): PastRun | undefined {
  if (baseline) return baseline.time === run?.time ? undefined : baseline;
  return runs.findLast((other) => other !== run);
}

export const labelOf = ({ baseline }: Past, run: PastRun): string =>
  run === baseline ? 'the baseline' : 'the last run';

export function presentRun(past: Past, run: PastRun): Omit<KernelRun, 'file'> {
  const { id, adapter, result, job, time } = run;
  const earlier = earlierRunOf(past, run);
  const alike = past.runs.filter((other) => compareRuns(other, run).obstacles.length === 0);
  return {
    id,
    adapter,
    result,
    origin: 'shader',
    edits: job.settings?.[result.name],
    isPinned: past.baseline?.time === time,
    history: alike.map((other) => ({ time: other.time, medianMs: other.result.medianMs })),
    before: earlier && {
      label: labelOf(past, earlier),
      time: earlier.time,
      isBaseline: earlier === past.baseline,
      adapter: earlier.adapter,
      result: { medianMs: earlier.result.medianMs, noise: earlier.result.noise, inputs: earlier.result.inputs },
    },
  };
}
