// The library's speed through its public calls, in GB/s of useful bytes read plus written.
// npm run bench -- library [--quick] [jobs] [shapes] [sizes] [host]
import { create } from 'webgpu';
import { Engine } from '../src/engine/engine.ts';
import * as gm from '../src/index.ts';
import { timeCalls } from '../src/kernel/bench/calls.ts';
import { roundUp } from '../src/layout/arithmetic.ts';
import { median } from '../src/measure/statistics.ts';
import { NOISE } from '../src/suite/jobs.ts';

const { DeviceMemory, f32, u32, u8 } = gm;

// Exported so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create(['disable-dawn-features=timestamp_quantization']);
const engine = await Engine.open(gpu, 'dawn');
if (!engine) throw new Error('no WebGPU adapter');
const { device } = engine;

const quick = process.argv.includes('--quick');
const side = quick ? 128 : 8192;
const count = side * side;
const [x, y, z] = [0, 1, 2].map(() => gm.deviceMalloc(device, u32, 4 * count));
await gm.transform(x, NOISE);
const [xs, ys] = [gm.deviceMalloc(device, f32, count + 1), y.cast(f32)];
await gm.transform(xs, 'f32(x) / 4294967296.', { x }, count + 1);

type Job = [name: string, bytes: number, call: () => unknown, prepare?: () => unknown];

/** One call to a timed pass, as CUDA's are timed between two events. */
async function deviceMs([, , call, prepare]: Job): Promise<number> {
  const patience = { fewestSamples: 3, warmUpMs: 10, leastMs: 30, mostMs: 60 };
  return (await timeCalls(engine!.rig(undefined, quick), call, { prepare, patience, mostRuns: 1 })).medianMs;
}

const report = (name: string, ...figures: string[]): void =>
  console.log(name.padEnd(32) + figures.map((figure) => figure.padStart(12)).join(''));

async function time(jobs: Job[]): Promise<void> {
  for (const job of jobs) {
    const ms = await deviceMs(job);
    report(job[0], `${ms.toFixed(4)} ms`, `${(job[1] / ms / 1e6).toFixed(0)} GB/s`);
  }
}

function rowsOf(width: number): Job {
  const pitch = roundUp(width, 256);
  const rows = Math.floor(Math.min((4 * count) / width, (16 * count) / pitch));
  const to = new DeviceMemory(y.cast(u8), u8, [rows, width], { pitch });
  return [`copy 2D, rows of ${width} B`, 2 * width * rows, () => gm.copy(to, x.cast(u8))];
}

function transposeOf(rows: number, columns: number, type: gm.ElementType = u32): Job {
  const [to, from] = [
    new DeviceMemory(y.cast(u8), type, [columns, rows]),
    new DeviceMemory(x.cast(u8), type, [rows, columns]),
  ];
  return [`transpose ${rows} × ${columns} ${type.name}`, 2 * from.layout.bytes, () => gm.transpose(to, from)];
}

const sortOf = (name: string, n: number, keys = 'x', values?: typeof z): Job => [
  name,
  (values ? 16 : 8) * n,
  () => gm.sort(y, { count: n, values }),
  () => gm.transform(y, keys, { x }, n),
];

const linear = (n: number): Job[] => [
  ['copy', 8 * n, () => gm.copy(y, x, n)],
  ['fill', 4 * n, () => gm.fill(y, 0x01010101, n)],
  ['axpy', 12 * n, () => (n > count ? gm.axpy(3, x, y, n) : gm.axpy(0.5, xs, ys, n))],
  ['reduce', 4 * n, () => gm.reduce(n > count ? x : xs, { count: n, into: n > count ? y : ys } as gm.ReduceInto)],
  ['scan', 8 * n, () => gm.inclusiveScan(y, x, { count: n })],
  sortOf('sort', n),
];

async function jobs(): Promise<void> {
  const edge = quick ? 10 : 398;
  const volume = new DeviceMemory(x, u32, [edge + 2, edge + 2, edge + 2], { align: 256 });
  await time([
    ...linear(count),
    ['copy, source off by 4 B', 8 * count, () => gm.copy(y, x.add(1), count)],
    ['copy, destination off by 4 B', 8 * count, () => gm.copy(y.add(1), x, count)],
    ['fill, off by 4 B', 4 * count, () => gm.fill(y.add(1), 0x01010101, count)],
    ['axpy, x off by 4 B', 12 * count, () => gm.axpy(0.5, xs.add(1), ys, count)],
    ['axpy, y off by 4 B', 12 * count, () => gm.axpy(0.5, xs, ys.add(1), count)],
    ['reduce, off by 4 B', 4 * count, () => gm.reduce(xs.add(1), { count, into: ys })],
    ...[12, 60, 396, 1000, 7680, 16388].map(rowsOf),
    ['copy 3D interior', 8 * edge ** 3, () => gm.copy(y, volume.region([1, 1, 1], [edge, edge, edge]))],
    transposeOf(side, side),
    transposeOf(side - 1, side + 1),
  ]);
}

/** What nothing was tuned on. */
async function shapes(): Promise<void> {
  const region = new DeviceMemory(x, u32, [side, side]).region([1, 1], [side - 3, side - 3]);
  await time([
    ...[100, 5763].map(rowsOf),
    ['copy of bytes, off by 1 B', 8 * count, () => gm.copy(y.cast(u8).add(1), x.cast(u8), 4 * count)],
    ['copy within one allocation', 8 * count, () => gm.copy(y.add(2 * count), y, count)],
    ['copy onto itself, off by 4 B', 8 * count, () => gm.copy(y.add(1), y, count)],
    transposeOf(count / 4, 3),
    transposeOf(3, count / 4),
    transposeOf(count / 32, 17),
    transposeOf(2 * side - 1, 2 * side - 3, u8),
    transposeOf(side, side, gm.array(u8, 3)),
    transposeOf(side / 2, side / 2, gm.vec4f),
    ['reduce of a region', 4 * region.size, () => gm.reduce(region, { into: y })],
    ['scan, odd and off by 4 B', 8 * count, () => gm.inclusiveScan(y.add(1), x, { count: count - 3 })],
    ['scan in place', 8 * count, () => gm.inclusiveScan(y, y, { count })],
    ['scan of a region', 8 * region.size, () => gm.inclusiveScan(y, region)],
    sortOf('sort with values', count, 'x', z),
    sortOf('sort of equal keys', count, '7'),
    sortOf('sort of sorted keys', count, 'i'),
  ]);
}

async function sizes(): Promise<void> {
  report('µs for elements', ...linear(1).map(([name]) => name));
  for (let power = 10; 2 ** power <= 4 * count; power += 2) {
    const figures = [];
    for (const job of linear(2 ** power)) figures.push((1000 * (await deviceMs(job))).toFixed(1));
    report(`2^${power}`, ...figures);
  }
}

/** The median of some rounds, after as many again to warm up. */
async function wallMs(round: () => unknown, rounds = quick ? 1 : 5): Promise<number> {
  const times = [];
  for (let i = 0; i < 2 * rounds; i++) {
    await gm.synchronize(device);
    const start = performance.now();
    await round();
    times.push(performance.now() - start);
  }
  return median(times.slice(rounds));
}

async function host(): Promise<void> {
  const array = new Uint32Array(count).fill(1);
  const rate = async (call: () => unknown): Promise<string> =>
    `${((4 * count) / 1e6 / (await wallMs(call, 3))).toFixed(1)} GB/s`;
  report('upload', await rate(() => Promise.all([gm.copy(y, array), gm.synchronize(device)])));
  report('download', await rate(() => gm.copy(array, y)));

  const calls = quick ? 10 : 1000;
  const many = (call: (i: number) => unknown, length: number) => () =>
    Promise.all(Array.from({ length }, (_, i) => call(i)));
  report('host µs a call on 1,000', 'together', 'awaited');
  for (const [name, , call] of linear(1000)) {
    const [together, alone] = [(await wallMs(many(call, calls))) / calls, await wallMs(call, 15)];
    report(name, (1000 * together).toFixed(1), (1000 * alone).toFixed(1));
  }
  report('1 dereference', `${(await wallMs(() => x.deref().read())).toFixed(2)} ms`);
  report(
    '10,000 scattered dereferences',
    `${(await wallMs(many((i) => x.at((i * 7919) % count).read(), 10_000))).toFixed(2)} ms`,
  );
}

console.log(engine.adapter.name);
const parts = Object.entries({ jobs, shapes, sizes, host });
const chosen = parts.filter(([name]) => process.argv.includes(name));
for (const [, part] of chosen.length > 0 ? chosen : parts) await part();
device.destroy();
