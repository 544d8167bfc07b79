import * as pc from 'playcanvas';
import { count, keys, race } from './harness.js';
import { PrefixSumKernel } from './node_modules/playcanvas/build/playcanvas/src/scene/graphics/prefix-sum-kernel.js';

// It wants a canvas, though nothing is drawn.
const canvas = { width: 1, height: 1, getContext: () => null, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
const device = new pc.WebgpuGraphicsDevice(canvas, { powerPreference: 'high-performance' });
await device.createDevice();

const storage = () => new pc.StorageBuffer(device, 4 * count, pc.BUFFERUSAGE_COPY_SRC | pc.BUFFERUSAGE_COPY_DST);
const [unsorted, sums] = [storage(), storage()];
for (const buffer of [unsorted, sums]) buffer.write(0, keys);
const sorter = new pc.ComputeRadixSort(device);
const scanner = new PrefixSumKernel(device);
scanner.resize(sums, count);

const jobs = {
  // In place, so each call scans what the last one left.
  'scan of u32': () => (scanner.dispatch(device), device.submit(), sums),
  // It always moves indices with the keys.
  'sort with values': () => (sorter.sort(unsorted, count, 32), device.submit(), sorter.sortedKeys),
};

const read = (output) => output.read(0, 4 * count, new Uint32Array(count), true);
await race('playcanvas', jobs, { wait: () => device.wgpu.queue.onSubmittedWorkDone(), read });
