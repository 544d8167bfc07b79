import type { Patch } from './accesses.ts';
import type { Box, BufferPlacement } from './box.ts';
import type { Commands } from './commands.ts';
import { copyBox, snapshot } from './copy-box.ts';
import { VECTOR_BYTES } from './copy-contiguous.ts';
import { PARTIAL_WORDS, type Unit, unitType, type Walker } from './walk-source.ts';
import { walk } from './walk.ts';
import type { Address } from './windows.ts';

/** For a pattern that repeats within a unit and has no holes. */
const repeating = (unit: Unit): Walker => ({
  name: 'fill',
  unit,
  source: () => ({
    operands: [['destination', unitType(unit)]],
    code: /* wgsl */ `
alias Value = ${unitType(unit)};
fn fetch(at: At) -> Value { return params.extra.${'xyzw'.slice(0, unit / 4)}; }
fn put(at: At, value: Value) { destination[at.destination + at.slot] = value; }`,
  }),
});

const tabulated = (): Walker => ({
  name: 'fill from a table',
  unit: 1,
  source: () => ({
    operands: [['destination', 'atomic<u32>']],
    code: /* wgsl */ `
// For each byte of an element, the word of the pattern that starts there, and its mask.
@group(0) @binding(2) var<storage, read> table: array<vec2u>;
alias Value = vec2u;
${PARTIAL_WORDS}
fn fetch(at: At) -> Value {
  let stride = params.extra.x;
  return table[(u32(rowByte(at) + 3) + 3 * stride - 3) % stride];
}
fn put(at: At, value: Value) { putBytes(at, value.x, value.y); }`,
  }),
});

/** The word that starts at byte `start` of an endless repetition of `bytes`. */
function wordAt(bytes: Uint8Array, start: number): number {
  let word = 0;
  for (let i = 0; i < 4; i++) word |= bytes[(start + i) % bytes.length]! << (8 * i);
  return word;
}

/** Applies a patch of `box.elementBytes` bytes to every element of a box. */
export function fillBox(commands: Commands, box: Box, destination: BufferPlacement, { bytes, mask }: Patch): void {
  const grain = box.elementBytes;
  const whole = VECTOR_BYTES % grain === 0 && !mask.includes(0);
  const extra = [0, 4, 8, 12].map((start) => wordAt(bytes, start));
  walk(commands, box, [destination], grain, (unit) => {
    if (whole && unit >= Math.max(grain, 4)) return { walker: repeating(unit), extra };
    const table = Array.from(bytes).flatMap((_, start) => [wordAt(bytes, start), wordAt(mask, start)]);
    return { walker: tabulated(), extra: [grain, 0, 0, 0], bindings: [commands.constants(table)] };
  });
}

/** As `fillBox`, with the bytes of an element on the device, which may be one of those that are filled. */
export function fillBoxFrom(
  commands: Commands,
  box: Box,
  destination: BufferPlacement,
  element: Address,
  mask: Uint8Array,
): void {
  const { buffer } = snapshot(
    commands,
    { shape: [], elementBytes: mask.lastIndexOf(0xff) + 1 },
    { ...element, pitches: [] },
  );
  const pitches = box.shape.map(() => 0);
  // One copy for each run of bytes between the element's padding.
  for (let start = mask.indexOf(0xff); start >= 0;) {
    const end = mask.includes(0, start) ? mask.indexOf(0, start) : mask.length;
    const target = { ...destination, offset: destination.offset + start };
    copyBox(commands, { ...box, elementBytes: end - start }, target, { buffer, offset: start, pitches });
    start = mask.indexOf(0xff, end);
  }
}
