import { perDevice } from '../device/per-device.ts';

/** Work that yields between its submissions. */
export type Steps<T> = AsyncGenerator<void, T>;

/** How long one request works before it lets others in: a jump may be waiting behind it. */
const TURN_MS = 40;
/** The view asks a few such questions at a time. */
const MAX_UNFINISHED = 8;

const unfinished = perDevice(() => new Map<string, Steps<unknown>>());

/** Takes one turn at the work of this key, from where the last one left off. Null until it is done. */
export async function resume<T>(device: GPUDevice, key: string, start: () => Steps<T>): Promise<T | null> {
  const held = unfinished(device);
  const steps = (held.get(key) as Steps<T> | undefined) ?? start();
  held.delete(key);
  const end = performance.now() + TURN_MS;
  do {
    const step = await steps.next();
    if (step.done) return step.value;
  } while (performance.now() < end);
  if (held.size >= MAX_UNFINISHED) held.delete(held.keys().next().value!);
  held.set(key, steps);
  return null;
}

/** Drops what was summed up so far, since its bytes may have changed. */
export const forgetUnfinished = (device: GPUDevice): void => unfinished(device).clear();
