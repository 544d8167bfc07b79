import type { RunJob } from '../../protocol/bench.ts';
import { compareRuns } from '../../protocol/comparison.ts';
import type { Services } from '../feature.ts';
import { settings } from '../settings.ts';

/** After an edit, counts the accesses of both versions of a kernel. The verdict on their times does not wait for it. */
export async function compareCounters({ jobs, results, runtimes }: Services, id: string): Promise<void> {
  const recorded = results.find(id);
  const { run, replay, before } = recorded ?? {};
  if (!run?.before || !replay || !before || compareRuns(run.before, run).obstacles.length > 0) return;
  const codeOf = ({ source, shaders, point }: RunJob): string => JSON.stringify([source, shaders, point]);
  if (codeOf(replay) === codeOf(before)) return;

  const options = { signal: jobs.untilNextJob, timeoutMs: settings.timeoutMs, background: true };
  const engine = await runtimes.running();
  const [then, now] = await Promise.all(
    [before, replay].map(async (job) => engine?.run('counters', { ...job, name: run.result.name }, options)),
  );
  if (then?.status !== 'done' || now?.status !== 'done' || results.find(id) !== recorded) return;
  results.addRun({ ...run, counters: [then.value, now.value] }, recorded!);
}
