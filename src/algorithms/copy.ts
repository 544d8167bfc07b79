import { bytesOf } from '../device/box.ts';
import { copyBox } from '../device/copy-box.ts';
import { copyOnHost, download, upload } from '../device/transfer.ts';
import { ArgumentError } from '../layout/errors.ts';
import type { ElementType } from '../layout/types.ts';
import { schedule } from '../memory/allocation.ts';
import { DeviceMemory, onDevice, onHost } from '../memory/memory.ts';
import { copyTexture, isTexture, type TextureOperand } from './copy-texture.ts';
import { commonBox, type Destination, operands, requireUsable, type Source } from './operands.ts';

/**
 * `cudaMemcpy` in every direction and dimension: copies each element, and writes no byte between rows.
 * The two may overlap, as with memmove. Host memory is read before the call returns, and filled once it resolves.
 * @param count how many elements of flat operands to copy, if not all
 */
export function copy<T extends ElementType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
  count?: number,
): Promise<void>;
export function copy(destination: TextureOperand, source: Source<ElementType>): Promise<void>;
export function copy(destination: Destination<ElementType>, source: TextureOperand): Promise<void>;
export async function copy(
  destination: Destination<ElementType> | TextureOperand,
  source: Source<ElementType> | TextureOperand,
  count?: number,
): Promise<void> {
  if (count !== undefined && (isTexture(destination) || isTexture(source))) {
    throw new ArgumentError('a copy with a texture takes no count; pass { texture, origin, size }');
  }
  if (isTexture(destination)) return copyTexture('to', destination, source as Source<ElementType>);
  if (isTexture(source)) return copyTexture('from', source, destination);

  const [to, from] = operands(destination, source, count);
  const [box, toPitches, fromPitches] = commonBox(to, from);
  requireUsable(from, 'read');
  if (bytesOf(box) === 0) return;

  if (to instanceof DeviceMemory) {
    requireUsable(to, 'read_write');
    const target = { ...onDevice(to), pitches: toPitches };
    if (!(from instanceof DeviceMemory)) {
      const origin = { ...onHost(from), pitches: fromPitches };
      return to.allocation.stream.submit((commands) => upload(commands, box, target, origin));
    }
    const origin = { ...onDevice(from), pitches: fromPitches };
    return schedule([to.allocation, from.allocation], (commands) => copyBox(commands, box, target, origin));
  }

  const target = { ...onHost(to), pitches: toPitches };
  if (!(from instanceof DeviceMemory)) {
    requireUsable(to, 'read_write');
    return copyOnHost(box, target, { ...onHost(from), pitches: fromPitches });
  }
  // Downloads land in order, so this one need not wait for an earlier one to the same memory.
  to.allocation.requireWritable(to.access, to.offset);
  const origin = { ...onDevice(from), pitches: fromPitches };
  const done = from.allocation.stream.submit((commands) => download(commands, box, target, origin));
  return to.allocation.awaiting(to.offset, to.layout.minBytes, done);
}
