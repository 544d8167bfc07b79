// Reduce, then scan: each tile's total, a scan of those, and then each tile from its own start. It reads the input
// twice, and in return no workgroup waits for another, and floats round the same way every time.
import type { Commands } from '../../device/commands.ts';
import { limitsOf } from '../../device/limits.ts';
import { program, times } from '../../device/pipelines.ts';
import { uniformOf } from '../../device/scalars.ts';
import { SCAN } from '../../device/tuning.ts';
import { type Address, chunksOf, windowOf } from '../../device/windows.ts';
import { ceilDiv, roundDown } from '../../layout/arithmetic.ts';
import type { Expression } from '../expression/expression.ts';
import { type DeviceFold, teamEntry, teamSource, type Widths } from './teams.ts';

export type ScanKind = 'inclusive' | 'exclusive';

/** Tiles follow the destination's vectors. The source may be the same ones, others, or out of step with them. */
type Reading = 'in place' | 'vectors' | 'scalars';

function source(operator: Expression, job: ScanKind | 'totals', reading: Reading, widths: Widths): string {
  const { threads, items } = SCAN;
  const from = reading === 'in place' ? 'destination' : 'source';
  const vector = reading === 'scalars' ? `vec4(${times(4, (k) => `source[at + ${k}]`, ', ')})` : `${from}[at / 4]`;
  const results =
    job === 'inclusive'
      ? (k: number) => `combine(before, sums[${k}])`
      : (k: number) => (k ? `combine(before, sums[${k - 1}])` : 'before');
  const finish =
    job === 'totals'
      ? 'if (lane == 0) { starts[params.firstTile + tile] = teams.total; }'
      : /* wgsl */ `let start = combine(starts[params.firstTile + tile], teams.before);
  ${times(items, (k) => `store(first + ${4 * k} * width, isWhole, combine(start, before${k}), sums${k});`)}`;

  return /* wgsl */ `${teamSource(threads, widths)}
alias T = ${operator.type};
${operator.declare('combine')}
// Elements are numbered from the start of the first one's vector, so that those from begin to end exist.
struct Params { identity: T, begin: u32, end: u32, tiles: u32, firstTile: u32, source: u32, destination: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, ${job === 'totals' ? 'read_write' : 'read'}> starts: array<T>;
@group(0) @binding(2) var<storage, read_write> destination: array<vec4<T>>;
@group(0) @binding(${job === 'totals' ? 2 : 3}) var<storage, read> source: array<${reading === 'scalars' ? 'T' : 'vec4<T>'}>;
fn identity() -> T { return params.identity; }

fn exists(i: u32) -> vec4<bool> {
  let each = i + vec4u(0, 1, 2, 3);
  return (each >= vec4(params.begin)) & (each < vec4(params.end));
}

fn load(i: u32) -> vec4<T> {
  let at = params.source + i;
  return ${vector};
}

fn running(v: vec4<T>) -> vec4<T> {
  let y = combine(v.x, v.y);
  let z = combine(y, v.z);
  return vec4(v.x, y, z, combine(z, v.w));
}

fn store(i: u32, isWhole: bool, before: T, sums: vec4<T>) {
  let results = vec4(${times(4, results, ', ')});
  let at = (params.destination + i) / 4;
  if (isWhole) { destination[at] = results; return; }
  ${times(4, (k) => `if (exists(i)[${k}]) { destination[at][${k}] = results[${k}]; }`)}
}

${teamEntry(threads, widths)}
  if (group >= params.tiles) { return; }
  // The totals are taken backwards, which leaves in the cache what the scan reads first.
  let tile = ${job === 'totals' ? 'params.tiles - 1 - group' : 'group'};
  let isWhole = tile * ${4 * threads * items} >= params.begin && (tile + 1) * ${4 * threads * items} <= params.end;
  let first = 4 * ((tile * ${threads} + team * width) * ${items} + member);
  ${times(items, (k) => `var values${k} = load(first + ${4 * k} * width);`)}
  if (!isWhole) {
    ${times(items, (k) => `values${k} = select(vec4(identity()), values${k}, exists(first + ${4 * k} * width));`)}
  }
  var total = identity();
  ${times(
    items,
    (k) => /* wgsl */ `let sums${k} = running(values${k});
  let scanned${k} = scanTeam(sums${k}.w);
  let before${k} = combine(total, scanned${k}.before);
  total = combine(total, scanned${k}.total);`,
  )}
  let teams = scanTeams(total);
  ${finish}
}`;
}

/** Whether the vectors over some words end inside their buffer, as they may not in one of the caller's own. */
export const hasRoomForVectors = ({ buffer, offset }: Address, count: number): boolean =>
  offset + 4 * count <= roundDown(buffer.size, 16);

/** The source is the destination itself, or in another buffer. The destination `hasRoomForVectors`. */
export function scanWords(
  commands: Commands,
  kind: ScanKind,
  destination: Address,
  from: Address,
  count: number,
  fold: DeviceFold,
): void {
  const { device } = commands;
  const tileWords = 4 * SCAN.threads * SCAN.items;
  const head = (destination.offset % 16) / 4;
  const inStep = from.offset % 16 === 4 * head && hasRoomForVectors(from, count);
  const reading = inStep ? 'vectors' : 'scalars';
  const aligned = { buffer: destination.buffer, offset: destination.offset - 4 * head };
  const chunks = chunksOf(device, aligned, head + count, tileWords, 16);
  const tiles = ceilDiv(head + count, tileWords);
  const starts = tiles > 1 ? { buffer: commands.scratch(4 * tiles), offset: 0 } : uniformOf(commands, [fold.initial]);

  const passes = chunks.map(({ first, count: end, window, skip }) => {
    const begin = first === 0 ? head : 0;
    const offset = from.offset + 4 * (first + begin - head);
    const read = windowOf(device, { buffer: from.buffer, offset }, 4 * (end - begin), inStep ? 16 : 4);
    const workgroups = ceilDiv(end, tileWords);
    // Where the source starts its binding, the index of element 0 is negative, and wraps.
    const words = [fold.identity, begin, end, workgroups, first / tileWords, (offset - read.offset) / 4 - begin, skip];
    return { shared: [commands.constants(words), windowOf(device, starts, 4 * tiles)], window, read, workgroups };
  });
  const kernel = (job: ScanKind | 'totals', how: Reading): ReturnType<typeof program> =>
    program(device, `scan ${job} by ${fold.operator.key}, ${how}, ${SCAN.threads} × ${SCAN.items}`, () =>
      source(fold.operator, job, how, limitsOf(device).subgroups),
    );

  if (tiles > 1) {
    for (const { shared, read, workgroups } of passes.toReversed()) {
      commands.run(kernel('totals', reading), [...shared, read], workgroups);
    }
    scanWords(commands, 'exclusive', starts, starts, tiles, fold);
  }
  for (const { shared, window, read, workgroups } of passes) {
    if (from.buffer === destination.buffer) commands.run(kernel(kind, 'in place'), [...shared, window], workgroups);
    else commands.run(kernel(kind, reading), [...shared, window, read], workgroups);
  }
}
