import { basename } from 'node:path';
import { withVersion } from '../formats/results.ts';
import { table } from '../layout/table.ts';
import { formatBandwidth, formatBytes, formatDuration, formatPercent } from '../layout/units.ts';
import { type BenchJob, replayOf } from '../protocol/bench.ts';
import { compareRuns, describeChange } from '../protocol/comparison.ts';
import type { AdapterReport, BenchReport, BenchResult, Sweep } from '../protocol/results.ts';
import { resultsAsCsv } from '../protocol/results-csv.ts';
import { describeAdapter, describeCheck, describeOverruns, hasWrongOutput, verdict } from '../protocol/summary.ts';
import { jobOf } from '../source/job.ts';
import type { OpenShader } from '../source/open.ts';
import { parseThreshold } from './compare.ts';
import { type Run, withEngine } from './engine.ts';
import { describeProblems, readRunnable, type ShaderFlags } from './files.ts';
import { EXIT, type OutputFlags, print, printable } from './output.ts';

export interface BenchFlags extends OutputFlags, ShaderFlags {
  readonly entry?: string;
  readonly quick?: boolean;
  readonly csv?: boolean;
  readonly baseline?: string;
  readonly threshold: string;
  readonly timeout: string;
}

interface Result extends BenchResult {
  readonly file: string;
  readonly shader?: string;
  readonly baseline?: ReturnType<typeof compareRuns> & { readonly medianMs: number };
}

export async function bench(path: string, flags: BenchFlags): Promise<void> {
  const threshold = parseThreshold(flags.threshold);
  const prepare = (file: string): [OpenShader, BenchJob][] =>
    readRunnable(file, flags).map((shader) => [shader, { ...jobOf(shader), entry: flags.entry, quick: flags.quick }]);
  const [shaders, baselines] = [prepare(path), flags.baseline === undefined ? [] : prepare(flags.baseline)];

  const reports = await withEngine(flags.timeout, async (run) => {
    const all = [];
    for (const [shader, job] of shaders) {
      const baseline = baselines.find(([{ name }]) => name === shader.name);
      const { report, before } = await benchShader(run, shader, job, baseline);
      const results = report.results.map((result): Result => {
        const earlier = before?.results.find(({ name }) => name === result.name);
        const comparison = earlier && compareRuns({ ...before!, result: earlier }, { ...report, result }, threshold);
        const origin = { file: basename(path), shader: shader.name || undefined };
        return { ...origin, ...result, baseline: comparison && { ...comparison, medianMs: earlier.medianMs } };
      });
      const failures = report.failures.map(({ entry, message, problems }) => ({
        entry,
        message: describeProblems(shader.explain(problems)) || message,
      }));
      all.push({ adapter: report.adapter, results, failures });
    }
    return all;
  });

  const { adapter } = reports[0]!;
  const [results, failures] = [reports.flatMap(({ results }) => results), reports.flatMap(({ failures }) => failures)];
  if (flags.csv) process.stdout.write(resultsAsCsv(results.map((result) => ({ file: result.file, adapter, result }))));
  else print(flags, withVersion({ adapter, results, failures }), () => describeAll(results, adapter));
  for (const { message } of failures) console.error(`gpumem: ${printable(message)}`);

  const isSlower = ({ baseline }: Result): boolean => baseline?.verdict === 'slower' && baseline.obstacles.length === 0;
  const isFaulty = (result: Result): boolean =>
    isSlower(result) || hasWrongOutput(result) || result.sweep?.best === null;
  process.exitCode = failures.length > 0 ? EXIT.couldNotRun : results.some(isFaulty) ? EXIT.found : EXIT.done;
}

/** A baseline runs first, and the shader then gets the inputs that were guessed for it. */
async function benchShader(
  run: Run,
  shader: OpenShader,
  job: BenchJob,
  baseline?: [OpenShader, BenchJob],
): Promise<{ report: BenchReport; before?: BenchReport }> {
  const measure = (of: OpenShader, what: BenchJob): Promise<BenchReport> =>
    run((client, control) => client.run('bench', what, control), of);
  if (!baseline) return { report: await measure(shader, job) };
  const before = await measure(...baseline);
  const earlier = before.results.map((result) => {
    const { name, inputs, outputs } = result;
    return [name, { label: 'the baseline', job: replayOf(baseline[1], result), inputs, outputs }] as const;
  });
  return { before, report: await measure(shader, { ...job, earlier: Object.fromEntries(earlier) }) };
}

function describeAll(results: readonly Result[], adapter: AdapterReport): string {
  const passes = results.filter(({ pass }) => pass !== undefined);
  const totalMs = passes.reduce((all, { medianMs }) => all + medianMs, 0);
  const shares = passes.map(({ name, medianMs }) => [
    name,
    formatDuration(medianMs),
    formatPercent(medianMs / totalMs),
  ]);
  return [
    describeAdapter(adapter),
    ...results.map((result) => describeResult(result, adapter)),
    ...(passes.length > 1 ? [`The passes take ${formatDuration(totalMs)} in all.\n${table(shares, '  ')}`] : []),
  ].join('\n\n');
}

function describeResult(result: Result, adapter: AdapterReport): string {
  const { medianMs, warmMs, noise, samples, stopped, bytes, bytesFrom, workgroups, workgroupSize, baseline } = result;
  const rows = [
    ['time', `${formatDuration(medianMs)} cold, ${formatDuration(warmMs)} warm`],
    ['noise', `${formatPercent(noise)} over ${samples} samples (${result.timer}; stopped: ${stopped})`],
    ['bytes', `${formatBytes(bytes)}, ${bytesFrom}`],
    ['dispatch', `[${workgroups!.join(', ')}] workgroups of [${workgroupSize!.join(', ')}]`],
    ...result.assumed.map((guess, i) => [i === 0 ? 'assumed' : '', guess]),
  ];
  const change = baseline?.obstacles.length
    ? `not comparable, since ${baseline.obstacles.join(', and ')}`
    : baseline && describeChange(baseline);
  return [
    result.sweep && describeSweep(result.sweep),
    (result.shader ? `In shader ${result.shader}, ` : '') + verdict(result, adapter),
    baseline && `Against the baseline's ${formatDuration(baseline.medianMs)}: ${change}.`,
    ...result.checks.map(describeCheck),
    describeOverruns(result),
    table(rows, '  '),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeSweep({ axes, points, best }: Sweep): string {
  const rows = points.map(({ point, ...outcome }, i) => {
    const values = axes.map(({ name }) => [point[name]].flat().join('×'));
    if ('refusal' in outcome) return [...values, '', '', `refused: ${outcome.refusal.split('\n')[0]}`];
    const { medianMs, gbPerSecond, check } = outcome;
    const note = i === best ? 'best' : check && check.verdict !== 'same' ? describeCheck(check) : '';
    return [...values, formatDuration(medianMs), gbPerSecond === null ? 'idle' : formatBandwidth(gbPerSecond), note];
  });
  const none = best === null ? '\nNo point gives the right output.' : '';
  return `${table([[...axes.map(({ name }) => name), 'time', 'speed'], ...rows], '  ')}${none}\n`;
}
