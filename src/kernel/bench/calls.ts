import { encodePass, repeated } from '../../device/dispatch.ts';
import { streamOf } from '../../device/stream.ts';
import { type Timer, WALL_CLOCK_RESOLUTION_MS } from '../../device/timer.ts';
import { clamp } from '../../layout/arithmetic.ts';
import type { Timing } from '../../protocol/results.ts';
import type { Rig } from './rig.ts';
import { BATCH_MS, type Patience, PATIENT, sample } from './sample.ts';

export interface CallOptions {
  /** Library calls that run before each timed run, outside its time: to put back the keys of a sort, for one. */
  readonly prepare?: () => unknown;
  /** For the progress report. */
  readonly message?: string;
  readonly patience?: Patience;
  /** The most runs in one timed pass. With one, the pass's own few microseconds count, as they do between CUDA events. */
  readonly mostRuns?: number;
}

/**
 * Times the device's work for some library calls, run back to back. They are made once, and their dispatches replayed.
 * Calls that also upload, download or copy textures are made anew for each run, and timed by the wall clock.
 */
export async function timeCalls(rig: Rig, calls: () => unknown, options: CallOptions = {}): Promise<Timing> {
  const { prepare, message = 'Timing', patience = PATIENT, mostRuns = 64 } = options;
  const stream = streamOf(rig.device);
  using before = await stream.record(() => prepare?.());
  using work = await stream.record(calls);

  if (!before.isComplete || !work.isComplete || work.dispatches.length === 0) {
    const batch = { dispatches: [], runs: 1, description: 'the calls, from the first until the device is idle' };
    return sample({ ...rig, timer: wallClock(rig.device, calls, prepare) }, batch, message, patience);
  }
  const once = {
    dispatches: work.dispatches,
    prepare: prepare && ((encoder: GPUCommandEncoder) => encodePass(encoder, before.dispatches)),
  };
  const [onceMs = BATCH_MS] = prepare || mostRuns === 1 ? [] : await rig.timer.time(once, 1);
  const runs = clamp(Math.floor(BATCH_MS / onceMs), 1, mostRuns);
  const dispatches = repeated(work.dispatches, runs);
  const description = `${runs === 1 ? 'one run' : `${runs} runs`} of the calls' dispatches`;
  return await sample(rig, { ...once, dispatches, runs, description }, message, patience);
}

function wallClock(device: GPUDevice, calls: () => unknown, prepare?: () => unknown): Timer {
  const stream = streamOf(device);
  async function time(_: unknown, repeats: number): Promise<number[]> {
    const times = [];
    for (let i = 0; i < repeats; i++) {
      await prepare?.();
      await stream.synchronize();
      const start = performance.now();
      await calls();
      await stream.synchronize();
      times.push(performance.now() - start);
    }
    return times;
  }
  return { kind: 'wall clock', resolutionMs: WALL_CLOCK_RESOLUTION_MS, time };
}
