import { accessOf, linearEntry, times } from './pipelines.ts';
import type { Tuning } from './tuning.ts';

/**
 * A kernel that visits each slot of a box once. Its WGSL defines `Value`, `fn fetch(at: At) -> Value` and
 * `fn put(at: At, value: Value)`. `at.slot` numbers the slot in its row, and `at.NAME` is where that row starts in
 * the operand NAME, in units. `at.index` numbers the slot's first word among the words of the whole box.
 * `params.rowBytes` and the caller's `params.extra` are there too. `fetch` should only load: a thread that uses a
 * value there waits for it before it asks for the next.
 */
export interface Walker {
  /** Tells this kernel from all others. */
  readonly name: string;
  /** The bytes of an array element of each operand. At 1, a slot is a word of the first operand that a row touches. */
  readonly unit: Unit;
  /** A slot is a vector of the first operand, whatever the unit, and the slots of a row fill out its last sector. */
  readonly inSectors?: boolean;
  readonly tuning?: Tuning;
  /** Asked for only when the kernel is compiled. */
  readonly source: () => WalkerSource;
}

interface WalkerSource {
  /** The name of each operand, and the WGSL type of its array's elements. */
  readonly operands: readonly (readonly [name: string, type: string])[];
  /** Any bindings of its own follow the parameters, which follow the operands. */
  readonly code: string;
  /** For threads that work together: the entry point's head, in place of `linearEntry`, and its last statements. */
  readonly frame?: { readonly head: string; readonly tail: string };
}

export type Unit = 1 | 4 | 8 | 16;

/** The WGSL type that holds one unit of 32-bit scalars. */
export const unitType = (unit: Unit, scalar = 'u32'): string => (unit > 4 ? `vec${unit / 4}<${scalar}>` : scalar);

/** For walkers of unit 1, whose first operand is `destination`, an array of atomic words. */
export const PARTIAL_WORDS = /* wgsl */ `
// The byte of the row at which this slot's word starts: from -3, where the row starts inside the word.
fn rowByte(at: At) -> i32 { return i32(at.slot * 4) - i32(at.destination % 4); }

// Writes those bytes of a word that lie in both the row and the mask. Another row may own the rest of the word.
fn putBytes(at: At, value: u32, mask: u32) {
  let first = u32(max(-rowByte(at), 0));
  let end = u32(clamp(i32(params.rowBytes) - rowByte(at), 0, 4));
  let owned = mask & insertBits(0u, ~0u, 8 * first, 8 * (end - first));
  let word = &destination[at.destination / 4 + at.slot];
  if (owned == ~0u) {
    atomicStore(word, value);
  } else if (owned != 0) {
    atomicXor(word, (atomicLoad(word) ^ value) & owned);
  }
}`;

/**
 * Axis 0 is the slot in a row, and `rank` axes of rows follow, fastest first. A thread divides once to find its
 * first coordinate and then steps with carries: a division for each item would cost more than the memory does.
 */
export function walkSource(
  { source, unit }: Walker,
  rank: number,
  { threads, items }: Tuning,
  writable: readonly boolean[],
): string {
  const { operands, code, frame } = source();
  const names = operands.map(([name]) => name);
  const binding = (i: number): string =>
    `@group(0) @binding(${i}) var<storage, ${accessOf(writable[i]!)}> ${names[i]}: array<${operands[i]![1]}>;`;
  const rowStart = (name: string): string =>
    `params.${name}_0${times(rank, (axis) => ` + c${axis + 1} * params.${name}_${axis + 1}`, '')}`;
  const divide = (axis: number): string =>
    `var c${axis + 1} = c${axis} / params.extent${axis}; c${axis} -= c${axis + 1} * params.extent${axis};`;
  const carry = (axis: number): string =>
    `if (c${axis} >= params.extent${axis}) { c${axis} -= params.extent${axis}; c${axis + 1}++; }`;
  const at = (offset: number | string): string =>
    `At(c0, params.index + (first + ${offset}) * ${Math.ceil(unit / 4)}, ${names.map(rowStart).join(', ')})`;
  const advance = `${times(rank + 1, (axis) => `c${axis} += params.step${axis};`)} ${times(rank, carry)}`;

  return /* wgsl */ `
${code}
struct Params {
  extra: vec4u, count: u32, skew: u32, index: u32, rowBytes: u32,
  ${['extent', 'step', ...names.map((name) => `${name}_`)].map((field) => times(rank + 1, (axis) => `${field}${axis}: u32,`, ' ')).join('\n  ')}
}
struct At { slot: u32, index: u32, ${names.map((name) => `${name}: u32`).join(', ')} }
${times(names.length, binding, '\n')}
@group(0) @binding(${names.length}) var<uniform> params: Params;
${frame?.head ?? linearEntry(threads)}
  let first = group * ${threads * items} + lane - params.skew;
  var c0 = first;
  ${times(rank, divide)}
  // With a guard on each load, a driver may wait for one before it starts the next.
  if (max(first, first + ${(items - 1) * threads}) < params.count) {
    ${times(items, (k) => `let at${k} = ${at(k * threads)}; let value${k} = fetch(at${k}); ${advance}`)}
    ${times(items, (k) => `put(at${k}, value${k});`)}
  } else {
    for (var ahead = 0u; ahead < ${items > 1 ? items * threads : 0}; ahead += ${threads}) {
      let at = ${at('ahead')};
      if (first + ahead < params.count) { put(at, fetch(at)); }
      ${advance}
    }
  }
  ${frame?.tail ?? ''}
}`;
}
