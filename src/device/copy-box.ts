import { roundUp } from '../layout/arithmetic.ts';
import { type Box, type BufferPlacement, bytesOf, isPacked, packed, spanOf } from './box.ts';
import type { Commands, Window } from './commands.ts';
import { clampedLoad, times } from './pipelines.ts';
import { SECTOR_BYTES, WHOLE_SECTORS } from './tuning.ts';
import { PARTIAL_WORDS, type Unit, unitType, type Walker } from './walk-source.ts';
import { type Piece, type Step, walk } from './walk.ts';
import { overlap, windowOf } from './windows.ts';

const ALIGNED = /* wgsl */ `
fn fetch(at: At) -> Value { return source[at.source + at.slot]; }
fn put(at: At, value: Value) { destination[at.destination + at.slot] = value; }`;

const UNALIGNED = /* wgsl */ `
${PARTIAL_WORDS}
// Joins the two source words under a destination word. Bytes outside the row are never put, so any word serves there.
fn fetch(at: At) -> Value {
  let byte = at.source + u32(rowByte(at) + 4);
  let low = ${clampedLoad('source', 'byte / 4 - 1')};
  let high = ${clampedLoad('source', 'byte / 4')};
  let shift = 8 * (byte % 4);
  return select((low >> shift) | (high << (32 - shift)), low, shift == 0);
}
fn put(at: At, value: Value) { putBytes(at, value, ~0u); }`;

/**
 * For rows that start on a sector and end inside one. Reading the rest of that sector and writing it back unchanged is
 * up to 1.6 times as fast as leaving it to the cache. Nothing else can write those bytes while the dispatch runs.
 */
function inSectors(unit: 1 | 4): Walker {
  const words = (from: number): string => `vec4(${times(4, (k) => clampedLoad('source', `word + ${from + k}`), ', ')})`;
  const shifted = `select((${words(0)} >> shift) | (${words(1)} << (32 - shift)), ${words(0)}, shift.x == 0)`;
  const source: Walker['source'] = () => ({
    operands: [
      ['destination', 'vec4u'],
      ['source', 'u32'],
    ],
    code: /* wgsl */ `
struct Value { given: vec4u, old: vec4u }
fn fetch(at: At) -> Value {
  var old: vec4u;
  if (16 * at.slot + 16 > params.rowBytes) { old = destination[at.destination / ${16 / unit} + at.slot]; }
  let word = at.source / ${4 / unit} + 4 * at.slot;
  let shift = vec4(8 * (at.source % ${4 / unit}));
  return Value(${unit === 4 ? words(0) : shifted}, old);
}
fn put(at: At, value: Value) {
  let bytes = vec4u(clamp(i32(params.rowBytes - 16 * at.slot) - vec4(0, 4, 8, 12), vec4(0), vec4(4)));
  let kept = select(vec4(~0u) << (8 * bytes), vec4u(), bytes == vec4(4));
  destination[at.destination / ${16 / unit} + at.slot] = (value.given & ~kept) | (value.old & kept);
}`,
  });
  return { name: 'copy in sectors', unit, inSectors: true, tuning: WHOLE_SECTORS, source };
}

function endsInsideSectors({ box, places }: Piece): boolean {
  const { buffer, offset, pitches } = places[0]!;
  return (
    box.shape.length > 0 &&
    box.elementBytes > SECTOR_BYTES &&
    box.elementBytes % SECTOR_BYTES !== 0 &&
    [offset, ...pitches].every((bytes) => bytes % SECTOR_BYTES === 0) &&
    roundUp(offset + spanOf(box, places[0]!), SECTOR_BYTES) <= buffer.size
  );
}

function plan(unit: Unit, piece: Piece): Step {
  if (endsInsideSectors(piece)) return { walker: inSectors(unit === 1 ? 1 : 4) };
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
  walk(commands, box, [destination, ...apart(commands, [box, destination], [box, source])], 1, plan);
}

type Placed = readonly [Box, BufferPlacement];

/** Whether the bindings of two boxes would share bytes. */
export function collide(device: GPUDevice, a: Placed, b: Placed): boolean {
  const bindingOf = ([box, place]: Placed): Window => windowOf(device, place, spanOf(box, place));
  return a[1].buffer === b[1].buffer && overlap(bindingOf(a), bindingOf(b));
}

/**
 * Where a kernel that writes one box can read some others. WebGPU lets a buffer that is written be bound again only
 * as writable and over other bytes, so a source that comes too close is replaced with a copy.
 */
export function apart<Sources extends Placed[]>(
  commands: Commands,
  written: Placed,
  ...sources: Sources
): { [K in keyof Sources]: BufferPlacement } {
  const taken = [written];
  return sources.map((source) => {
    if (taken.some((other) => collide(commands.device, source, other))) return snapshot(commands, ...source);
    if (source[1].buffer === written[1].buffer) taken.push(source);
    return source[1];
  }) as { [K in keyof Sources]: BufferPlacement };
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
