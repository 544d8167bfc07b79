import { formatBytes, formatDuration, formatPercent } from '../layout/units.ts';
import type { AdapterReport, BenchResult } from '../protocol/results.ts';
import { describeAdapter, verdict } from '../protocol/summary.ts';
import { withEngine } from './engine.ts';
import { readRunnable, type ShaderFlags } from './files.ts';
import { type OutputFlags, print, table } from './output.ts';

export interface BenchFlags extends OutputFlags, ShaderFlags {
  readonly entry?: string;
  readonly quick?: boolean;
  readonly timeout: string;
}

export async function bench(path: string, options: BenchFlags): Promise<void> {
  const { entry, quick, timeout } = options;
  const shaders = readRunnable(path, options);
  const report = await withEngine(timeout, async (run) => {
    const reports = [];
    for (const shader of shaders) {
      const job = { ...shader.job(), entry, quick };
      const { adapter, results } = await run((client, control) => client.run('bench', job, control), shader);
      reports.push({ adapter, results: results.map((result) => ({ shader: shader.name || undefined, ...result })) });
    }
    return { adapter: reports[0]!.adapter, results: reports.flatMap(({ results }) => results) };
  });
  print(options, report, ({ adapter, results }) => {
    const texts = results.map(
      (result) => (result.shader ? `In shader ${result.shader}, ` : '') + describeResult(result, adapter),
    );
    return [describeAdapter(adapter), ...texts].join('\n\n');
  });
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
