import type { Rig } from '../kernel/bench/rig.ts';
import { Kernel, type KernelArguments } from '../kernel/launch.ts';
import type { Grid } from '../kernel/launch/grid.ts';
import type { DescribedLaunch } from '../kernel/launch/describe.ts';
import { inOwnSource } from '../kernel/launch/source.ts';
import { ArgumentError, SourceError } from '../layout/errors.ts';
import type { BenchResult } from '../protocol/results.ts';
import type { TraceResult } from '../protocol/trace.ts';
import { type trace as plainTrace, traceLaunch, type TraceOptions } from '../trace/kernel.ts';
import type { Bench, BenchOptions, CallsOptions } from './api.ts';
import { benchCalls, benchLaunch, type Timed } from './bench.ts';
import { blame } from './kernel.ts';
import type { Run } from './tools.ts';

type LaunchArguments<Options> = [kernel: Kernel, grid: Grid, values?: KernelArguments, options?: Options];

/** A run's `bench` and `trace`, which tell the door what they find. */
export function measurementsIn({ rig: whole, model, ceiling, lifetime, trails, tell }: Run): {
  bench: Bench;
  trace: typeof plainTrace;
} {
  const rig: Rig = { ...whole, checkpoint: (...progress) => (lifetime.step(), whole.checkpoint(...progress)) };
  let turn: Promise<unknown> = Promise.resolve();

  /** Two at once would time each other. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = turn.then(work);
    turn = result.catch(() => {});
    return result;
  }

  /** The arguments are taken as they are at the call, however long the work has to wait. */
  async function withLaunch<T>(
    [kernel, grid, values]: LaunchArguments<unknown>,
    work: (launch: DescribedLaunch) => Promise<T>,
  ): Promise<T> {
    using launch = await kernel.describe(grid, values);
    return await inTurn(() => work(launch)).catch((error: unknown) => blame(kernel.source, error));
  }

  function bench(...args: unknown[]): Promise<BenchResult> {
    const at = trails.here();
    const report = async (timed: Timed): Promise<BenchResult> => {
      const result = { ...timed, peakGbPerSecond: (await ceiling(rig)).gbPerSecond };
      tell({ kind: 'bench', result, at });
      return result;
    };
    if (args[0] instanceof Kernel) {
      const given = args as LaunchArguments<BenchOptions>;
      return withLaunch(given, (launch) =>
        benchLaunch(rig, launch, given[3]).then(report, (error: unknown) => {
          throw error instanceof SourceError ? inOwnSource(error, launch.locate) : error;
        }),
      );
    }
    const [name, calls, options] = args as [unknown, () => unknown, CallsOptions?];
    if (typeof name === 'string' && typeof calls === 'function') {
      return inTurn(async () => report(await benchCalls(rig, name, calls, options)));
    }
    throw new ArgumentError('call bench(kernel, grid, arguments), or bench(name, () => calls, { bytes })');
  }

  function trace(...args: LaunchArguments<TraceOptions>): Promise<TraceResult> {
    const at = trails.here();
    const [{ source }, , , options] = args;
    return withLaunch(args, async (launch) => {
      const result = await traceLaunch(rig, launch, options?.model ?? model);
      tell({ kind: 'trace', result, source, at });
      return result;
    });
  }

  return { bench, trace };
}
