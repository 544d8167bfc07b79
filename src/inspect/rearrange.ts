// Two arrays with the same elements can be compared byte for byte once they lie alike.
import { type Box, type BufferPlacement, packed } from '../device/box.ts';
import { copyBox, snapshot } from '../device/copy-box.ts';
import { perDevice } from '../device/per-device.ts';
import { Layout } from '../layout/layout.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import type { Region, Source } from '../protocol/memory.ts';
import type { BlockId } from '../protocol/snapshots.ts';
import { blocksOf } from './blocks.ts';

/** The view makes one comparison at a time, so only the latest is kept. */
const latest = perDevice((): { key?: string; block?: BlockId } => ({}));

/** Drops the rearranged copy, whose originals may have changed. */
export function forgetRearranged(device: GPUDevice): void {
  const held = latest(device);
  if (held.block) blocksOf(device).release(held.block);
  held.key = held.block = undefined;
}

export async function blockOf(device: GPUDevice, source: Source): Promise<DeviceAllocation> {
  const [blocks, held, key] = [blocksOf(device), latest(device), JSON.stringify(source)];
  if (typeof source === 'string') return blocks.get(source);
  if (held.key === key && blocks.ids.includes(held.block!)) return blocks.get(held.block!);

  forgetRearranged(device);
  const { bytes } = blocks.get(source.like.block);
  const block = blocks.create('a comparison', bytes);
  Object.assign(held, { key, block });
  const locate = ({ block, offset, layout }: Region): [Box, BufferPlacement] => [
    { shape: layout.shape, elementBytes: Layout.fromJSON(layout).stride },
    { buffer: blocks.get(block).buffer, offset, pitches: layout.pitches },
  ];
  const [from, [box, to]] = [locate(source.from), locate({ ...source.like, block })];
  // Whatever lies between the elements is `like`'s own, and so never differs.
  const around = blocks.write(block, 0, { buffer: blocks.get(source.like.block).buffer, offset: 0, size: bytes });
  const elements = blocks.get(block).stream.submit((commands) => {
    copyBox(commands, box, to, { ...snapshot(commands, ...from), ...packed(box) });
  });
  await Promise.all([around, elements]);
  return blocks.get(block);
}
