import { bytesOf } from '../device/box.ts';
import { apart } from '../device/copy-box.ts';
import { copyOnHost } from '../device/transfer.ts';
import { ArgumentError } from '../layout/errors.ts';
import type { ElementType } from '../layout/types.ts';
import { schedule } from '../memory/allocation.ts';
import { DeviceMemory, onDevice, onHost } from '../memory/memory.ts';
import { boxOf } from '../memory/pointer.ts';
import { transposeBox } from './kernels/transpose.ts';
import { type Destination, operands, pitchesAs, requireUsable, type Source } from './operands.ts';

const swapped = (values: readonly number[]): number[] => [...values.slice(0, -2), values.at(-1)!, values.at(-2)!];

/**
 * Copies with the last two axes exchanged, so a shape of three is a batch of matrices. Either operand may be flat.
 * The two may overlap: a square matrix can be its own destination.
 */
export async function transpose<T extends ElementType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
): Promise<void> {
  const [to, from] = operands(destination, source);
  const shape = from.layout.dim > 1 ? from.shape : to.layout.dim > 1 ? swapped(to.shape) : [];
  if (shape.length < 2 || shape.length > 3) {
    throw new ArgumentError('transpose needs an operand with a shape of two or three dimensions');
  }
  const { elementBytes } = boxOf(from);
  const fromPitches = pitchesAs({ shape, elementBytes }, from);
  const toPitches = pitchesAs({ shape: swapped(shape), elementBytes }, to);
  if (!fromPitches || !toPitches) {
    throw new ArgumentError(`shape [${to.shape.join(', ')}] is not the transpose of [${from.shape.join(', ')}]`);
  }
  requireUsable(to, 'read_write');
  requireUsable(from, 'read');
  const batched = (values: readonly number[], first: number): readonly number[] =>
    shape.length === 2 ? [first, ...values] : values;
  const box = { shape: batched(shape, 1), elementBytes };
  const [writing, reading] = [batched(swapped(toPitches), 0), batched(fromPitches, 0)];

  if (!(to instanceof DeviceMemory) && !(from instanceof DeviceMemory)) {
    return copyOnHost(box, { ...onHost(to), pitches: writing }, { ...onHost(from), pitches: reading });
  }
  if (!(to instanceof DeviceMemory && from instanceof DeviceMemory)) {
    throw new ArgumentError('the operands of transpose must be all on the host or all on the device');
  }
  if (bytesOf(box) === 0) return;
  const [target, origin] = [
    { ...onDevice(to), pitches: writing },
    { ...onDevice(from), pitches: reading },
  ];
  return schedule([to.allocation, from.allocation], (commands) =>
    transposeBox(commands, box, target, ...apart(commands, [box, target], [box, origin])),
  );
}
