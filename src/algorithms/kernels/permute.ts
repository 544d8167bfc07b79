import type { Box, BufferPlacement } from '../../device/box.ts';
import type { Commands, Window } from '../../device/commands.ts';
import { accessOf, clampedLoad, times } from '../../device/pipelines.ts';
import { type Unit, unitType, type Walker } from '../../device/walk-source.ts';
import { walk } from '../../device/walk.ts';
import { type Address, chunksOf } from '../../device/windows.ts';

export type Direction = 'gather' | 'scatter';

/** Walks the indices and the elements beside them. `params.extra` has a chunk of the table, and the whole one's length. */
const walker = (direction: Direction, unit: Unit, tableAccess: string): Walker => ({
  name: `${direction} with a table to ${tableAccess}`,
  unit,
  source() {
    const type = unitType(unit);
    const lane = (vector: string, k: number): string => (unit > 4 ? `${vector}[${k}]` : vector);
    const gathers = direction === 'gather';
    const inChunk = (k: number): string => `${lane('places', k)} < params.extra.z`;
    const entry = (k: number): string => `params.extra.x + ${lane('places', k)}`;
    const gather = /* wgsl */ `
  let found = ${type}(${times(unit / 4, (k) => clampedLoad('table', entry(k)), ', ')});
  let isHere = places < ${type}(params.extra.z);
  let element = &elements[at.elements + at.slot];
  if (all(isHere)) { *element = found; } else if (any(isHere)) { *element = select(*element, found, isHere); }`;
    const scatter = times(unit / 4, (k) => `if (${inChunk(k)}) { table[${entry(k)}] = ${lane('value.elements', k)}; }`);
    const code = /* wgsl */ `
@group(0) @binding(3) var<storage, ${tableAccess}> table: array<u32>;
// The first position whose index is out of bounds.
@group(0) @binding(4) var<storage, read_write> stray: atomic<u32>;
struct Value { indices: ${type}, elements: ${type} }
fn fetch(at: At) -> Value {
  return Value(indices[at.indices + at.slot], ${gathers ? `${type}()` : 'elements[at.elements + at.slot]'});
}
fn put(at: At, value: Value) {
  let places = value.indices - params.extra.y;
  ${gathers ? gather : scatter}
  ${times(unit / 4, (k) => `if (${lane('value.indices', k)} >= params.extra.w) { atomicMin(&stray, at.index + ${k}); }`)}
}`;
    return {
      operands: [
        ['elements', type],
        ['indices', type],
      ],
      code,
    };
  },
});

/** Moves words between the elements of a box and a packed table. What is read lies `apart` from what is written. */
export function permute(
  commands: Commands,
  direction: Direction,
  box: Box,
  places: readonly BufferPlacement[],
  table: Address,
  length: number,
  stray: Window,
): void {
  const written = direction === 'gather' ? places[0]!.buffer : table.buffer;
  const tableAccess = accessOf(table.buffer === written);
  // An index can lead anywhere, so past one binding the indices are walked once for each chunk.
  for (const { skip, first, count, window } of chunksOf(commands.device, table, length)) {
    const step = { extra: [skip, first, count, length], bindings: [window, stray], written };
    walk(commands, box, places, 4, (unit) => ({ ...step, walker: walker(direction, unit, tableAccess) }));
  }
}
