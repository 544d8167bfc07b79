import { Inputs } from '../kernel/bench/inputs.ts';
import { stage } from '../kernel/bench/rig.ts';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { BenchJobs } from '../protocol/bench.ts';
import type { KernelFailure } from '../protocol/results.ts';
import { traceInputs } from '../trace/planned.ts';
import { measureKernel } from '../tuning/measure.ts';
import { Runs } from '../tuning/runs.ts';
import type { Handlers } from './engine.ts';

export const benchJobs: Handlers<BenchJobs> = {
  async bench(job, engine, checkpoint) {
    const rig = engine.rig(checkpoint, job.quick);
    const like = Object.fromEntries(Object.entries(job.earlier ?? {}).map(([name, { inputs }]) => [name, inputs]));
    using runs = await Runs.open(engine.device, job, like);
    const kernels = runs.program.wanted;

    const share = 0.9 / kernels.length;
    const results = [];
    const errors = new Map<GpuMemoryError, string>();
    for (const [i, kernel] of kernels.entries()) {
      try {
        results.push(await measureKernel(stage(rig, i * share, (i + 1) * share), runs, job, kernel));
      } catch (error) {
        if (!(error instanceof GpuMemoryError)) throw error;
        // The passes after one that fails share its error.
        if (!errors.has(error)) errors.set(error, kernel.entry.name);
      }
    }
    if (results.length === 0) throw [...errors.keys()][0]!;

    const ceiling = await engine.ceiling(stage(rig, 0.9, 1));
    return {
      adapter: engine.adapter,
      results: results.map((result) => ({ ...result, peakGbPerSecond: ceiling.gbPerSecond })),
      failures: Array.from(errors, ([error, entry]): KernelFailure => {
        return { entry, message: error.message, problems: error instanceof SourceError ? error.problems : [] };
      }),
    };
  },

  async counters(job, engine, checkpoint) {
    const rig = engine.rig(checkpoint);
    using runs = await Runs.open(engine.device, job);
    using inputs = await Inputs.create(engine.device, (await runs.named(rig, job.name)).plan);
    return (await traceInputs(rig, inputs)).totals;
  },

  bandwidth: async (_, engine, checkpoint) => ({
    adapter: engine.adapter,
    ...(await engine.ceiling(engine.rig(checkpoint), { afresh: true })),
  }),
};
