import { Arena } from '../device/arena.ts';
import { PROFILES } from '../kernel/bench/rig.ts';
import { compileModule } from '../kernel/compile.ts';
import type { Kernel, KernelArguments } from '../kernel/launch.ts';
import type { Grid } from '../kernel/launch/grid.ts';
import { NO_FAULT } from '../kernel/launch/call.ts';
import type { DescribedLaunch } from '../kernel/launch/describe.ts';
import { FAULT, PARAMS } from '../kernel/launch/source.ts';
import { ArgumentError, SourceError, type Span } from '../layout/errors.ts';
import { formatNumber } from '../layout/units.ts';
import { type AccessModel, type Finding, invocationAt, type SiteReport, type TraceResult } from '../protocol/trace.ts';
import { type Separated, separateAccessors } from './accessors.ts';
import { isIgnored } from './checks/findings.ts';
import { Regions } from './regions.ts';
import { Session, type TraceRig } from './session.ts';
import { Target } from './target.ts';
import { traceTarget } from './trace.ts';

export interface TraceOptions {
  /** One of `ACCESS_MODELS` by name, `nvidia` by default, and any of its numbers to change. */
  readonly model?: Partial<AccessModel>;
  readonly signal?: AbortSignal;
}

/** Traces one launch of a kernel on its real arguments, which it leaves as they were. Spans are in the kernel's source. */
export async function trace(
  kernel: Kernel,
  grid: Grid,
  values: KernelArguments = {},
  { model, signal }: TraceOptions = {},
): Promise<TraceResult> {
  const { device } = kernel;
  const profile = device.adapterInfo.isFallbackAdapter ? PROFILES.software : PROFILES.hardware;
  using launch = await kernel.describe(grid, values);
  return await traceLaunch({ device, profile, checkpoint: () => signal?.throwIfAborted() }, launch, model);
}

export async function traceLaunch(
  rig: TraceRig,
  launch: DescribedLaunch,
  model?: Partial<AccessModel>,
): Promise<TraceResult> {
  if (launch.workgroups.includes(0)) throw new ArgumentError('a grid with no workgroups has nothing to trace');
  const fallback = launch.locate(launch.entry.span)!;
  await compileModule(rig.device, launch.entry.shader.source).catch(
    relocating((span) => launch.locate(span) ?? fallback),
  );
  const separated = separateAccessors(launch);
  const { entry, calls, unlink } = separated;
  using arena = new Arena(rig.device);
  const resources = new Map(launch.resources);
  if (resources.has(FAULT)) resources.set(FAULT, { buffer: arena.buffer((calls.length + 1) * NO_FAULT.byteLength) });

  const holder = ({ start }: Span): Separated['calls'][number] | undefined =>
    calls.find(({ copy }) => copy.start <= start && start < copy.end);
  const origin = (span: Span): Span => holder(span)?.call ?? span;
  const located = (span: Span): Span => launch.locate(unlink(origin(span))) ?? fallback;
  const target = new Target({ ...launch, entry, resources, internal: new Set([PARAMS]), origin });
  const result = await traceTarget(rig, target, model).catch(relocating(located));

  const refused = result.sites.filter(
    ({ variable, access, accesses }) => variable === FAULT && access === 'atomic' && accesses > 0,
  );
  const reports = refused.length > 0 ? await readReports(rig, target) : new Uint32Array();
  const overruns = refused.flatMap((site): Finding[] => {
    const number = calls.findIndex(({ call }) => call.start === site.start);
    if (number < 0 || isIgnored(entry.shader.source, site, 'out-of-bounds')) return [];
    return [describeRefusal(launch, result, site, reports.subarray(number * NO_FAULT.length))];
  });

  const named = (text: string): string =>
    text
      .replace(/gpumem_\d+_/g, '')
      .replace(/gpumem_memory\d+/g, (binding) =>
        launch.arguments.flatMap((it) => (it.binding === binding ? it.name : [])).join(' and '),
      );
  return {
    ...result,
    untraced: result.untraced.map((problem) => ({ ...located(problem), message: named(problem.message) })),
    sites: result.sites
      .filter(({ variable }) => variable !== FAULT)
      .map(({ advice, ...site }) => ({
        ...site,
        ...located(site),
        variable: named(site.variable),
        advice: advice && { ...advice, remedy: named(advice.remedy) },
      })),
    findings: [...result.findings, ...overruns]
      .map((finding) => ({
        ...finding,
        ...located(finding),
        variable: named(finding.variable),
        message: named(finding.message),
        other: finding.other && located(finding.other),
      }))
      .sort((a, b) => a.start - b.start),
    variables: result.variables.filter(({ name }) => name !== FAULT).map((it) => ({ ...it, name: named(it.name) })),
  };
}

const relocating =
  (locate: (span: Span) => Span) =>
  (error: unknown): never => {
    throw error instanceof SourceError
      ? new SourceError(error.problems.map((it) => ({ ...it, ...locate(it) })))
      : error;
  };

/** What each accessor reported of the first access that it refused. */
async function readReports(rig: TraceRig, target: Target): Promise<Uint32Array> {
  using session = await Session.open(rig, target, { regions: new Regions() });
  await session.run({ message: 'Finding indices', fresh: [] });
  return new Uint32Array(await session.contentsOf(FAULT));
}

function describeRefusal(launch: DescribedLaunch, result: TraceResult, site: SiteReport, report: Uint32Array): Finding {
  let message = 'an accessor was given an index that is out of bounds';
  try {
    launch.checkFault(report.slice(0, NO_FAULT.length));
  } catch (error) {
    message = (error as Error).message;
  }
  const { start, end, accesses: count, touches } = site;
  return {
    start,
    end,
    kind: 'out-of-bounds',
    severity: 'error',
    variable: /argument (\S+):/.exec(message)?.[1] ?? '',
    message: `In ${message}.${count > 1 ? ` It happens ${formatNumber(count)} times.` : ''}`,
    count,
    invocation: invocationAt(Math.min(...touches.first), result),
    guesses: [],
  };
}
