import { Arena } from '../../device/arena.ts';
import { contiguousCopy } from '../../device/copy-contiguous.ts';
import { type Dispatch, repeated } from '../../device/dispatch.ts';
import { checked } from '../../device/scope.ts';
import { submit } from '../../device/submit.ts';
import { clamp } from '../../layout/arithmetic.ts';
import { array, type ElementType } from '../../layout/types.ts';
import { u32 } from '../../layout/builtins.ts';
import { formatBytes } from '../../layout/units.ts';
import { describeContents } from '../../plan/contents.ts';
import type { Timing } from '../../protocol/results.ts';
import { encodeContents } from './generate.ts';
import type { Rig } from './rig.ts';
import { BATCH_MS, PATIENT, sample } from './sample.ts';

export interface Ceiling extends Timing {
  /** Read plus written. */
  readonly bytes: number;
  readonly gbPerSecond: number;
}

export const gbPerSecond = (bytes: number, ms: number): number => bytes / ms / 1e6;

/** How fast our own tuned copy goes, at a size well past the cache. */
export async function measureCeiling(rig: Rig): Promise<Ceiling> {
  const { ceilingBytes } = rig.profile;
  using arena = new Arena(rig.device);
  const copy = await copyOfNoise(arena, ceilingBytes);
  const [, onceMs = BATCH_MS] = await rig.timer.time({ dispatches: copy.dispatches }, 2);
  const runs = clamp(Math.floor(BATCH_MS / onceMs), 1, 64);
  const batch = {
    dispatches: repeated(copy.dispatches, runs),
    runs,
    description: `${runs === 1 ? 'a copy' : `${runs} copies`} of ${formatBytes(ceilingBytes)}`,
  };
  const timing = await sample(rig, batch, "Measuring the device's ceiling", { ...PATIENT, mostMs: PATIENT.mostMs / 3 });
  return { ...timing, bytes: 2 * ceilingBytes, gbPerSecond: gbPerSecond(2 * ceilingBytes, timing.medianMs) };
}

/** A copy of random bytes between two new buffers. Some GPUs compress zeros, and so move them faster than any data. */
export async function copyOfNoise(
  arena: Arena,
  bytes: number,
): Promise<{ dispatches: Dispatch[]; destination: GPUBuffer }> {
  const { device } = arena;
  const [destination, source] = await checked(device, () => [arena.buffer(bytes), arena.buffer(bytes)] as const);
  const type: ElementType = array(u32, bytes / 4);
  const noise = describeContents(type, {}, undefined, () => ({ kind: 'random', min: 0, max: 2 ** 32 - 1 }));
  await submit(device, (encoder) => encodeContents(arena, encoder, source, noise, 'noise'));
  return { destination, dispatches: await checked(device, () => contiguousCopy(device, destination, source, bytes)) };
}
