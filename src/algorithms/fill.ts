import type { Patch } from '../device/accesses.ts';
import { type Box, collapse, forEachOffset } from '../device/box.ts';
import { fillBox, fillBoxFrom } from '../device/fill-box.ts';
import type { HostPlacement } from '../device/transfer.ts';
import type { ElementType, Value } from '../layout/types.ts';
import { type Access, maskOf, patchOf, schedule } from '../memory/allocation.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { DeviceMemory, onDevice, onHost } from '../memory/memory.ts';
import { boxOf } from '../memory/pointer.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import { heldScalar } from './numbers.ts';
import { type Destination, elementTypeOf, operand, requireUsable } from './operands.ts';

/**
 * Sets every element to `value`, where the memory is. No padding is written, between rows or inside elements.
 * @param count how many elements of a flat destination to set, if not all
 */
export async function fill<T extends ElementType>(
  destination: Destination<T>,
  value: Value<T> | ScalarOrPointer<NoInfer<T>> | DevicePtr<NoInfer<T>, Access>,
  count?: number,
): Promise<void> {
  const memory = operand(destination, elementTypeOf([destination]), count);
  requireUsable(memory, 'read_write');
  const { type } = memory;
  const box = boxOf(memory);
  const given: unknown = value;
  const held = (given instanceof ScalarOrPointer || given instanceof DevicePtr) && heldScalar(given, type, 'fill');
  const pointer = held && held.getPtr();
  if (pointer instanceof DevicePtr && memory instanceof DeviceMemory) {
    const { allocation, offset } = pointer.deref();
    return schedule([memory.allocation, allocation], (commands) =>
      fillBoxFrom(commands, box, onDevice(memory), { buffer: allocation.buffer, offset }, maskOf(type)),
    );
  }
  const patch = patchOf(type, held ? held.valueOf() : (given as Value<T>));
  if (!(memory instanceof DeviceMemory)) return fillOnHost(box, onHost(memory), patch);
  return schedule([memory.allocation], (commands) => fillBox(commands, box, onDevice(memory), patch));
}

function fillOnHost(box: Box, destination: HostPlacement, { bytes, mask }: Patch): void {
  const memory = destination.bytes;
  const [{ shape, elementBytes: rowBytes }, [rows]] = collapse(box, [destination]);
  if (rowBytes === 0) return;
  const hasHoles = mask.includes(0);
  forEachOffset(shape, rows!, rows!, (row) => {
    if (hasHoles) {
      for (let i = 0; i < rowBytes; i++) if (mask[i % mask.length]) memory[row + i] = bytes[i % bytes.length]!;
      return;
    }
    memory.set(bytes, row);
    for (let done = bytes.length; done < rowBytes; done *= 2) {
      memory.copyWithin(row + done, row, row + Math.min(done, rowBytes - done));
    }
  });
}
