// Times any job that can be set up several times over, with a cold cache and a warm one.
import { Arena } from '../../device/arena.ts';
import { type Dispatch, encodePass, repeated } from '../../device/dispatch.ts';
import { clamp, MiB } from '../../layout/arithmetic.ts';
import { mean } from '../../measure/statistics.ts';
import type { Timing } from '../../protocol/results.ts';
import { copyOfNoise } from './ceiling.ts';
import { type Rig, stage } from './rig.ts';
import { type Batch, BATCH_MS, BRIEF, type Patience, PATIENT, sample } from './sample.ts';

const MAX_RUNS_PER_BATCH = 128;

/** What any GPU's cache holds. */
const SURELY_CACHED_BYTES = 1 * MiB;

export interface Workload {
  readonly name: string;
  /** Of everything that one run binds. */
  readonly footprintBytes: number;
  /** Whether a run leaves its own inputs as they were. */
  readonly isRepeatable: boolean;
  readonly mostCopies: number;
  /** A first idea of one run's time, where there is one. */
  readonly roughMs?: number;
  create(count: number): Promise<Copies>;
}

/** Some identical copies of a workload's inputs. */
export interface Copies extends Disposable {
  /** For each copy, what one run on it dispatches. */
  readonly runs: readonly (readonly Dispatch[])[];
  /** A buffer that a run writes, if it writes any. */
  readonly output?: GPUBuffer;
  /** Undoes, in the first `count` copies, whatever a run wrote that it might read. */
  restore(encoder: GPUCommandEncoder, count: number): void;
}

export async function timeWorkload(rig: Rig, workload: Workload): Promise<Timing & { warmMs: number }> {
  const runs = await runsPerBatch(rig, workload);
  using copies = await workload.create(copiesFor(rig, workload, runs));
  const cold = await timeCold(stage(rig, 0, 0.85), workload, copies, PATIENT);
  return { ...cold, warmMs: await timeWarm(stage(rig, 0.85, 1), workload, copies, runs) };
}

/** The cold time alone, for one point of many. */
export async function timeBriefly(rig: Rig, workload: Workload, patience: Patience): Promise<Timing> {
  using copies = await workload.create(copiesFor(rig, workload, await runsPerBatch(rig, workload)));
  return await timeCold(rig, workload, copies, patience);
}

async function runsPerBatch({ timer }: Rig, workload: Workload): Promise<number> {
  // A rough time is one under the guard, which slows a kernel, but not tenfold.
  if ((workload.roughMs ?? 0) > 10 * BATCH_MS) return 1;
  using copies = await workload.create(1);
  // The first dispatch of a pipeline may include compiling it.
  const times = await timer.time({ prepare: (encoder) => copies.restore(encoder, 1), dispatches: copies.runs[0]! }, 2);
  return clamp(Math.floor(BATCH_MS / mean(times.slice(-1))) || 1, 1, MAX_RUNS_PER_BATCH);
}

const copiesFor = ({ profile }: Rig, { footprintBytes, mostCopies }: Workload, runs: number): number =>
  clamp(Math.floor(Math.min(profile.rotationBytes / footprintBytes, mostCopies)), 1, runs);

/** Each run gets its own copy of the inputs, restored and then driven out of the cache by a large copy. */
async function timeCold(rig: Rig, { name }: Workload, copies: Copies, patience: Patience): Promise<Timing> {
  using scratch = new Arena(rig.device);
  const flush = await copyOfNoise(scratch, rig.profile.cacheBytes);
  const count = copies.runs.length;
  const batch: Batch = {
    prepare(encoder) {
      copies.restore(encoder, count);
      encodePass(encoder, flush.dispatches);
      // Ties the kernel to the flush, so that a driver cannot run the two side by side.
      if (copies.output) encoder.copyBufferToBuffer(copies.output, 0, flush.destination, 0, 4);
    },
    dispatches: copies.runs.flat(),
    runs: count,
    description: `${count > 1 ? `${count} dispatches, each on its own copy of the inputs` : 'one dispatch'}, after a cache flush`,
  };
  return await sample(rig, batch, `Timing ${name}`, patience);
}

/** Only a job that leaves its inputs alone may run again on one copy. Any other takes as many as stay cached. */
async function timeWarm(rig: Rig, workload: Workload, copies: Copies, wanted: number): Promise<number> {
  const time = async (batch: Omit<Batch, 'description'>): Promise<number> =>
    (await sample(rig, { ...batch, description: '' }, `Timing ${workload.name}`, BRIEF)).medianMs;
  if (workload.isRepeatable) {
    return time({ dispatches: repeated(copies.runs[0]!, wanted), runs: wanted });
  }

  const runs = clamp(Math.floor(SURELY_CACHED_BYTES / workload.footprintBytes), 1, copies.runs.length);
  const prepare = (encoder: GPUCommandEncoder): void => copies.restore(encoder, runs);
  const ms = await time({ prepare, dispatches: copies.runs.slice(0, runs).flat(), runs });
  // So short a batch does not hide the cost of its pass.
  return Math.max(ms - (await time({ prepare, dispatches: [], runs })), ms / 2);
}
