import type { RunPlan } from '../../plan/plan.ts';
import { compileModule, compilePipeline } from '../compile.ts';
import { compileGuard, type Guard } from './probe.ts';

/** A kernel as it was written, and under the guard. */
export interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly guard: Guard;
}

/** Compiles each thing once, for one job. */
export class Compiler {
  readonly #modules = new Map<string, Promise<GPUShaderModule>>();
  readonly #kernels = new Map<string, Promise<Compiled>>();

  constructor(private readonly device: GPUDevice) {}

  module(source: string): Promise<GPUShaderModule> {
    if (!this.#modules.has(source)) this.#modules.set(source, compileModule(this.device, source));
    return this.#modules.get(source)!;
  }

  kernel(plan: RunPlan): Promise<Compiled> {
    const { entry } = plan.kernel;
    const key = JSON.stringify([entry.name, plan.overrides, entry.shader.source]);
    if (!this.#kernels.has(key)) this.#kernels.set(key, this.#compile(plan));
    return this.#kernels.get(key)!;
  }

  async #compile({ kernel: { entry }, overrides }: RunPlan): Promise<Compiled> {
    const pipeline = compilePipeline(this.device, await this.module(entry.shader.source), entry, overrides);
    const guard = compileGuard(this.device, entry, overrides);
    await Promise.allSettled([pipeline, guard]);
    // The kernel as written speaks first, so that any refusal is of the user's text and not of the guard's.
    return { pipeline: await pipeline, guard: await guard };
  }
}
