// The library's speed through its public calls, in GB/s of useful bytes read plus written.
// npm run bench -- library [--quick] [--cuda] [jobs] [shapes] [sizes] [host]
import { execFileSync } from 'node:child_process';
import { create } from 'webgpu';
import { DAWN_OPTIONS } from '../src/dawn/options.ts';
import { Engine } from '../src/engine/engine.ts';
import * as gm from '../src/index.ts';
import { timeCalls } from '../src/kernel/bench/calls.ts';
import { roundUp } from '../src/layout/arithmetic.ts';
import { median } from '../src/measure/statistics.ts';
import { NOISE } from '../src/suite/jobs.ts';

const { DeviceMemory, f32, u32, u8 } = gm;

// Exported so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create(DAWN_OPTIONS);
const engine = await Engine.open(gpu, 'dawn');
if (!engine) throw new Error('no WebGPU adapter');
const { device } = engine;

const quick = process.argv.includes('--quick');
const side = quick ? 128 : 8192;
const count = side * side;
const [x, y, z] = [0, 1, 2].map(() => gm.deviceMalloc(device, u32, 4 * count));
await gm.transform(x, NOISE);
const [xs, ys] = [gm.deviceMalloc(device, f32, 4 * count), y.cast(f32)];
await gm.transform(xs, 'f32(x) / 4294967296.', { x });

interface Job {
  readonly name: string;
  readonly bytes: number;
  readonly call: () => unknown;
  readonly prepare?: () => unknown;
  /** The nearest job in library.cu. For one that is misaligned, that is CUDA at its best, aligned. */
  readonly twin?: string;
}

const job = (name: string, bytes: number, call: Job['call'], twin?: string): Job => ({ name, bytes, call, twin });

/** One call to a timed pass, as CUDA's are timed between two events. */
async function deviceMs({ call, prepare }: Job): Promise<number> {
  const patience = { fewestSamples: 3, warmUpMs: 10, leastMs: 30, mostMs: 60 };
  return (await timeCalls(engine!.rig(undefined, quick), call, { prepare, patience, mostRuns: 1 })).medianMs;
}

const TWINS = 'build/library-cuda';
const withCuda = process.argv.includes('--cuda');
if (withCuda) execFileSync('nvcc', ['-O3', '-arch=native', '-o', TWINS, 'bench/library.cu', '-lcublas']);

/** The milliseconds of each twin. */
function cudaMs(jobs: Job[]): Map<string | undefined, number> {
  if (!withCuda) return new Map();
  const twins = [...new Set(jobs.flatMap(({ twin }) => twin ?? []))];
  const answers = execFileSync(TWINS, { input: twins.join('\n'), encoding: 'utf8' }).split('\n');
  return new Map(twins.map((twin, i) => [twin, Number(answers[i])]));
}

const report = (name: string, ...figures: string[]): void =>
  console.log(name.padEnd(40) + figures.map((figure) => figure.padStart(10)).join(''));

async function time(jobs: Job[]): Promise<void> {
  const theirs = cudaMs(jobs);
  report('', 'µs', 'GB/s', ...(withCuda ? ['CUDA µs', 'GB/s', 'ratio'] : []));
  for (const each of jobs) {
    const figures = (ms: number): string[] => [(1000 * ms).toFixed(1), (each.bytes / ms / 1e6).toFixed(0)];
    const [ms, twinMs] = [await deviceMs(each), theirs.get(each.twin)];
    report(each.name, ...figures(ms), ...(twinMs ? [...figures(twinMs), (twinMs / ms).toFixed(2)] : []));
  }
}

function rowsOf(width: number): Job {
  const pitch = roundUp(width, 256);
  const rows = Math.floor(Math.min((4 * count) / width, (16 * count) / pitch));
  const to = new DeviceMemory(y.cast(u8), u8, [rows, width], { pitch });
  const twin = `rows ${rows} ${width} ${pitch}`;
  return job(`2D copy, rows of ${width} B`, 2 * width * rows, () => gm.copy(to, x.cast(u8)), twin);
}

function interiorOf(edge: number): Job {
  const volume = new DeviceMemory(x, u32, [edge + 2, edge + 2, edge + 2], { align: 256 });
  const interior = volume.region([1, 1, 1], [edge, edge, edge]);
  const twin = `interior ${edge} ${roundUp(4 * (edge + 2), 256)}`;
  return job(`3D copy, ${edge}³ out of ${edge + 2}³`, 8 * edge ** 3, () => gm.copy(y, interior), twin);
}

function transposeOf(rows: number, columns: number, type: gm.ElementType = u32): Job {
  const [to, from] = [
    new DeviceMemory(y.cast(u8), type, [columns, rows]),
    new DeviceMemory(x.cast(u8), type, [rows, columns]),
  ];
  const twin = type === u32 ? `transpose ${rows} ${columns}` : undefined;
  return job(`transpose ${rows} × ${columns} ${type.name}`, 2 * from.layout.bytes, () => gm.transpose(to, from), twin);
}

const sortOf = (name: string, n: number, keys = 'x', values?: typeof z): Job => ({
  ...job(name, (values ? 16 : 8) * n, () => gm.sort(y, { count: n, values })),
  prepare: () => gm.transform(y, keys, { x }, n),
});

const linear = (n: number): Job[] =>
  [
    job('copy', 8 * n, () => gm.copy(y, x, n)),
    job('fill', 4 * n, () => gm.fill(y, 0x01010101, n)),
    job('axpy', 12 * n, () => gm.axpy(0.5, xs, ys, n)),
    job('reduce', 4 * n, () => gm.reduce(xs, { count: n, into: ys })),
    job('scan', 8 * n, () => gm.inclusiveScan(y, x, { count: n })),
    sortOf('sort', n),
  ].map((each) => ({ ...each, twin: `${each.name} ${n}` }));

/** A job like one of the `linear` ones, which the first word of its name gives. */
const variant = (name: string, call: Job['call']): Job => ({
  ...linear(count).find((each) => name.startsWith(each.name))!,
  name,
  call,
});

const jobs = (): Promise<void> =>
  time([
    ...linear(count),
    variant('copy, source off by 4 B', () => gm.copy(y, x.add(1), count)),
    variant('copy, destination off by 4 B', () => gm.copy(y.add(1), x, count)),
    variant('fill, off by 4 B', () => gm.fill(y.add(1), 0x01010101, count)),
    variant('axpy, x off by 4 B', () => gm.axpy(0.5, xs.add(1), ys, count)),
    variant('axpy, y off by 4 B', () => gm.axpy(0.5, xs, ys.add(1), count)),
    variant('reduce, off by 4 B', () => gm.reduce(xs.add(1), { count, into: ys })),
    ...[12, 60, 396, 1000, 7680, 16388].map(rowsOf),
    interiorOf(quick ? 10 : 398),
    transposeOf(side, side),
    transposeOf(side - 1, side + 1),
  ]);

/** What nothing was tuned on. */
function shapes(): Promise<void> {
  const region = new DeviceMemory(x, u32, [side, side]).region([1, 1], [side - 3, side - 3]);
  return time([
    ...[3, 28, 100, 5763].map(rowsOf),
    interiorOf(quick ? 5 : 251),
    variant('copy of bytes, off by 1 B', () => gm.copy(y.cast(u8).add(1), x.cast(u8), 4 * count)),
    variant('copy within one allocation', () => gm.copy(y.add(2 * count), y, count)),
    variant('copy onto itself, off by 4 B', () => gm.copy(y.add(1), y, count)),
    transposeOf(Math.floor(0.61 * side), Math.floor(1.37 * side)),
    transposeOf(count / 4, 3),
    transposeOf(3, count / 4),
    transposeOf(count / 32, 17),
    transposeOf(2 * side - 1, 2 * side - 3, u8),
    transposeOf(side, side, gm.array(u8, 3)),
    transposeOf(side / 2, side / 2, gm.vec4f),
    variant('reduce of a region', () => gm.reduce(region, { into: y })),
    variant('scan, odd and off by 4 B', () => gm.inclusiveScan(y.add(1), x, { count: count - 3 })),
    variant('scan in place', () => gm.inclusiveScan(y, y, { count })),
    variant('scan of a region', () => gm.inclusiveScan(y, region)),
    sortOf('sort with values', count, 'x', z),
    sortOf('sort of equal keys', count, '7'),
    sortOf('sort of sorted keys', count, 'i'),
  ]);
}

function sizes(): Promise<void> {
  const all = [];
  for (let power = 10; 2 ** power <= 4 * count; power += 2) {
    all.push(...linear(2 ** power).map((each) => ({ ...each, name: `${each.name} of 2^${power}` })));
  }
  return time(all.sort((a, b) => a.name.localeCompare(b.name)));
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
  for (const { name, call } of linear(1000)) {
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
