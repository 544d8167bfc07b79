import { type Box, type BufferPlacement, spanOf } from '../../device/box.ts';
import type { Commands } from '../../device/commands.ts';
import { copyBox } from '../../device/copy-box.ts';
import { linearEntry, program, times } from '../../device/pipelines.ts';
import { TRANSPOSE } from '../../device/tuning.ts';
import { reachOf, windowOf } from '../../device/windows.ts';
import { ceilDiv, gcd, roundUp } from '../../layout/arithmetic.ts';

const head = (type: string, threads: number): string => /* wgsl */ `
// The source has rows of columns. Offsets and pitches are in units of the arrays.
struct Params {
  rows: u32, columns: u32, across: u32, down: u32, workgroups: u32,
  destination: u32, destinationSlice: u32, destinationRow: u32, source: u32, sourceSlice: u32, sourceRow: u32,
}
@group(0) @binding(0) var<storage, read_write> destination: array<${type}>;
@group(0) @binding(1) var<storage, read> source: array<${type}>;
@group(0) @binding(2) var<uniform> params: Params;
${linearEntry(threads)}
  if (group >= params.workgroups) { return; }
  let block = ${(TRANSPOSE as any).swap ? 'vec2u(group / params.down % params.across, group % params.down)' : 'vec2u(group % params.across, group / params.across % params.down)'};
  let slice = group / (params.across * params.down);
  let origin = params.source + slice * params.sourceSlice;
  let goal = params.destination + slice * params.destinationSlice;`;

function inRegisters(): string {
  const { across } = TRANSPOSE;
  return /* wgsl */ `${head('vec4u', 256)}
  let warp = lane / 32;
  let x = block.x * 16 + warp % ${16 / across} * ${across} + lane % ${across};
  let y = block.y * 16 + warp / ${16 / across} * ${32 / across} + lane % 32 / ${across};
  if (4 * x >= params.columns || 4 * y >= params.rows) { return; }
  ${times(4, (k) => `let row${k} = source[origin + (4 * y + ${k}) * params.sourceRow + x];`)}
  ${times(4, (k) => `destination[goal + (4 * x + ${k}) * params.destinationRow + y] = vec4(${times(4, (row) => `row${row}[${k}]`, ', ')});`)}
}`;
}

function inTiles(): string {
  const { tile, threads, tiles } = TRANSPOSE;
  const step = threads / tile;
  const each = (line: (k: number) => string): string => times(tile / step, (k) => line(k * step));
  return /* wgsl */ `
var<workgroup> tile: array<u32, ${tile * (tile + 1)}>;
${head('u32', threads)}
  let x = lane % ${tile};
  let y = lane / ${tile};
  let left = block.x * ${tile};
  let top = block.y * ${tile * tiles};
  let read = origin + (top + y) * params.sourceRow + left + x;
  let write = goal + (left + y) * params.destinationRow + top + x;
  ${times(tiles, (t) => each((k) => `let value${t}_${k} = source[read + ${t * tile + k} * params.sourceRow];`))}
  ${times(
    tiles,
    (t) => `${t ? 'workgroupBarrier();' : ''}
  ${each((k) => `tile[(y + ${k}) * ${tile + 1} + x] = value${t}_${k};`)}
  workgroupBarrier();
  if (top + ${t * tile} + x < params.rows) {
  ${each((k) => `if (left + y + ${k} < params.columns) { destination[write + ${t * tile} + ${k} * params.destinationRow] = tile[x * ${tile + 1} + y + ${k}]; }`)}
  }`,
  )}
}`;
}

/** The box is the source's: slices of rows of columns. The destination's pitches are in that order too. */
export function transposeBox(
  commands: Commands,
  box: Box,
  destination: BufferPlacement,
  source: BufferPlacement,
): void {
  const { device } = commands;
  const places = [destination, source];
  const [slices, rows, columns] = box.shape as [number, number, number];
  const aligned = places.reduce(
    (unit, { offset, pitches }) => gcd(gcd(unit, offset), gcd(pitches[0]!, Math.max(pitches[1]!, pitches[2]!))),
    16,
  );
  if (box.elementBytes !== 4 || aligned < 4 || places.some((place) => spanOf(box, place) > reachOf(device)))
    return copyBox(commands, box, destination, source);
  const vectors = TRANSPOSE.registers && aligned === 16 && rows % 4 === 0 && columns % 4 === 0;
  const unit = vectors ? 16 : 4;
  const across = ceilDiv(columns, vectors ? 64 : TRANSPOSE.tile);
  const down = ceilDiv(rows, vectors ? 64 : TRANSPOSE.tile * TRANSPOSE.tiles);
  const words = [rows, columns, across, down, across * down * slices];
  const windows = places.map((place) => {
    const window = windowOf(device, place, spanOf(box, place));
    words.push(
      (place.offset - window.offset) / unit,
      place.pitches[0]! / unit,
      Math.max(place.pitches[1]!, place.pitches[2]!) / unit,
    );
    return window;
  });
  const kernel = program(device, `transpose ${vectors} ${JSON.stringify(TRANSPOSE)}`, vectors ? inRegisters : inTiles);
  commands.run(kernel, [...windows, commands.constants(words)], across * down * slices);
}
