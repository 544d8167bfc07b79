import type { Timer } from '../../device/timer.ts';
import { MiB } from '../../layout/arithmetic.ts';

/** Sizes and limits for a kind of adapter. WebGPU tells nothing of a device's cache or speed. */
export interface Profile {
  /** No less than the last-level cache. */
  readonly cacheBytes: number;
  /** The size of the copy that measures the ceiling. It moves twice this. */
  readonly ceilingBytes: number;
  /** The memory for rotating copies of a kernel's buffers. */
  readonly rotationBytes: number;
  /** A dispatch is not let run longer. */
  readonly longestDispatchMs: number;
}

export const PROFILES = {
  // The largest caches of graphics cards hold 128 MiB, and Windows resets a GPU that is busy for 2 s.
  hardware: { cacheBytes: 128 * MiB, ceilingBytes: 256 * MiB, rotationBytes: 512 * MiB, longestDispatchMs: 2000 },
  // A software adapter is bound by its arithmetic and not its cache, and freezes no screen.
  software: { cacheBytes: 2 * MiB, ceilingBytes: 8 * MiB, rotationBytes: 8 * MiB, longestDispatchMs: 30_000 },
} satisfies Record<string, Profile>;

/** The device that one job runs on, and the means to watch and stop the job. */
export interface Rig {
  readonly device: GPUDevice;
  readonly timer: Timer;
  readonly profile: Profile;
  /** A few samples, on small default sizes. */
  readonly quick: boolean;
  /** Called between submissions, with how far the job has come. It throws to end the job. */
  readonly checkpoint: (message: string, fraction: number) => void;
}

/** A rig for one stage of a job, whose progress from 0 to 1 is the job's from `from` to `to`. */
export function stage<R extends Pick<Rig, 'checkpoint'>>(rig: R, from: number, to: number): R {
  return {
    ...rig,
    checkpoint: (message: string, fraction: number) => rig.checkpoint(message, from + (to - from) * fraction),
  };
}

/** Works on some items one after another, each with an equal share of the progress. */
export async function inTurn<T, R>(
  rig: Rig,
  items: readonly T[],
  work: (rig: Rig, item: T) => Promise<R>,
): Promise<R[]> {
  const done = [];
  for (const [i, item] of items.entries()) {
    done.push(await work(stage(rig, i / items.length, (i + 1) / items.length), item));
  }
  return done;
}
