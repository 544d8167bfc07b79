import { misfitOf } from '../kernel/bench/fit.ts';
import type { Rig } from '../kernel/bench/rig.ts';
import { FIRST_SCALE } from '../kernel/bench/size.ts';
import { compileModule, compilePipeline } from '../kernel/compile.ts';
import { SourceError } from '../layout/errors.ts';
import type { Kernel } from '../plan/kernels.ts';
import { inPass } from '../plan/names.ts';
import { planRun, type RunPlan } from '../plan/plan.ts';
import type { KernelTrace, TraceJob, TraceJobs } from '../protocol/trace.ts';
import { chooseModel } from '../trace/counters/model.ts';
import { tracePlan } from '../trace/planned.ts';
import { UntraceableError } from '../trace/session.ts';
import { Runs } from '../tuning/runs.ts';
import type { Handlers } from './engine.ts';
import { forEachKernel } from './kernels.ts';

/** A guessed job of 2^12 invocations has many workgroups, and rows longer than a warp. More would show nothing new. */
const SCALE = 12;

export const traceJobs: Handlers<TraceJobs> = {
  async trace(job, engine, checkpoint) {
    chooseModel(job.model);
    const rig = engine.rig(checkpoint);
    using runs = await Runs.open(engine.device, { scale: SCALE, ...job });
    const traces = await forEachKernel(rig, runs.program.wanted, (part, kernel) =>
      traceKernel(part, runs, job, kernel),
    );
    return { adapter: engine.adapter, ...traces };
  },
};

async function traceKernel(rig: Rig, runs: Runs, { model }: TraceJob, kernel: Kernel): Promise<KernelTrace> {
  const { device } = rig;
  const { kind, kernels, block, job } = runs.program;
  const { name, entry, pass } = kernel;
  // A trace runs in slices under a loop budget, so a kernel that stands alone needs no proof that it ends.
  const isAlone = kind === 'entries';
  const plan = isAlone ? planRun(kernel, job.scale!) : (await runs.of(rig, kernel)).plan;
  const upstream: string[] = [];
  for (const earlier of kernels.slice(0, pass ?? 0)) upstream.push(...(await runs.of(rig, earlier)).plan.assumed);

  async function trace(chosen: RunPlan): Promise<KernelTrace> {
    const misfit = misfitOf(device, chosen);
    if (misfit) throw misfit;
    const result = await tracePlan(rig, chosen, { model, upstream, triesRagged: isAlone });
    return { name, passShader: pass === undefined ? undefined : block.passes[pass]!.shader, ...result };
  }

  try {
    return await trace(plan);
  } catch (error) {
    // Guesses that pass a limit or make a loop endless are no fault of the kernel's. The prover finds tamer ones.
    if (error instanceof SourceError && isAlone && plan.guesses.length > 0) {
      return trace((await runs.prove(rig, kernel, FIRST_SCALE)).plan);
    }
    // If the device refuses the kernel as written too, that is the cause to tell.
    if (error instanceof UntraceableError) {
      await compilePipeline(device, await compileModule(device, entry.shader.source), entry, plan.overrides);
    }
    throw inPass(block, pass, entry.shader.source, error);
  }
}
