// The few bytes of a snapshot that cross to the panel, and the edits that come back.
import { bytesOf, packed } from '../device/box.ts';
import { download } from '../device/transfer.ts';
import { roundDown, roundUp } from '../layout/arithmetic.ts';
import type { Part } from '../layout/split.ts';
import { parseScalar } from '../layout/value-text.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import { DeviceRef } from '../memory/refs.ts';
import type { Edit, Rows } from '../protocol/memory.ts';

/** Windows that are asked for together share one transfer. */
export async function readRows(
  block: DeviceAllocation,
  { offset, pitch, rows, rowBytes }: Omit<Rows, 'block'>,
): Promise<ArrayBuffer> {
  const result = new Uint8Array(rows * rowBytes);
  await block.stream.enqueue((commands) => {
    for (let row = 0, start = offset; row < rows && start < block.bytes; row++, start += pitch) {
      const end = Math.min(start + rowBytes, block.bytes);
      const first = roundDown(start, 4);
      commands.readAtEnd({ buffer: block.buffer, offset: first, size: roundUp(end, 4) - first }, (bytes) =>
        result.set(bytes.subarray(start - first, end - first), row * rowBytes),
      );
    }
  });
  return result.buffer;
}

export async function readRegion(block: DeviceAllocation, { layout, offset }: Part): Promise<ArrayBuffer> {
  const box = { shape: layout.shape, elementBytes: layout.stride };
  const bytes = new Uint8Array(bytesOf(box));
  const source = { buffer: block.buffer, offset, pitches: layout.pitches.getPitches() };
  if (bytes.length > 0)
    await block.stream.submit((commands) => download(commands, box, { ...packed(box), bytes }, source));
  return bytes.buffer;
}

export const edit = (block: DeviceAllocation, { offset, type, text }: Omit<Edit, 'block'>): Promise<void> =>
  new DeviceRef(type, block, offset, 'read_write').write(parseScalar(type, text));
