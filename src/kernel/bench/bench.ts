// From a plan that is proven safe to its time and its speed.
import { checked } from '../../device/scope.ts';
import { product, sum } from '../../layout/arithmetic.ts';
import type { RunPlan } from '../../plan/plan.ts';
import type { BenchResult } from '../../protocol/results.ts';
import { isStorage } from '../../wgsl/shader.ts';
import { gbPerSecond } from './ceiling.ts';
import { Inputs, slotBytes } from './inputs.ts';
import { footprintOf, type Run } from './size.ts';
import type { Copies, Workload } from './time.ts';

/** What an instrumented run of one dispatch counted. */
export interface ByteCounts {
  /** The distinct bytes of storage buffers and textures that it read, plus those that it wrote. */
  readonly bytes: number;
  /** The same, counting every access. */
  readonly requestedBytes: number;
  /** Each binding that the kernel mentions, uniforms too: its distinct bytes, and its accesses out of bounds. */
  readonly bindings: readonly { name: string; read: number; written: number; outOfBounds: number }[];
}

export function workloadOf(device: GPUDevice, { plan, ms, pipeline }: Run): Workload {
  const changesItself = ({ reads, writes }: { reads: boolean; writes: boolean }): boolean => reads && writes;
  const largest = Math.max(...plan.buffers.map(({ report }) => slotBytes(report.bytes)), 1);
  return {
    name: plan.kernel.name,
    footprintBytes: footprintOf(plan),
    isRepeatable: ![...plan.buffers, ...plan.textures].some(changesItself),
    // Copies share the textures that they write, so one dispatch would read what another had left there.
    mostCopies: plan.textures.some(changesItself) ? 1 : device.limits.maxBufferSize / largest,
    roughMs: ms,
    async create(count) {
      const inputs = await Inputs.create(device, plan, count);
      const dispose = (): void => inputs[Symbol.dispose]();
      const bind = (): Copies['runs'] => Array.from({ length: count }, (_, copy) => [inputs.dispatch(pipeline, copy)]);
      const runs = await checked(device, bind).catch((error: unknown) => {
        dispose();
        throw error;
      });
      return { runs, output: inputs.output, restore: inputs.restore.bind(inputs), [Symbol.dispose]: dispose };
    },
  };
}

type Speed = Pick<BenchResult, 'bytes' | 'bytesFrom' | 'requestedBytes' | 'gbPerSecond' | 'outOfBounds'>;

/** @param counts undefined where the kernel cannot be followed */
export function speedOf(plan: RunPlan, counts: ByteCounts | undefined, ms: number): Speed {
  const declared = plan.kernel.settings.values.bytes;
  const bytes = declared ?? counts?.bytes ?? boundBytes(plan);
  return {
    bytes,
    bytesFrom: declared ? 'declared' : counts ? 'measured' : 'bound',
    requestedBytes: counts?.requestedBytes ?? null,
    gbPerSecond: counts && isIdle(plan, counts) ? null : gbPerSecond(bytes, ms),
    outOfBounds: counts?.bindings.filter(({ outOfBounds }) => outOfBounds > 0).map(({ name }) => name) ?? [],
  };
}

/** Under 1% of what is bound, and under a word to each 16 invocations: what an early return leaves of a job. */
export function isIdle(plan: RunPlan, { bytes, requestedBytes }: ByteCounts): boolean {
  const invocations = product([...plan.workgroups, ...plan.workgroupSize]);
  return bytes === 0 || (bytes < boundBytes(plan) / 100 && requestedBytes < invocations / 4);
}

function boundBytes({ buffers, textures }: RunPlan): number {
  const bound = [...buffers.filter(({ report }) => isStorage(report)), ...textures];
  return sum(bound.map(({ dataBytes, reads, writes }) => dataBytes * (Number(reads) + Number(writes))));
}
