import { accessOf, clampedLoad, times } from '../../device/pipelines.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';

export interface Tile {
  readonly threads: number;
  /** Of the source. */
  readonly columns: number;
  readonly rows: number;
  /** The bytes that offsets and pitches count in. At 1, each word of the result is put together from four bytes. */
  readonly grain: 1 | 4;
  /** In an element. */
  readonly grains: number;
  /** Each row that a tile writes is moved back to start on a multiple of this many grains. */
  readonly skew: number;
  /** Whether the source is in the destination's buffer. */
  readonly shares: boolean;
}

/** The rows above a tile that its skew can reach. */
export const haloOf = ({ skew, grains }: Pick<Tile, 'skew' | 'grains'>): number => ceilDiv(skew - 1, grains);

/** Reads rows of words into workgroup memory, and writes rows of words from its columns. */
export function transposeSource(tile: Tile): string {
  const { threads, columns, rows, grain, grains, skew } = tile;
  const perWord = 4 / grain;
  const halo = haloOf(tile);
  const wordsIn = ceilDiv(columns * grains + perWord - 1, perWord);
  const wordsOut = (rows * grains) / perWord;
  // An odd pitch puts the words of a column in different banks.
  const pitch = wordsIn | 1;

  /** A thread's places in a grid of words. */
  const eachWord = (height: number, width: number, line: (y: string, x: string, k: number) => string): string =>
    times(ceilDiv(height * width, threads), (k) =>
      threads % width === 0
        ? line(`lane / ${width} + ${(k * threads) / width}`, `lane % ${width}`, k)
        : line(`(lane + ${k * threads}) / ${width}`, `(lane + ${k * threads}) % ${width}`, k),
    );
  const inside = (k: number, words: number): string =>
    (k + 1) * threads <= words ? 'true' : `lane < ${words - k * threads}`;

  const putWord = /* wgsl */ `
  if (isIn(0)) { destination[word] = tile[row(0) * ${pitch} + part(0)]; }`;
  const putBytes = /* wgsl */ `
  var value = 0u;
  var mask = 0u;
  ${times(
    4,
    (k) => `{
    let byte = rowStart(row(${k})) % 4 + part(${k});
    value |= ((tile[row(${k}) * ${pitch} + byte / 4] >> (8 * (byte % 4))) & 0xff) << ${8 * k};
    mask |= select(0, 0xffu << ${8 * k}, isIn(${k}));
  }`,
  )}
  // At the ends of a row, another may own the rest of the word.
  if (mask == ~0u) { atomicStore(&destination[word], value); }
  else if (mask != 0) { atomicXor(&destination[word], (atomicLoad(&destination[word]) ^ value) & mask); }`;

  return /* wgsl */ `
struct Params {
  rows: u32, columns: u32,
  destination: u32, destinationSlice: u32, destinationRow: u32, source: u32, sourceSlice: u32, sourceRow: u32,
}
@group(0) @binding(0) var<storage, read_write> destination: array<${grain === 4 ? 'u32' : 'atomic<u32>'}>;
@group(0) @binding(1) var<storage, ${accessOf(tile.shares)}> source: array<u32>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> tile: array<u32, ${(rows + halo) * pitch}>;
var<private> slice: u32;
var<private> left: u32;
var<private> top: u32;
// The word being written: its column of the tile, and its first grain, counted down from the top of the halo.
var<private> column: u32;
var<private> depth: u32;

fn rowStart(y: u32) -> u32 {
  return params.source + slice * params.sourceSlice + min(top + y - ${halo}, params.rows - 1) * params.sourceRow + left * ${grains};
}
fn row(k: u32) -> u32 { return (depth + k) / ${grains}; }
fn part(k: u32) -> u32 { return column * ${grains} + (depth + k) % ${grains}; }
fn isIn(k: u32) -> bool { return left + column < params.columns && top + row(k) - ${halo} < params.rows; }

fn put(y: u32, x: u32) {
  let start = params.destination + slice * params.destinationSlice + (left + y) * params.destinationRow + top * ${grains};
  let back = start % ${skew};
  let word = (start - back) / ${perWord} + x;
  column = y;
  depth = ${halo * grains} - back + x * ${perWord};${grain === 4 ? putWord : putBytes}
}

@compute @workgroup_size(${threads})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  // Neighbouring workgroups write neighbouring bytes, which matters more than reading them.
  top = id.x * ${rows};
  left = id.y * ${columns};
  slice = id.z;
  ${eachWord(rows + halo, wordsIn, (y, x, k) => `let word${k} = ${clampedLoad('source', `rowStart(${y}) / ${perWord} + ${x}`)};`)}
  ${eachWord(rows + halo, wordsIn, (y, x, k) => `if (${inside(k, (rows + halo) * wordsIn)}) { tile[(${y}) * ${pitch} + ${x}] = word${k}; }`)}
  workgroupBarrier();
  ${eachWord(columns, wordsOut, (y, x, k) => `if (${inside(k, columns * wordsOut)}) { put(${y}, ${x}); }`)}
}`;
}
