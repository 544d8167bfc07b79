import { formatBytes, formatDuration, formatPercent } from '../layout/units.ts';
import type { AdapterReport, BenchResult } from '../protocol/results.ts';
import { describeAdapter, verdict } from '../protocol/summary.ts';
import { runJob } from './engine.ts';
import { describeProblem, readText } from './files.ts';
import { type OutputFlags, print, table } from './output.ts';

export interface BenchFlags extends OutputFlags {
  readonly entry?: string;
  readonly config?: string;
  readonly quick?: boolean;
  readonly timeout: string;
}

export async function bench(path: string, options: BenchFlags): Promise<void> {
  const shader = await readText(path);
  const config = options.config === undefined ? undefined : await readText(options.config);
  const job = { source: shader.text, config: config?.text, entry: options.entry, quick: options.quick };
  const report = await runJob(
    options.timeout,
    (problem) => describeProblem(problem.inConfig ? config! : shader, problem),
    (client, jobOptions) => client.bench(job, jobOptions),
  );
  print(options, report, ({ adapter, results }) =>
    [describeAdapter(adapter), ...results.map((result) => describeResult(result, adapter))].join('\n\n'),
  );
}

function describeResult(result: BenchResult, adapter: AdapterReport): string {
  const { medianMs, warmMs, noise, samples, stopped, bytes, bytesFrom, workgroups, workgroupSize } = result;
  const rows = [
    ['time', `${formatDuration(medianMs)} cold, ${formatDuration(warmMs)} warm`],
    ['noise', `${formatPercent(noise)} over ${samples} samples (${result.timer}; stopped: ${stopped})`],
    ['bytes', `${formatBytes(bytes)}, ${bytesFrom}`],
    ['dispatch', `[${workgroups.join(', ')}] workgroups of [${workgroupSize.join(', ')}]`],
    ...result.assumed.map((guess, i) => [i === 0 ? 'assumed' : '', guess]),
  ];
  return `${verdict(result, adapter)}\n${table(rows, '  ')}`;
}
