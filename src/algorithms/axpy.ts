import { type Box, bytesOf, forEachOffset } from '../device/box.ts';
import { snapshot } from '../device/copy-box.ts';
import { type HostPlacement, pack } from '../device/transfer.ts';
import { type Unit, unitType, type Walker } from '../device/walk-source.ts';
import { walk } from '../device/walk.ts';
import type { ScalarType } from '../layout/types.ts';
import { type Access, patchOf, schedule } from '../memory/allocation.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { ArgumentError } from '../memory/errors.ts';
import { DeviceMemory, onDevice, onHost, requireAligned } from '../memory/memory.ts';
import { requireSameType } from '../memory/refs.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import { commonBox, type Destination, operands, requireUsable, type Source } from './operands.ts';

type Arithmetic = ScalarType<'f32' | 'i32' | 'u32'>;

const walker = (scalar: string, unit: Unit): Walker => ({
  name: `axpy of ${scalar}`,
  unit,
  operands: { y: unitType(unit, scalar), x: unitType(unit, scalar) },
  code: /* wgsl */ `
alias Value = ${unitType(unit, scalar)};
fn fetch(at: At) -> Value { return bitcast<${scalar}>(params.extra.x) * x[at.x + at.slot] + y[at.y + at.slot]; }
fn put(at: At, value: Value) { y[at.y + at.slot] = value; }`,
});

/**
 * `y = a * x + y`, where the memory is. Integers wrap. A pointer in `a` is read on the device, when its turn comes.
 * Where `a` or `x` overlaps `y`, it is read before anything is written.
 * @param count how many elements of flat operands to use, if not all
 */
export async function axpy<T extends Arithmetic>(
  a: number | ScalarOrPointer<NoInfer<T>> | DevicePtr<NoInfer<T>, Access>,
  x: Source<NoInfer<T>>,
  y: Destination<T>,
  count?: number,
): Promise<void> {
  const [to, from] = operands(y, x, count);
  const type = to.type as Arithmetic;
  if (!['f32', 'i32', 'u32'].includes(type.name))
    throw new ArgumentError(`axpy takes f32, i32 or u32, not ${type.name}`);
  if (typeof a !== 'number') requireSameType(type, a.type);
  const [box, toPitches, fromPitches] = commonBox(to, from);
  requireUsable(to, 'read_write');
  requireUsable(from, 'read');
  // Unlike a null pointer in a ScalarOrPointer, a bare one has no scalar to fall back on.
  if (a instanceof DevicePtr) a.deref();
  const factor = a instanceof ScalarOrPointer ? a : new ScalarOrPointer<Arithmetic>(type, a);

  if (!(to instanceof DeviceMemory) && !(from instanceof DeviceMemory)) {
    return axpyOnHost(
      type,
      factor.valueOf(),
      box,
      { ...onHost(from), pitches: fromPitches },
      { ...onHost(to), pitches: toPitches },
    );
  }
  if (!(to instanceof DeviceMemory && from instanceof DeviceMemory)) {
    throw new ArgumentError('x and y must both be on the host or both on the device');
  }
  requireAligned(to, 4);
  requireAligned(from, 4);
  const pointer = factor.getPtr();
  const cell = pointer instanceof DevicePtr ? pointer.deref() : undefined;
  const given = cell ? undefined : new Uint32Array(patchOf(type, factor.valueOf()).bytes.buffer)[0]!;

  return schedule(
    [to.allocation, from.allocation, ...(cell ? [cell.allocation] : [])],
    (commands) => {
      const source = { ...onDevice(from), pitches: fromPitches };
      const places = [
        { ...onDevice(to), pitches: toPitches },
        from.allocation === to.allocation ? snapshot(commands, box, source) : source,
      ];
      let word = cell && { buffer: cell.allocation.buffer, offset: cell.offset, pitches: [] as readonly number[] };
      if (word?.buffer === to.allocation.buffer) word = snapshot(commands, { shape: [], elementBytes: 4 }, word);
      walk(commands, box, places, 4, (unit) => ({ walker: walker(type.name, unit), extra: word ?? [given!, 0, 0, 0] }));
    },
    from.allocation === to.allocation ? bytesOf(box) : 0,
  );
}

function axpyOnHost({ name }: Arithmetic, a: number, box: Box, source: HostPlacement, y: HostPlacement): void {
  const x = source.bytes.buffer === y.bytes.buffer ? pack(box, source) : source;
  const [xs, ys] = [x, y].map(({ bytes }) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)) as [
    DataView,
    DataView,
  ];
  forEachOffset(box.shape, x, y, (i, j) => {
    if (name === 'f32') ys.setFloat32(j, a * xs.getFloat32(i, true) + ys.getFloat32(j, true), true);
    else ys.setInt32(j, Math.imul(a, xs.getInt32(i, true)) + ys.getInt32(j, true), true);
  });
}
