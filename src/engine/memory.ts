import { blocksOf } from '../inspect/blocks.ts';
import { differenceOf } from '../inspect/difference.ts';
import { planWith, recordDispatch } from '../inspect/dispatch.ts';
import { heatOf } from '../inspect/heat.ts';
import { statisticsOf } from '../inspect/statistics.ts';
import { edit, readRegion, readRows } from '../inspect/windows.ts';
import { Layout } from '../layout/layout.ts';
import type { Part } from '../layout/split.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import { chooseKernels } from '../plan/kernels.ts';
import type { MemoryJobs, Region } from '../protocol/memory.ts';
import type { Handlers } from './engine.ts';

function open(device: GPUDevice, region: Region): [DeviceAllocation, Part] {
  const block = blocksOf(device).get(region.block);
  const layout = Layout.fromJSON(region.layout);
  // The last element may lack the padding that follows its values.
  block.require(region.offset, Math.max(layout.minBytes - layout.stride + layout.type.size, 0));
  return [block, { layout, offset: region.offset }];
}

export const memoryJobs: Handlers<MemoryJobs> = {
  readRows: (windows, { device }) =>
    Promise.all(windows.map(async (rows) => readRows(blocksOf(device).get(rows.block), rows))),

  readRegion: (region, { device }) => readRegion(...open(device, region)),

  heat(job, { device }) {
    const blocks = blocksOf(device);
    return heatOf(blocks.get(job.block), job.against === undefined ? undefined : blocks.get(job.against), job);
  },

  async statistics(job, { device }, checkpoint) {
    const results = [];
    for (const [i, field] of job.fields.entries()) {
      results.push(
        await statisticsOf(...open(device, job), field, () => checkpoint('Summing up', i / job.fields.length)),
      );
    }
    return results;
  },

  difference(job, { device }, checkpoint) {
    const [block, part] = open(device, job);
    return differenceOf(block, blocksOf(device).get(job.against), part, () => checkpoint('Comparing', 0));
  },

  async edit(job, { device }) {
    await edit(blocksOf(device).get(job.block), job);
    return null;
  },

  holdings({ release }, { device }) {
    const blocks = blocksOf(device);
    for (const block of release) blocks.release(block);
    return blocks.ids;
  },

  createBlock: ({ name, bytes }, { device }) => blocksOf(device).create(name, bytes),

  async writeBlock({ block, offset, bytes }, { device }) {
    await blocksOf(device).write(block, offset, new Uint8Array(bytes));
    return null;
  },

  recordDispatch(job, engine, checkpoint) {
    const [kernel] = chooseKernels(job);
    return recordDispatch(engine.rig(checkpoint), job.source, planWith(kernel!, job.guesses));
  },
};
