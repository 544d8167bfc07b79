// The library's speed through its public calls: GB/s of useful bytes read plus written, and the host time of a call.
// A figure is the median of several rounds. Kernels are timed on the device, back to back; the rest by the wall clock.
import { create } from 'webgpu';
import { BufferUsage } from '../src/device/flags.ts';
import * as gm from '../src/index.ts';

const { axpy, copy, DeviceMemory, deviceMalloc, f32, fill, synchronize, u8 } = gm;

// Exported so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create(['disable-dawn-features=timestamp_quantization']);
const device = await gm.requestFullDevice(gpu);
if (!device) throw new Error('no WebGPU adapter');

const quick = process.argv.includes('--quick');
const count = 2 ** (quick ? 14 : 26);
const bytes = 4 * count;
const ROUNDS = quick ? 1 : 5;
const CALLS = quick ? 2 : 10;

const x = deviceMalloc(device, f32, 4 * count);
const y = deviceMalloc(device, f32, 4 * count);
// Random, since a GPU may compress memory that repeats.
await copy(x, Float32Array.from({ length: count }, Math.random));
for (const part of [1, 2, 3]) await copy(x.add(part * count), x, count);

async function median(round: () => Promise<number>): Promise<number> {
  const times = [];
  for (let i = 0; i <= ROUNDS; i++) times.push(await round());
  // The first round compiles.
  return times.slice(1).sort((a, b) => a - b)[ROUNDS >> 1]!;
}

const medianMs = (round: () => unknown): Promise<number> =>
  median(async () => {
    await synchronize(device);
    const start = performance.now();
    await round();
    return performance.now() - start;
  });

// Calls made together share one compute pass. The library times nothing, so that pass is given timestamps here.
const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
const stamps = deviceMalloc(device, gm.u64, 2, { usage: BufferUsage.QUERY_RESOLVE });
const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
const createEncoder = device.createCommandEncoder.bind(device);
function timedEncoder(): GPUCommandEncoder {
  const encoder = createEncoder();
  const begin = encoder.beginComputePass.bind(encoder);
  return Object.defineProperty(encoder, 'beginComputePass', { value: () => begin({ timestampWrites }) });
}

export async function gbPerSecond(moved: number, call: () => Promise<void>): Promise<number> {
  const nanoseconds = await median(async () => {
    Object.defineProperty(device, 'createCommandEncoder', { value: timedEncoder, configurable: true });
    await Promise.all(Array.from({ length: CALLS }, call));
    Object.defineProperty(device, 'createCommandEncoder', { value: createEncoder });
    const encoder = createEncoder();
    encoder.resolveQuerySet(querySet, 0, 2, stamps.get()!.buffer, 0);
    device!.queue.submit([encoder.finish()]);
    const [start, end] = await Promise.all([stamps.at(0).read(), stamps.at(1).read()]);
    return Number(end - start);
  });
  return (moved * CALLS) / nanoseconds;
}

type Job = [name: string, moved: number, call: () => Promise<void>];

function rowsOf(width: number): Job {
  const pitch = Math.ceil(width / 256) * 256;
  const rows = Math.floor(Math.min(bytes / width, (4 * bytes) / pitch));
  const from = new DeviceMemory(x.cast(u8), u8, [rows, width]);
  const to = new DeviceMemory(y.cast(u8), u8, [rows, width], { pitch });
  return [`copy 2D, rows of ${width} B`, 2 * width * rows, () => copy(to, from)];
}

const side = quick ? 10 : 398;
const volume = new DeviceMemory(x, f32, [side + 2, side + 2, side + 2], { align: 256 });
const interior = volume.region([1, 1, 1], [side, side, side]);

export const jobs: Job[] = [
  ['copy', 2 * bytes, () => copy(y, x, count)],
  ['copy, misaligned', 2 * bytes, () => copy(y, x.add(1), count)],
  ['fill', bytes, () => fill(y, 1.5, count)],
  ['axpy', 3 * bytes, () => axpy(0.5, x, y, count)],
  ['axpy, misaligned', 3 * bytes, () => axpy(0.5, x.add(1), y, count)],
  ...[12, 60, 396, 1000, 7680, 16388, 5763].map(rowsOf),
  ['copy 3D interior', 8 * side ** 3, () => copy(y, interior)],
];

const report = (name: string, value: number, unit: string): void =>
  console.log(`${name.padEnd(32)}${value.toFixed(value < 100 ? 2 : 0).padStart(8)} ${unit}`);

console.log(device.adapterInfo.device || device.adapterInfo.description);
for (const [name, moved, call] of jobs) report(name, await gbPerSecond(moved, call), 'GB/s');

const host = new Float32Array(count);
report('upload', bytes / 1e6 / (await medianMs(() => copy(y, host))), 'GB/s');
report('download', bytes / 1e6 / (await medianMs(() => copy(host, y))), 'GB/s');

const many = (call: (i: number) => unknown, length: number) => () =>
  Promise.all(Array.from({ length }, (_, i) => call(i)));
report('axpy of 1,000, many together', await medianMs(many(() => axpy(2, x, y, 1000), 1000)), 'µs a call');
report('axpy of 1,000, awaited alone', 1000 * (await medianMs(() => axpy(2, x, y, 1000))), 'µs');
report('1 dereference', await medianMs(() => x.deref().read()), 'ms');
report('10,000 scattered dereferences', await medianMs(many((i) => x.at((i * 7919) % count).read(), 10_000)), 'ms');
