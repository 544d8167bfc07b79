import { misfitOf } from '../kernel/bench/fit.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import { stage } from '../kernel/bench/rig.ts';
import { compileModule, compilePipeline } from '../kernel/compile.ts';
import { chooseKernels } from '../plan/kernels.ts';
import { planRun } from '../plan/plan.ts';
import type { TraceJobs } from '../protocol/trace.ts';
import { traceInputs } from '../trace/planned.ts';
import { UntraceableError } from '../trace/session.ts';
import { Shader } from '../wgsl/shader.ts';
import type { Handlers } from './engine.ts';

/** A guessed job of 2^12 invocations has many workgroups, and rows longer than a warp. More would show nothing new. */
const SCALE = 12;

export const traceJobs: Handlers<TraceJobs> = {
  async trace(job, engine, checkpoint) {
    const { device, adapter } = engine;
    const shader = new Shader(job.source);
    const module = await compileModule(device, job.source);
    const kernels = chooseKernels(job, shader);
    const results = [];
    for (const [i, kernel] of kernels.entries()) {
      const rig = stage(engine.rig(checkpoint), i / kernels.length, (i + 1) / kernels.length);
      const plan = planRun(kernel, SCALE);
      const misfit = misfitOf(device, plan);
      if (misfit) throw misfit;
      using inputs = await Inputs.create(device, plan);
      try {
        results.push(await traceInputs(rig, inputs, job.model));
      } catch (error) {
        // If the device refuses the kernel as written too, that is the cause to tell.
        if (error instanceof UntraceableError) await compilePipeline(device, module, kernel.entry, plan.overrides);
        throw error;
      }
    }
    return { adapter, results };
  },
};
