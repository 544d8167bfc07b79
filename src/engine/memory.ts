import { blocksOf } from '../inspect/blocks.ts';
import { differenceOf } from '../inspect/difference.ts';
import { recordDispatch } from '../inspect/dispatch.ts';
import { heatOf } from '../inspect/heat.ts';
import { blockOf, forgetRearranged } from '../inspect/rearrange.ts';
import { forgetUnfinished, resume } from '../inspect/resume.ts';
import { ITEMS_PER_STEP } from '../inspect/scan.ts';
import { statisticsOf } from '../inspect/statistics.ts';
import { edit, readRegion, readRows } from '../inspect/windows.ts';
import { Layout } from '../layout/layout.ts';
import type { Part } from '../layout/split.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import type { MemoryJobs, Region } from '../protocol/memory.ts';
import { Runs } from '../tuning/runs.ts';
import type { Engine, Handlers } from './engine.ts';

function open(device: GPUDevice, region: Region): [DeviceAllocation, Part] {
  const block = blocksOf(device).get(region.block);
  const layout = Layout.fromJSON(region.layout);
  // The last element may lack the padding that follows its values.
  block.require(region.offset, Math.max(layout.minBytes - layout.stride + layout.type.size, 0));
  return [block, { layout, offset: region.offset }];
}

const stepOf = ({ adapter }: Engine): number => ITEMS_PER_STEP[adapter.software ? 'software' : 'hardware'];

export const memoryJobs: Handlers<MemoryJobs> = {
  readRows: (windows, { device }) =>
    Promise.all(windows.map(async (rows) => readRows(await blockOf(device, rows.block), rows))),

  readRegion: (region, { device }) => readRegion(...open(device, region)),

  async heat(job, { device }) {
    const against = job.against === undefined ? undefined : await blockOf(device, job.against);
    return heatOf(blocksOf(device).get(job.block), against, job);
  },

  statistics(job, engine) {
    const [block, part] = open(engine.device, job);
    return resume(engine.device, JSON.stringify(job), async function* () {
      const results = [];
      for (const field of job.fields) results.push(yield* statisticsOf(block, part, field, stepOf(engine)));
      return results;
    });
  },

  async difference(job, engine) {
    const against = await blockOf(engine.device, job.against);
    const [block, part] = open(engine.device, job);
    // A rearranged copy may have been freed and made again since the last turn.
    return resume(engine.device, JSON.stringify([job, against.name]), () =>
      differenceOf(block, against, part, stepOf(engine)),
    );
  },

  async edit(job, { device }) {
    forgetRearranged(device);
    forgetUnfinished(device);
    await edit(blocksOf(device).get(job.block), job);
    return null;
  },

  holdings({ keep }, { device }) {
    const blocks = blocksOf(device);
    const kept = new Set(keep ?? blocks.ids);
    for (const block of blocks.ids) if (!kept.has(block)) blocks.release(block);
    return blocks.ids;
  },

  createBlock: ({ name, bytes }, { device }) => blocksOf(device).create(name, bytes),

  async writeBlock({ block, offset, bytes }, { device }) {
    await blocksOf(device).write(block, offset, new Uint8Array(bytes));
    return null;
  },

  async recordDispatch(job, engine, checkpoint) {
    using runs = await Runs.open(engine.device, job);
    return await recordDispatch(engine.device, await runs.named(engine.rig(checkpoint), job.name));
  },
};
