import { type Dispatch, encodePass } from './dispatch.ts';
import { BufferUsage } from './flags.ts';
import { submit, submitAndRead } from './submit.ts';

export interface TimedWork {
  /** Runs before each repeat, outside the timed region. */
  readonly prepare?: (encoder: GPUCommandEncoder) => void;
  readonly dispatches: readonly Dispatch[];
}

export interface Timer {
  readonly kind: 'timestamps' | 'coarse timestamps' | 'wall clock';
  /** The step that its readings move in. */
  readonly resolutionMs: number;
  /** The milliseconds that each repeat took, at most `MAX_REPEATS` of them. Impossible readings are left out. */
  time(work: TimedWork, repeats: number): Promise<number[]>;
}

/** Two timestamps each, in a query set small enough for every backend. */
export const MAX_REPEATS = 256;

/** Browsers round timestamps to 65.5 µs or more; real clocks tick in under 1 µs. */
const COARSE_MS = 0.005;

/** A browser's `performance.now()` moves in steps of 0.1 ms, and its round trips to the GPU vary by about as much. */
export const WALL_CLOCK_RESOLUTION_MS = 0.2;

/** The best timer that the device has. It lives as long as the device. */
export async function createTimer(device: GPUDevice): Promise<Timer> {
  return (device.features.has('timestamp-query') && (await timestampTimer(device))) || wallClockTimer(device);
}

async function timestampTimer(device: GPUDevice): Promise<Timer | undefined> {
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 * MAX_REPEATS });
  const usage = BufferUsage.QUERY_RESOLVE | BufferUsage.COPY_SRC;
  const resolved = device.createBuffer({ size: querySet.count * 8, usage });

  async function stamps({ prepare, dispatches }: TimedWork, repeats: number): Promise<BigInt64Array> {
    const bytes = await submitAndRead(device, repeats * 16, (encoder, staging) => {
      for (let i = 0; i < 2 * repeats; i += 2) {
        prepare?.(encoder);
        const timestampWrites = { querySet, beginningOfPassWriteIndex: i, endOfPassWriteIndex: i + 1 };
        encodePass(encoder, dispatches, { timestampWrites });
      }
      encoder.resolveQuerySet(querySet, 0, 2 * repeats, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, staging, 0, repeats * 16);
    });
    return new BigInt64Array(bytes);
  }

  // Rounded timestamps are all multiples of their step. A driver may skip an empty pass, so these run a kernel.
  const module = device.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const readings = await stamps({ dispatches: [{ pipeline, bindGroups: [], workgroups: [1, 1, 1] }] }, 32);
  const step = readings.reduce(greatestCommonDivisor);
  if (step === 0n) return undefined;
  // Where every reading is the same, the step is not their value but something longer than the whole run.
  const resolutionMs = Math.min(Math.abs(Number(step)) / 1e6, WALL_CLOCK_RESOLUTION_MS);

  return {
    kind: resolutionMs > COARSE_MS ? 'coarse timestamps' : 'timestamps',
    resolutionMs,
    async time(work, repeats) {
      const at = await stamps(work, repeats);
      const intervals = Array.from({ length: repeats }, (_, i) => Number(at[2 * i + 1]! - at[2 * i]!) / 1e6);
      // A counter that is reset in mid-pass gives a negative interval.
      return intervals.filter((ms) => ms >= 0);
    },
  };
}

function wallClockTimer(device: GPUDevice): Timer {
  async function roundTrip(encode: (encoder: GPUCommandEncoder) => void): Promise<number> {
    const encoder = device.createCommandEncoder();
    encode(encoder);
    const commands = encoder.finish();
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }

  return {
    kind: 'wall clock',
    resolutionMs: WALL_CLOCK_RESOLUTION_MS,
    async time({ prepare, dispatches }, repeats) {
      const times = [];
      for (let i = 0; i < repeats; i++) {
        await submit(device, (encoder) => prepare?.(encoder));
        await device.queue.onSubmittedWorkDone();
        const empty = await roundTrip((encoder) => encodePass(encoder, []));
        times.push(Math.max(0, (await roundTrip((encoder) => encodePass(encoder, dispatches))) - empty));
      }
      return times;
    },
  };
}

const greatestCommonDivisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : greatestCommonDivisor(b, a % b));
