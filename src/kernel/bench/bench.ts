import { Arena } from '../../device/arena.ts';
import { type Dispatch, encodePass } from '../../device/dispatch.ts';
import { checked } from '../../device/scope.ts';
import { clamp, MiB, sum } from '../../layout/arithmetic.ts';
import { mean } from '../../measure/statistics.ts';
import type { Kernel } from '../../plan/kernels.ts';
import { planRun, type RunPlan } from '../../plan/plan.ts';
import type { BenchResult } from '../../protocol/results.ts';
import { compilePipeline } from '../compile.ts';
import { BATCH_MS, copyOfNoise, gbPerSecond } from './ceiling.ts';
import { Inputs, isRepeatable, slotBytes } from './inputs.ts';
import { type Rig, stage } from './rig.ts';
import { type Batch, BRIEF, PATIENT, sample } from './sample.ts';
import { FIRST_SCALE, footprintOf, settleSize } from './size.ts';

const MAX_RUNS_PER_BATCH = 128;

/** What any GPU's cache holds. */
const SURELY_CACHED_BYTES = 1 * MiB;

/** What an instrumented run of one dispatch counted. */
export interface ByteCounts {
  /** The distinct bytes of storage buffers and textures that it read, plus those that it wrote. */
  readonly bytes: number;
  /** The same, counting every access. */
  readonly requestedBytes: number;
  /** Each binding that the kernel mentions, uniforms too: its distinct bytes, and its accesses out of bounds. */
  readonly bindings: readonly { name: string; read: number; written: number; outOfBounds: number }[];
}

/** Undefined where the kernel cannot be followed. */
export type MeasureBytes = (rig: Rig, plan: RunPlan) => Promise<ByteCounts | undefined>;

/** Times one kernel of a compiled module, with a cold cache and a warm one. */
export async function benchKernel(
  rig: Rig,
  module: GPUShaderModule,
  kernel: Kernel,
  measureBytes: MeasureBytes,
): Promise<Omit<BenchResult, 'peakGbPerSecond'>> {
  const { device } = rig;
  const { entry, settings } = kernel;
  rig.checkpoint(`Compiling ${entry.name}`, 0);
  // The kernel as written compiles first, so that any refusal is of the user's text and not of the guard's.
  const { overrides } = planRun(kernel, FIRST_SCALE);
  let pipeline = await compilePipeline(device, module, entry, overrides);
  const { plan, ms } = await settleSize(stage(rig, 0.1, 0.3), kernel);
  if (JSON.stringify(plan.overrides) !== JSON.stringify(overrides))
    pipeline = await compilePipeline(device, module, entry, plan.overrides);

  const counts = await measureBytes(stage(rig, 0.3, 0.3), plan);

  // The guard slows a kernel, but not tenfold.
  const runs = ms > 10 * BATCH_MS ? 1 : await runsPerBatch(rig, plan, pipeline);
  using inputs = await Inputs.create(device, plan, copiesFor(rig, plan, runs));
  using scratch = new Arena(device);
  const dispatches = await checked(device, () =>
    Array.from({ length: inputs.count }, (_, copy) => inputs.dispatch(pipeline, copy)),
  );
  const message = `Timing ${entry.name}`;
  const cold = await sample(stage(rig, 0.3, 0.9), await coldBatch(rig, scratch, inputs, dispatches), message, PATIENT);
  const warmMs = await timeWarm(stage(rig, 0.9, 1), inputs, dispatches, runs);

  const declared = settings.values.bytes;
  const bytes = declared ?? counts?.bytes ?? boundBytes(plan);
  return {
    entry: entry.name,
    ...cold,
    warmMs,
    bytes,
    bytesFrom: declared ? 'declared' : counts ? 'measured' : 'bound',
    requestedBytes: counts?.requestedBytes ?? null,
    gbPerSecond: gbPerSecond(bytes, cold.medianMs),
    assumed: plan.assumed,
    guesses: plan.guesses,
    workgroups: plan.workgroups,
    workgroupSize: plan.workgroupSize,
    buffers: plan.buffers.map(({ report }) => report),
  };
}

function boundBytes({ buffers, textures }: RunPlan): number {
  const bound = [...buffers.filter(({ report }) => report.usage !== 'uniform'), ...textures];
  return sum(bound.map(({ dataBytes, reads, writes }) => dataBytes * (Number(reads) + Number(writes))));
}

async function runsPerBatch({ device, timer }: Rig, plan: RunPlan, pipeline: GPUComputePipeline): Promise<number> {
  using inputs = await Inputs.create(device, plan);
  const dispatches = [await checked(device, () => inputs.dispatch(pipeline))];
  // The first dispatch of a pipeline may include compiling it.
  const times = await timer.time({ prepare: (encoder) => inputs.restore(encoder), dispatches }, 2);
  return clamp(Math.floor(BATCH_MS / mean(times.slice(-1))) || 1, 1, MAX_RUNS_PER_BATCH);
}

function copiesFor({ device, profile }: Rig, plan: RunPlan, runs: number): number {
  // Copies share the textures that they write, so one dispatch would read what another had left there.
  if (plan.textures.some(({ reads, writes }) => reads && writes)) return 1;
  const largest = Math.max(...plan.buffers.map(({ report }) => slotBytes(report.bytes)), 1);
  return clamp(
    Math.floor(Math.min(profile.rotationBytes / footprintOf(plan), device.limits.maxBufferSize / largest)),
    1,
    runs,
  );
}

/** Each dispatch gets its own copy of the inputs, restored and then driven out of the cache by a large copy. */
async function coldBatch(rig: Rig, scratch: Arena, inputs: Inputs, dispatches: readonly Dispatch[]): Promise<Batch> {
  const flush = await copyOfNoise(scratch, rig.profile.cacheBytes);
  const { count, output } = inputs;
  return {
    prepare(encoder) {
      inputs.restore(encoder);
      encodePass(encoder, flush.dispatches);
      // Ties the kernel to the flush, so that a driver cannot run the two side by side.
      if (output) encoder.copyBufferToBuffer(output, 0, flush.destination, 0, 4);
    },
    dispatches,
    runs: count,
    description: `${count > 1 ? `${count} dispatches, each on its own copy of the inputs` : 'one dispatch'}, after a cache flush`,
  };
}

/** Only a kernel that leaves its inputs alone may run again on one copy. Any other takes as many as stay cached. */
async function timeWarm(rig: Rig, inputs: Inputs, copies: readonly Dispatch[], wanted: number): Promise<number> {
  const time = async (batch: Omit<Batch, 'description'>): Promise<number> =>
    (await sample(rig, { ...batch, description: '' }, `Timing ${inputs.plan.kernel.entry.name}`, BRIEF)).medianMs;
  if (isRepeatable(inputs.plan)) return time({ dispatches: Array<Dispatch>(wanted).fill(copies[0]!), runs: wanted });

  const runs = clamp(Math.floor(SURELY_CACHED_BYTES / footprintOf(inputs.plan)), 1, inputs.count);
  const prepare = (encoder: GPUCommandEncoder): void => inputs.restore(encoder, runs);
  const ms = await time({ prepare, dispatches: copies.slice(0, runs), runs });
  // So short a batch does not hide the cost of its pass.
  return Math.max(ms - (await time({ prepare, dispatches: [], runs })), ms / 2);
}
