import { parseIntegers } from '../formats/integers.ts';
import { GpuMemoryError, type Span } from '../layout/errors.ts';
import { table } from '../layout/table.ts';
import { formatNumber } from '../layout/units.ts';
import { describeAdapter } from '../protocol/summary.ts';
import { costliest, costOf, describeModel, traceVerdict } from '../protocol/trace-summary.ts';
import type { AccessModel, SiteReport, TraceResult } from '../protocol/trace.ts';
import { type Place, positionOf } from '../source/files.ts';
import { jobOf, passShadersOf } from '../source/job.ts';
import { withEngine } from './engine.ts';
import { describePlace, describeProblems, readRunnable, type ShaderFlags } from './files.ts';
import { EXIT, type OutputFlags, print, printable } from './output.ts';

export interface TraceFlags extends OutputFlags, ShaderFlags {
  readonly entry?: string;
  readonly timeout: string;
  readonly model?: string;
  readonly warp?: string;
  readonly sectorBytes?: string;
  readonly banks?: string;
}

/** From a span in a result to the user's file. */
export type Locate = (span: Span) => Place;

export async function trace(path: string, options: TraceFlags): Promise<void> {
  const { entry, timeout } = options;
  const model = modelOf(options);
  const jobs = readRunnable(path, options).map((shader) => ({ shader, job: { ...jobOf(shader), entry, model } }));
  const reports = await withEngine(timeout, async (run) => {
    const all = [];
    for (const { shader, job } of jobs) {
      const passes = passShadersOf(shader, job);
      all.push({ shader, passes, ...(await run((client, control) => client.run('trace', job, control), shader)) });
    }
    return all;
  });
  const { adapter } = reports[0]!;
  const traces = reports.flatMap(({ shader, passes, results }) =>
    results.map((result) => {
      const locate: Locate = (span) => (passes.get(result.passShader) ?? shader).locate(span);
      return { name: shader.name || undefined, result, locate };
    }),
  );
  const failures = reports.flatMap(({ shader, failures }) =>
    failures.map((it) => ({ entry: it.entry, message: describeProblems(shader.explain(it.problems)) || it.message })),
  );
  const results = traces.map(({ name, result, locate }) => ({ shader: name, ...traceDocument(result, locate) }));
  print(options, { adapter, results, failures }, () => {
    const texts = traces.map(
      ({ name, result, locate }) => (name ? `In shader ${name}, ` : '') + describeTrace(result, locate),
    );
    return [describeAdapter(adapter), ...texts].join('\n\n');
  });
  for (const { message } of failures) console.error(`gpumem: ${printable(message)}`);
  if (failures.length > 0) process.exitCode = EXIT.couldNotRun;
  else if (traces.some(({ result }) => hasErrors(result))) process.exitCode = EXIT.found;
}

export const hasErrors = ({ findings }: TraceResult): boolean => findings.some(({ severity }) => severity === 'error');

function modelOf(flags: TraceFlags): Partial<AccessModel> {
  const number = (text: string | undefined, flag: string): number | undefined => {
    const [value, another] = text === undefined ? [] : parseIntegers(text, flag);
    if (another !== undefined) throw new GpuMemoryError(`${flag} takes one number, not "${text}"`);
    return value;
  };
  return {
    name: flags.model,
    warp: number(flags.warp, '--warp'),
    sectorBytes: number(flags.sectorBytes, '--sector-bytes'),
    banks: number(flags.banks, '--banks'),
  };
}

/** A result with lines for spans, and without what only a picture needs. */
export function traceDocument(result: TraceResult, locate: Locate): object {
  const placed = ({ start, end, ...rest }: Span): object => {
    const place = locate({ start, end });
    return { ...positionOf(place), file: place.file.path, ...rest };
  };
  return {
    ...result,
    untraced: result.untraced.map(placed),
    sites: result.sites.map((site) => ({ ...placed(site), samples: undefined, touches: undefined })),
    findings: result.findings.map((finding) => ({ ...placed(finding), other: finding.other && placed(finding.other) })),
    variables: undefined,
  };
}

export function describeTrace(result: TraceResult, locate: Locate): string {
  const { sites, findings, untraced, assumed, workgroups, workgroupSize } = result;
  const at = (span: Span, message: string): Place & { message: string } => ({ ...locate(span), message });
  const remarks = [
    ...findings.map((finding) => {
      const other = finding.other && finding.other.start !== finding.start;
      const where = other ? ` The other access is at ${describePlace(locate(finding.other))}.` : '';
      return at(finding, `${finding.severity}: ${finding.message}${where} [${finding.kind}]`);
    }),
    ...costliest(result).map((site) => at(site, `${site.advice!.summary}. ${site.advice!.remedy}`)),
    ...untraced.map((problem) => at(problem, `note: ${problem.message}`)),
  ];
  const rows = sites.map((site) => [`${positionOf(locate(site)).line}`, ...cellsOf(site)]);
  const facts = [
    ['dispatch', `[${workgroups.join(', ')}] workgroups of [${workgroupSize.join(', ')}]`],
    ['model', describeModel(result.model)],
    ...(result.sampled ? [['sampled', 'counts with ~ are scaled up from a sample; findings cover every access']] : []),
    ...assumed.map((guess, i) => [i === 0 ? 'assumed' : '', guess]),
  ];
  return [
    traceVerdict(result),
    describeProblems(remarks),
    rows.length > 0
      ? table([['line', 'access', 'space', 'requests', 'cost', 'ideal', 'lane stride'], ...rows], '  ')
      : '',
    table(facts, '  '),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function cellsOf(site: SiteReport): string[] {
  const count = (value: number): string => (site.sampled ? '~' : '') + formatNumber(value);
  const price = costOf(site);
  return [
    `${site.access} ${site.variable}`,
    site.space,
    count(site.requests),
    price ? `${count(price.cost)} ${price.unit}${price.cost === 1 ? '' : 's'}` : '',
    price ? count(price.ideal) : '',
    site.laneStride === null ? '' : `${formatNumber(site.laneStride)} B`,
  ];
}
