import { roundDown, roundUp } from '../layout/arithmetic.ts';
import {
  type Box,
  type BufferPlacement,
  bytesOf,
  collapse,
  forEachOffset,
  isPacked,
  packed,
  type Placement,
  spanOf,
} from './box.ts';
import type { Commands } from './commands.ts';
import { copyBox, snapshot } from './copy-box.ts';
import { UPLOAD_BYTES } from './tuning.ts';

export interface HostPlacement extends Placement {
  readonly bytes: Uint8Array;
}

/** Below this, a loop over the bytes beats making a subarray. */
const SHORT_ROW_BYTES = 32;

/** Copies a box within host memory. The two placements may overlap, as with memmove. */
export function copyOnHost(box: Box, destination: HostPlacement, source: HostPlacement): void {
  if (bytesOf(box) === 0) return;
  const from = source.bytes.buffer === destination.bytes.buffer ? pack(box, source) : source;
  const [{ shape, elementBytes }, [to, rows]] = collapse(box, [destination, from]);
  forEachOffset(shape, to!, rows!, (at, start) => {
    if (elementBytes >= SHORT_ROW_BYTES) destination.bytes.set(from.bytes.subarray(start, start + elementBytes), at);
    else for (let i = 0; i < elementBytes; i++) destination.bytes[at + i] = from.bytes[start + i]!;
  });
}

/** A packed copy, filled out to whole words. */
export function pack(box: Box, source: HostPlacement): HostPlacement {
  const copy = { ...packed(box), bytes: new Uint8Array(roundUp(bytesOf(box), 4)) };
  copyOnHost(box, copy, source);
  return copy;
}

/** It writes through the queue, ahead of anything already encoded, so it needs a submission of its own. */
export function upload(commands: Commands, box: Box, destination: BufferPlacement, source: HostPlacement): void {
  const size = roundUp(bytesOf(box), 4);
  const wholeWords = size === bytesOf(box);
  const { bytes, offset } = wholeWords && isPacked(box, source) ? source : pack(box, source);
  const direct = wholeWords && isPacked(box, destination) && destination.offset % 4 === 0;
  const target = direct ? destination : { ...packed(box), buffer: commands.scratch(size) };
  const { queue } = commands;
  for (let done = 0; done < size; done += UPLOAD_BYTES) {
    if (done > 0) queue.submit([]);
    const part = Math.min(UPLOAD_BYTES, size - done);
    queue.writeBuffer(target.buffer, target.offset + done, bytes, offset + done, part);
  }
  if (!direct) copyBox(commands, box, destination, target);
}

/** It reads at the end of the submission, so nothing may follow it there. Padding does not cross the bus. */
export function download(commands: Commands, box: Box, destination: HostPlacement, source: BufferPlacement): void {
  const from = isPacked(box, source) ? source : snapshot(commands, box, source);
  const offset = roundDown(from.offset, 4);
  const size = roundUp(from.offset + spanOf(box, from), 4) - offset;
  commands.readAtEnd({ buffer: from.buffer, offset, size }, (bytes) => {
    copyOnHost(box, destination, { bytes, offset: from.offset - offset, pitches: from.pitches });
  });
}
