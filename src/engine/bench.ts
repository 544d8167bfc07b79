import { benchKernel } from '../kernel/bench/bench.ts';
import { stage } from '../kernel/bench/rig.ts';
import { compileModule } from '../kernel/compile.ts';
import { chooseKernels } from '../plan/kernels.ts';
import type { BenchJobs } from '../protocol/bench.ts';
import { measureBytes } from '../trace/bytes.ts';
import { Shader } from '../wgsl/shader.ts';
import type { Handlers } from './engine.ts';

export const benchJobs: Handlers<BenchJobs> = {
  async bench(job, engine, checkpoint) {
    const rig = engine.rig(checkpoint, job.quick);
    // Our parser refuses what is too large to try. After that the compiler speaks first: its errors are the better ones.
    const shader = new Shader(job.source);
    const module = await compileModule(engine.device, job.source);
    const kernels = chooseKernels(job, shader);

    const share = 0.9 / kernels.length;
    const results = [];
    for (const [i, kernel] of kernels.entries()) {
      results.push(await benchKernel(stage(rig, i * share, (i + 1) * share), module, kernel, measureBytes));
    }
    const ceiling = await engine.ceiling(stage(rig, 0.9, 1));
    return {
      adapter: engine.adapter,
      results: results.map((result) => ({ ...result, peakGbPerSecond: ceiling.gbPerSecond })),
    };
  },

  bandwidth: async (_, engine, checkpoint) => ({
    adapter: engine.adapter,
    ...(await engine.ceiling(engine.rig(checkpoint), { afresh: true })),
  }),
};
