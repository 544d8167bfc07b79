import { formatBandwidth, formatDuration, formatPercent } from '../layout/units.ts';
import { type Curve, CURVES, curveVerdict, type SuiteReport, suiteVerdict } from '../protocol/suite.ts';
import { describeAdapter } from '../protocol/summary.ts';
import { withEngine } from './engine.ts';
import { table } from '../layout/table.ts';
import { EXIT, type OutputFlags, print } from './output.ts';

export interface SuiteFlags extends OutputFlags {
  readonly quick?: boolean;
  readonly timeout: string;
}

const BAR_WIDTH = 24;

const bar = (share: number): string => '█'.repeat(Math.round(Math.min(share, 1) * BAR_WIDTH)) || '▏';

export async function suite(options: SuiteFlags): Promise<void> {
  const { quick, timeout } = options;
  const report = await withEngine(timeout, (run) => run((client, control) => client.run('suite', { quick }, control)));
  print(options, report, describeSuite);
  if (report.results.some(({ verified }) => !verified)) process.exitCode = EXIT.found;
}

function describeSuite(report: SuiteReport): string {
  const rows = report.results.map(({ name, medianMs, gbPerSecond, verified }) => {
    const share = gbPerSecond / report.peakGbPerSecond;
    return [
      name,
      verified ? 'right' : 'WRONG',
      formatDuration(medianMs),
      formatBandwidth(gbPerSecond),
      formatPercent(share),
      bar(share),
    ];
  });
  const results = table([['', 'output', 'time', 'throughput', 'ceiling'], ...rows], '  ');
  return [
    describeAdapter(report.adapter),
    `${suiteVerdict(report)}\n${results}`,
    ...report.curves.map(describeCurve),
  ].join('\n\n');
}

function describeCurve(curve: Curve): string {
  const { title, method, label } = CURVES[curve.name];
  const best = Math.max(...curve.points.map(({ gbPerSecond }) => gbPerSecond));
  const rows = curve.points.map(({ x, gbPerSecond }) => [
    label(x),
    formatBandwidth(gbPerSecond),
    bar(gbPerSecond / best),
  ]);
  return `${title}: ${curveVerdict(curve)}\n${method}\n${table(rows, '  ')}`;
}
