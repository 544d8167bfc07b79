import { inTurn, type Rig } from '../kernel/bench/rig.ts';
import { GpuMemoryError, problemsOf } from '../layout/errors.ts';
import type { Kernel } from '../plan/kernels.ts';
import type { KernelFailure } from '../protocol/results.ts';

/** Does some work on each kernel. One that is refused does not stop the rest, but the job fails if all are. */
export async function forEachKernel<Result>(
  rig: Rig,
  kernels: readonly Kernel[],
  work: (rig: Rig, kernel: Kernel) => Promise<Result>,
): Promise<{ results: Result[]; failures: KernelFailure[] }> {
  const results: Result[] = [];
  const failures = new Map<GpuMemoryError, KernelFailure>();
  await inTurn(rig, kernels, async (part, kernel) => {
    try {
      results.push(await work(part, kernel));
    } catch (error) {
      if (!(error instanceof GpuMemoryError)) throw error;
      // The passes after one that fails share its error.
      if (failures.has(error)) return;
      failures.set(error, { entry: kernel.entry.name, message: error.message, problems: problemsOf(error) });
    }
  });
  if (results.length === 0) throw [...failures.keys()][0]!;
  return { results, failures: [...failures.values()] };
}
