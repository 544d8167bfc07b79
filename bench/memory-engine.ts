// What the Memory view asks of the engine, on a 1 GiB allocation, under Dawn.
// Run with: npm run bench -- memory-engine [SIDE]
import { create } from 'webgpu';
import { Engine } from '../src/engine/engine.ts';
import { memoryJobs } from '../src/engine/memory.ts';
import { DeviceMemory, f32, Kernel, synchronize } from '../src/index.ts';
import { blocksOf } from '../src/inspect/blocks.ts';
import { Recorder } from '../src/inspect/recorder.ts';
import { median } from '../src/measure/statistics.ts';
import { TILE, type WindowJobs } from '../src/protocol/memory.ts';

const side = Number(process.argv[2] ?? 16384);
// Exported so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create([]);
const engine = await Engine.open(gpu, 'dawn');
if (!engine) throw new Error('no WebGPU adapter');
const { device } = engine;
const image = new DeviceMemory(device, f32, [side, side]);
const waves = `@compute @workgroup_size(16, 16) fn waves(@builtin(global_invocation_id) id: vec3u) {
  image_store_at(id, sin(length(vec2f(id.xy)) / 500));
}`;
await new Kernel(device, waves).launch({ threads: [side, side] }, { image });

const rows: Record<string, { 'first, ms': number; 'median of 7, ms': number }> = {};
async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const times = [];
  for (let i = 0; i < 8; i++) {
    await synchronize(device);
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  rows[name] = {
    'first, ms': Number(times[0]!.toFixed(1)),
    'median of 7, ms': Number(median(times.slice(1)).toFixed(1)),
  };
}

const recorder = new Recorder(device);
await time('snapshot', () => recorder.inspect({ image }).then(() => synchronize(device)));
const [against, block] = blocksOf(device).ids.slice(-2) as [string, string];

async function ask<Name extends keyof WindowJobs>(name: Name, job: Parameters<WindowJobs[Name]>[0]): Promise<void> {
  while ((await memoryJobs[name](job as never, engine, () => {})) === null);
}

const fields = [{ type: f32, offset: 0 }];
const region = { block, offset: 0, layout: image.layout.toJSON() };
const plane = { offset: 0, stride: 4, pitch: 4 * side, columns: side, rows: side, end: image.layout.bytes };
const square = (count: number, first = 0): [number, number][] =>
  Array.from({ length: count * count }, (_, i) => [first + (i % count), first + Math.floor(i / count)]);
const heat = (texel: number, tiles: [number, number][], against?: string): Promise<void> =>
  ask('heat', { block, against, plane, fields, reduction: 'mean', texel: [texel, texel], tiles });

await time('heat map of all of it, 256² texels', () => heat(side / 256, square(256 / TILE)));
await time('the same, with changes marked', () => heat(side / 256, square(256 / TILE), against));
await time('min, max, mean, NaN and infinity', () => ask('statistics', { ...region, fields }));
await time('changed bytes', () => ask('difference', { ...region, against }));
await time('a jump: 4 pages of values and 4 tiles', async () => {
  const offset = image.offsetOf([side / 2, side / 2]);
  await ask(
    'readRows',
    [0, 1, 2, 3].map((page) => ({ block, offset: offset + 64 * page, pitch: plane.pitch, rows: 16, rowBytes: 64 })),
  );
  await heat(1, square(2, side / 2 / TILE));
});

console.log(`${engine.adapter.name}, ${side}² f32`);
console.table(rows);
process.exit();
