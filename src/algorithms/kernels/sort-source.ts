// The kernels of one pass of the radix sort, which orders the keys by 8 of their bits.
import { clampedLoad, linearEntry, times } from '../../device/pipelines.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import type { Numeric } from '../expression/arithmetic.ts';
import { teamEntry, teamSource, type Widths } from './teams.ts';

export const DIGITS = 256;

/** A crew ranks its keys together. It is a subgroup, or where there are none, as many threads as a word has bits. */
export const CREW_WITHOUT_SUBGROUPS = 32;

export interface SortShape {
  readonly type: Numeric;
  readonly descending: boolean;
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

/** The bits of the keys that sort first and last. */
const EXTREMES: Record<Numeric, readonly [string, string]> = {
  u32: ['0u', '0xffffffffu'],
  i32: ['0x80000000u', '0x7fffffffu'],
  f32: ['0xffffffffu', '0x7fffffffu'],
};

const common = ({ type, descending }: SortShape): string => /* wgsl */ `
// A dispatch reads count keys, and writes those that land in one range of the result.
struct Params {
  shift: u32, tilesInBlock: u32, blocks: u32,
  firstTile: u32, count: u32, keysIn: u32, valuesIn: u32,
  rangeStart: u32, rangeCount: u32, keysOut: u32, valuesOut: u32,
}
@group(0) @binding(0) var<uniform> params: Params;
// Fills out the last tile. It sorts after every key, so it moves no other and lands past the end.
const FILLER = ${EXTREMES[type][descending ? 0 : 1]};
fn digitOf(key: u32, shift: u32) -> u32 { return (${descending ? '~' : ''}${ORDERED[type]} >> shift) & ${DIGITS - 1}; }`;

/**
 * A workgroup counts the digits in a block of tiles, and notes for each tile how many came before it in the block.
 * The blocks' counts lie digit by digit, so that a scan of them gives where each block's keys go.
 */
export function countSource(shape: SortShape): string {
  const { threads, items } = shape;
  const tile = threads * items;
  const eachDigit = (line: (digit: string) => string): string =>
    times(DIGITS / threads, (k) => line(`lane + ${k * threads}`));
  return /* wgsl */ `${common(shape)}
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> inBlocks: array<u32>;
@group(0) @binding(3) var<storage, read_write> beforeTiles: array<u32>;
var<workgroup> seen: array<atomic<u32>, ${DIGITS}>;
${linearEntry(threads)}
  let first = group * params.tilesInBlock;
  let end = min(first + params.tilesInBlock, (params.count + ${tile - 1}) / ${tile});
  if (first >= end) { return; }
  for (var tile = first; tile < end; tile++) {
    let i = tile * ${tile} + lane;
    ${times(items, (k) => `let key${k} = select(FILLER, ${clampedLoad('keys', `params.keysIn + i + ${k * threads}`)}, i + ${k * threads} < params.count);`)}
    ${eachDigit((digit) => `beforeTiles[tile * ${DIGITS} + ${digit}] = atomicLoad(&seen[${digit}]);`)}
    workgroupBarrier();
    ${times(items, (k) => `atomicAdd(&seen[digitOf(key${k}, params.shift)], 1);`)}
    workgroupBarrier();
  }
  let block = params.firstTile / params.tilesInBlock + group;
  ${eachDigit((digit) => `inBlocks[(${digit}) * params.blocks + block] = atomicLoad(&seen[${digit}]);`)}
}`;
}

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
  // The seats below the first peer, counted: firstTrailingBit compiles to twenty instructions on Vulkan.
  var leader = 0u;
  ${words((w) => `if (leader == ${32 * w}) { leader += countOneBits(~peers${w} & (peers${w} - 1)); }`)}
  return subgroupShuffle(earlier, leader) + ahead;
}`;
}

/**
 * Orders a tile by the digit in workgroup memory, so that keys which go to the same place leave together.
 * @param alone all keys are in one tile, so this one dispatch makes all four passes, in place
 */
export function moveSource(shape: SortShape, hasValues: boolean, alone: boolean): string {
  const { threads, items, crews, widths } = shape;
  const tile = threads * items;
  const eachItem = (line: (k: number) => string): string => times(items, line);
  // A thread looks after some consecutive digits.
  const owned = DIGITS / threads;
  const eachDigit = (line: (d: number) => string, separator?: string): string => times(owned, line, separator);
  const counter = (crew: number, d: number): string => `&counters[${crew * DIGITS + d} + digits]`;

  const arrays = hasValues ? ['keys', 'values'] : ['keys'];
  const inputs = alone ? [] : [...arrays.map((name) => `${name}In`), 'blockStarts', 'beforeTiles'];
  const buffers = [...arrays.map((name) => `read_write> ${name}Out`), ...inputs.map((name) => `read> ${name}`)];
  const read = (name: string, k: number): string =>
    clampedLoad(`${name}${alone ? 'Out' : 'In'}`, `params.${name}In + first + ${k} * crewSize`);
  const write = (name: string, k: number): string =>
    `if (to${k} < params.rangeCount) { ${name}Out[params.${name}Out + to${k}] = ${name}${k}; }`;
  const start = (d: number): string =>
    `blockStarts[(digits + ${d}) * params.blocks + tile / params.tilesInBlock] + beforeTiles[group * ${DIGITS} + digits + ${d}]`;
  const moveValues = /* wgsl */ `
  workgroupBarrier();
  ${eachItem((k) => `sorted[place${k}] = value${k};`)}
  workgroupBarrier();
  ${eachItem((k) => `let values${k} = sorted[lane + ${k * threads}];`)}
  ${eachItem((k) => write('values', k))}`;

  const pass = /* wgsl */ `
  ${eachItem((k) => `let key${k} = select(FILLER, ${read('keys', k)}, first + ${k} * crewSize < params.count);`)}
  ${eachDigit((d) => `let start${d} = ${alone ? '0u' : start(d)};`)}
  ${eachItem((k) => `var place${k} = rank(digitOf(key${k}, shift));`)}
  workgroupBarrier();

  // Each counter becomes where in the tile its crew's keys with that digit start.
  ${eachDigit((d) => times(crews, (c) => `let seen${d}_${c} = atomicLoad(${counter(c, d)});`))}
  let inTeam = scanTeam(${eachDigit((d) => times(crews, (c) => `seen${d}_${c}`, ' + '), ' + ')});
  var before = scanTeams(inTeam.total).before + inTeam.before;
  ${eachDigit(
    (d) => `jumps[digits + ${d}] = start${d} - before - params.rangeStart;
  ${times(crews, (c) => `atomicStore(${counter(c, d)}, before); before += seen${d}_${c};`)}`,
  )}
  workgroupBarrier();

  ${eachItem((k) => `place${k} += atomicLoad(&counters[crew * ${DIGITS} + digitOf(key${k}, shift)]);`)}
  ${eachItem((k) => `sorted[place${k}] = key${k};`)}
  ${hasValues ? eachItem((k) => `let value${k} = ${read('values', k)};`) : ''}
  ${alone ? 'storageBarrier();' : ''}
  workgroupBarrier();

  ${eachItem((k) => `let keys${k} = sorted[lane + ${k * threads}];`)}
  ${eachItem((k) => `let to${k} = lane + ${k * threads}${alone ? '' : ` + jumps[digitOf(keys${k}, shift)]`};`)}
  ${eachItem((k) => write('keys', k))}
  ${hasValues ? moveValues : ''}`;
  const allPasses = /* wgsl */ `for (var shift = 0u; shift < 32; shift += 8) {${pass}
  ${times(crews * owned, (k) => `atomicStore(&counters[lane + ${k * threads}], 0);`)}
  storageBarrier();
  workgroupBarrier();
  }`;

  return /* wgsl */ `${teamSource(threads, widths)}${common(shape)}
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
  if (group * ${tile} >= params.count) { return; }
  let tile = params.firstTile + group;
  let crewSize = ${widths.max === 1 ? `${CREW_WITHOUT_SUBGROUPS}u` : 'width'};
  crew = ${widths.max === 1 ? 'lane / crewSize' : 'team'};
  seat = ${widths.max === 1 ? 'lane % crewSize' : 'member'};
  let first = group * ${tile} + crew * crewSize * ${items} + seat;
  let digits = lane * ${owned};
  ${alone ? allPasses : `let shift = params.shift;${pass}`}
}`;
}
