import { type Box, type BufferPlacement, bytesOf, isPacked, packed, spanOf } from './box.ts';
import type { Commands, Window } from './commands.ts';
import { PARTIAL_WORDS, type Unit, unitType, type Walker } from './walk-source.ts';
import { type Step, walk } from './walk.ts';
import { overlap, windowOf } from './windows.ts';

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
  const source: Walker['source'] = () => ({
    operands: [
      ['destination', unit === 1 ? 'atomic<u32>' : type],
      ['source', type],
    ],
    code: `alias Value = ${type};${unit === 1 ? UNALIGNED : ALIGNED}`,
  });
  return { walker: { name: 'copy', unit, source } };
}

/** Copies a box between any two placements, and writes no other byte. They may overlap, as with memmove. */
export function copyBox(commands: Commands, box: Box, destination: BufferPlacement, source: BufferPlacement): void {
  walk(commands, box, apart(commands, box, [destination, source]), 1, plan);
}

/**
 * Placements that one kernel can bind together, of which it writes the first. WebGPU lets a buffer that is written be
 * bound again only over other bytes, so a source that comes too close is replaced with a copy.
 */
export function apart(commands: Commands, box: Box, places: readonly BufferPlacement[]): BufferPlacement[] {
  const { buffer } = places[0]!;
  const taken: Window[] = [];
  return places.map((place) => {
    if (place.buffer !== buffer) return place;
    const window = windowOf(commands.device, place, spanOf(box, place));
    if (taken.some((other) => overlap(window, other))) return snapshot(commands, box, place);
    taken.push(window);
    return place;
  });
}

/** Lets `work` write a box as one packed run: where it is if `usable`, and else in scratch memory. */
export function asRun(
  commands: Commands,
  box: Box,
  place: BufferPlacement,
  { keep, usable = true }: { readonly keep: boolean; readonly usable?: boolean },
  work: (run: BufferPlacement) => void,
): void {
  if (usable && isPacked(box, place)) return work(place);
  const run = keep ? snapshot(commands, box, place) : { ...packed(box), buffer: commands.scratch(bytesOf(box)) };
  work(run);
  copyBox(commands, box, place, run);
}

/** A packed copy in scratch memory. */
export function snapshot(commands: Commands, box: Box, source: BufferPlacement): BufferPlacement {
  const copy = { ...packed(box), buffer: commands.scratch(bytesOf(box)) };
  copyBox(commands, box, copy, source);
  return copy;
}
