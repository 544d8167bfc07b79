import { Inputs } from '../kernel/bench/inputs.ts';
import { stage } from '../kernel/bench/rig.ts';
import type { BenchJobs } from '../protocol/bench.ts';
import { traceInputs } from '../trace/planned.ts';
import { measureKernel } from '../tuning/measure.ts';
import { Runs } from '../tuning/runs.ts';
import type { Handlers } from './engine.ts';
import { forEachKernel } from './kernels.ts';

export const benchJobs: Handlers<BenchJobs> = {
  async bench(job, engine, checkpoint) {
    const rig = engine.rig(checkpoint, job.quick);
    const like = Object.fromEntries(Object.entries(job.earlier ?? {}).map(([name, { inputs }]) => [name, inputs]));
    using runs = await Runs.open(engine.device, job, like);
    const { results, failures } = await forEachKernel(stage(rig, 0, 0.9), runs.program.wanted, (part, kernel) =>
      measureKernel(part, runs, job, kernel),
    );
    const ceiling = await engine.ceiling(stage(rig, 0.9, 1));
    return {
      adapter: engine.adapter,
      results: results.map((result) => ({ ...result, peakGbPerSecond: ceiling.gbPerSecond })),
      failures,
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
