import { roundDown } from '../layout/arithmetic.ts';
import { type Box, type BufferPlacement, bytesOf, isPacked, packed } from './box.ts';
import type { Commands } from './commands.ts';
import { contiguousCopy, VECTOR_BYTES } from './copy-contiguous.ts';
import { limitsOf } from './limits.ts';
import { PARTIAL_WORDS, type Unit, unitType } from './walk-source.ts';
import { type Step, walk } from './walk.ts';

const ALIGNED = /* wgsl */ `
fn fetch(at: At) -> Value { return source[at.source + at.slot]; }
fn put(at: At, value: Value) { destination[at.destination + at.slot] = value; }`;

const UNALIGNED = /* wgsl */ `
${PARTIAL_WORDS}
// Joins the two source words under a destination word. Bytes outside the row are never put, so any word serves there.
fn fetch(at: At) -> Value {
  let byte = at.source + u32(rowByte(at) + 4);
  let last = arrayLength(&source) - 1;
  let low = source[min(byte / 4 - 1, last)];
  let high = source[min(byte / 4, last)];
  let shift = 8 * (byte % 4);
  return select((low >> shift) | (high << (32 - shift)), low, shift == 0);
}
fn put(at: At, value: Value) { putBytes(at, value, ~0u); }`;

function plan(unit: Unit): Step {
  const type = unitType(unit);
  const walker = {
    name: 'copy',
    unit,
    operands: { destination: unit === 1 ? 'atomic<u32>' : type, source: type },
    code: `alias Value = ${type};${unit === 1 ? UNALIGNED : ALIGNED}`,
  };
  return { walker };
}

/** Copies a box between any two placements, and writes no other byte. They may overlap, as with memmove. */
export function copyBox(commands: Commands, box: Box, destination: BufferPlacement, source: BufferPlacement): void {
  // WebGPU cannot read and write one buffer through two bindings.
  const from = source.buffer === destination.buffer ? snapshot(commands, box, source) : source;
  const places = [destination, from];
  const { alignment } = limitsOf(commands.device);
  if (!places.every((place) => place.offset % alignment === 0 && isPacked(box, place))) {
    return walk(commands, box, places, 1, plan);
  }
  const bulk = roundDown(bytesOf(box), VECTOR_BYTES);
  const dispatches = contiguousCopy(
    commands.device,
    destination.buffer,
    from.buffer,
    bulk,
    destination.offset,
    from.offset,
  );
  for (const dispatch of dispatches) commands.dispatch(dispatch);
  const tails = places.map(({ buffer, offset }) => ({ buffer, offset: offset + bulk, pitches: [] }));
  walk(commands, { shape: [], elementBytes: bytesOf(box) - bulk }, tails, 1, plan);
}

/** A packed copy in scratch memory. */
export function snapshot(commands: Commands, box: Box, source: BufferPlacement): BufferPlacement {
  const copy = { ...packed(box), buffer: commands.scratch(bytesOf(box)) };
  copyBox(commands, box, copy, source);
  return copy;
}
