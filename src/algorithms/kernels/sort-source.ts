// The kernels of one pass of the radix sort, which orders the keys by 8 of their bits.
import { linearEntry, times } from '../../device/pipelines.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import type { Numeric } from '../expression/arithmetic.ts';
import { teamEntry, teamSource, type Widths } from './teams.ts';

export const DIGITS = 256;

/** A crew ranks its keys together. It is a subgroup, or where there are none, as many threads as a word has bits. */
export const CREW_WITHOUT_SUBGROUPS = 32;

export interface SortShape {
  readonly type: Numeric;
  readonly threads: number;
  readonly items: number;
  readonly crews: number;
  readonly widths: Widths;
}

/** Bits that compare, as unsigned numbers, as the keys do. */
const ORDERED: Record<Numeric, string> = {
  u32: 'key',
  i32: '(key ^ 0x80000000)',
  f32: '(key ^ (u32(i32(key) >> 31) | 0x80000000))',
};

const common = (type: Numeric): string => /* wgsl */ `
// A workgroup takes a block of tiles. A dispatch reads count keys, and writes those that land in one range of the result.
struct Params {
  shift: u32, flip: u32, last: u32, tiles: u32, blocks: u32,
  firstBlock: u32, workgroups: u32, count: u32, keysIn: u32, valuesIn: u32,
  rangeStart: u32, rangeCount: u32, keysOut: u32, valuesOut: u32,
}
@group(0) @binding(0) var<uniform> params: Params;
fn digitOf(key: u32, shift: u32) -> u32 { return ((${ORDERED[type]} ^ params.flip) >> shift) & ${DIGITS - 1}; }`;

/** Counts each digit in each block. A scan of the counts, which lie digit by digit, gives where each block's keys go. */
export const countSource = ({ type, threads, items }: SortShape): string => /* wgsl */ `${common(type)}
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
var<workgroup> seen: array<atomic<u32>, ${DIGITS}>;
${linearEntry(threads)}
  if (group >= params.workgroups) { return; }
  let end = min((group + 1) * params.tiles * ${threads * items}, params.count);
  for (var i = group * params.tiles * ${threads * items} + lane; i < end; i += ${threads * items}) {
    ${times(items, (k) => `let key${k} = keys[params.keysIn + i + ${k * threads}];`)}
    ${times(items, (k) => `if (i + ${k * threads} < end) { atomicAdd(&seen[digitOf(key${k}, params.shift)], 1); }`)}
  }
  workgroupBarrier();
  for (var digit = lane; digit < ${DIGITS}; digit += ${threads}) {
    counts[digit * params.blocks + params.firstBlock + group] = atomicLoad(&seen[digit]);
  }
}`;

/** `fn rank(digit)`: how many keys with this digit the crew has seen, in earlier calls and at earlier seats. */
function rankSource({ crews, widths: { max } }: SortShape): string {
  if (max === 1) {
    return /* wgsl */ `
var<workgroup> holders: array<atomic<u32>, ${crews * DIGITS}>;
fn rank(digit: u32) -> u32 {
  let at = crew * ${DIGITS} + digit;
  atomicXor(&holders[at], 1u << seat);
  let earlier = atomicLoad(&counters[at]);
  workgroupBarrier();
  let peers = atomicLoad(&holders[at]);
  let ahead = countOneBits(peers & ((1u << seat) - 1));
  if (ahead == 0) { atomicStore(&counters[at], earlier + countOneBits(peers)); }
  workgroupBarrier();
  atomicXor(&holders[at], 1u << seat);
  return earlier + ahead;
}`;
  }
  // A ballot has a word for each 32 seats.
  const words = (line: (word: number) => string, separator?: string): string =>
    times(ceilDiv(max, 32), line, separator);
  const vote = (bit: number): string => `{
    let isSet = (digit & ${2 ** bit}) != 0;
    let votes = subgroupBallot(isSet);
    ${words((w) => `peers${w} &= select(~votes[${w}], votes[${w}], isSet);`)}
  }`;
  return /* wgsl */ `
fn seatsBelow(end: u32, word: u32) -> u32 {
  return select(0, ~0u >> (32 - min(end - 32 * word, 32)), end > 32 * word);
}
fn rank(digit: u32) -> u32 {
  ${words((w) => `var peers${w} = seatsBelow(width, ${w});`)}
  ${times(Math.log2(DIGITS), vote)}
  let ahead = ${words((w) => `countOneBits(peers${w} & seatsBelow(seat, ${w}))`, ' + ')};
  var earlier = 0u;
  if (ahead == 0) { earlier = atomicAdd(&counters[crew * ${DIGITS} + digit], ${words((w) => `countOneBits(peers${w})`, ' + ')}); }
  var leader = ~0u;
  ${words((w) => `leader = min(leader, firstTrailingBit(peers${w}) | ${32 * w});`)}
  return subgroupShuffle(earlier, leader) + ahead;
}`;
}

/**
 * Orders each tile by the digit in workgroup memory, so that keys which go to the same place leave together.
 * @param alone all keys are in one tile, so this one dispatch makes all four passes, in place
 */
export function moveSource(shape: SortShape, hasValues: boolean, alone: boolean): string {
  const { type, threads, items, crews, widths } = shape;
  const tile = threads * items;
  const each = (line: (k: number) => string): string => times(items, line, '\n    ');
  // A thread looks after this many consecutive digits.
  const owned = ceilDiv(DIGITS, threads);
  const arrays = hasValues ? ['keys', 'values'] : ['keys'];
  const buffers = [
    ...arrays.map((name) => `read_write> ${name}Out`),
    ...(alone ? [] : [...arrays.map((name) => `read> ${name}In`), 'read> blockStarts']),
  ];
  const read = (name: string, k: number): string =>
    `${name}${alone ? 'Out' : 'In'}[params.${name}In + start + first + ${k} * crewSize]`;
  const write = (name: string, k: number): string =>
    `if (to${k} < params.rangeCount) { ${name}Out[params.${name}Out + to${k}] = sorted[lane + ${k * threads}]; }`;

  return /* wgsl */ `${teamSource(threads, widths)}${common(type)}
${buffers.map((buffer, k) => `@group(0) @binding(${k + 1}) var<storage, ${buffer}: array<u32>;`).join('\n')}
alias T = u32;
fn identity() -> T { return 0; }
fn combine(a: T, b: T) -> T { return a + b; }
var<private> crew: u32;
var<private> seat: u32;
var<workgroup> counters: array<atomic<u32>, ${crews * DIGITS}>;
// From a key's place in the sorted tile to its place in the result, by digit.
var<workgroup> jumps: array<u32, ${DIGITS}>;
var<workgroup> sorted: array<u32, ${tile}>;
${rankSource(shape)}

${teamEntry(threads, widths)}
  if (group >= params.workgroups) { return; }
  let crewSize = ${widths.max === 1 ? `${CREW_WITHOUT_SUBGROUPS}u` : 'width'};
  crew = lane / crewSize;
  seat = lane % crewSize;
  let first = crew * crewSize * ${items} + seat;
  let digits = lane * ${owned};
  ${alone ? '' : times(owned, (d) => `var next${d} = blockStarts[(digits + ${d}) * params.blocks + params.firstBlock + group];`)}

  ${
    alone
      ? 'for (var shift = 0u; shift < 32; shift += 8) {\n    let start = 0u;'
      : `let end = min((group + 1) * params.tiles * ${tile}, params.count);
  for (var start = group * params.tiles * ${tile}; start < end; start += ${tile}) {\n    let shift = params.shift;`
  }
    // The last tile is filled out with keys that sort last.
    let count = params.count - start;
    ${each((k) => `let key${k} = select(params.last, ${read('keys', k)}, first + ${k} * crewSize < count);`)}
    ${each((k) => `var place${k} = rank(digitOf(key${k}, shift));`)}
    workgroupBarrier();

    // Each counter becomes where in the tile its crew's keys with that digit start.
    ${times(
      owned,
      (d) => `${times(crews, (c) => `let seen${d}_${c} = atomicLoad(&counters[${c * DIGITS + d} + digits]);`)}
    let seen${d} = ${times(crews, (c) => `seen${d}_${c}`, ' + ')};`,
    )}
    let inTeam = scanTeam(${times(owned, (d) => `seen${d}`, ' + ')});
    var before = scanTeams(inTeam.total).before + inTeam.before;
    ${times(
      owned,
      (d) => `${alone ? '' : `jumps[digits + ${d}] = next${d} - before - params.rangeStart; next${d} += seen${d};`}
    ${times(crews, (c) => `atomicStore(&counters[${c * DIGITS + d} + digits], before); before += seen${d}_${c};`)}`,
    )}
    workgroupBarrier();

    ${each((k) => `place${k} += atomicLoad(&counters[crew * ${DIGITS} + digitOf(key${k}, shift)]); sorted[place${k}] = key${k};`)}
    ${hasValues ? each((k) => `let value${k} = ${read('values', k)};`) : ''}
    ${alone ? 'storageBarrier();' : ''}
    workgroupBarrier();

    ${times(crews * owned, (k) => `atomicStore(&counters[lane + ${k * threads}], 0);`)}
    ${each((k) => {
      const at = `lane + ${k * threads}`;
      const to = alone ? at : `select(~0u, jumps[digitOf(sorted[${at}], shift)] + ${at}, ${at} < count)`;
      return `let to${k} = ${to}; ${write('keys', k)}`;
    })}
    workgroupBarrier();
    ${hasValues ? `${each((k) => `sorted[place${k}] = value${k};`)}\n    workgroupBarrier();\n    ${each((k) => write('values', k))}` : ''}
    ${alone ? 'storageBarrier();' : ''}
  }
}`;
}
