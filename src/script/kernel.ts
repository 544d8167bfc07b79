import { Kernel as Plain, type KernelArguments, type KernelOptions } from '../kernel/launch.ts';
import type { Grid } from '../kernel/launch/grid.ts';
import { SourceError } from '../layout/errors.ts';
import type { ScriptError } from '../protocol/script.ts';
import type { Lifetime } from './lifetime.ts';

const mistakes = new WeakMap<object, ScriptError['wgsl']>();

/** The place in a kernel's source that an error is about, if it is about one. */
export const wgslOf = (error: unknown): ScriptError['wgsl'] => mistakes.get(error as object);

/** Throws an error, and remembers which source its spans are in. */
export function blame(source: string, error: unknown): never {
  const found = [error, (error as Error | undefined)?.cause].find((each) => each instanceof SourceError);
  // A script has no run block: it gives its sizes and options in the call.
  const problems = found?.problems.map((it) => ({ ...it, message: it.message.replace(' in the run block', '') }));
  if (problems) mistakes.set(error as object, { source, problems });
  throw error;
}

/** A Kernel whose mistakes lead back to the script. */
export const kernelIn = (lifetime: Lifetime): typeof Plain =>
  class Kernel extends Plain {
    constructor(device: GPUDevice, source: string, options?: KernelOptions) {
      try {
        super(device, source, options);
      } catch (error) {
        blame(source, error);
      }
    }

    override launch(grid: Grid, values?: KernelArguments): Promise<void> {
      return lifetime.call(() => super.launch(grid, values).catch((error) => blame(this.source, error)));
    }
  };
