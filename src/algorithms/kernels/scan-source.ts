import { accessOf, clampedLoad, times } from '../../device/pipelines.ts';
import type { Tuning } from '../../device/tuning.ts';
import type { Expression } from '../expression/expression.ts';
import { lookBackSource } from './look-back.ts';
import { teamEntry, teamSource, type Widths } from './teams.ts';

export type ScanKind = 'inclusive' | 'exclusive';

export interface ScanShape {
  /** `totals` writes only the total of each tile. */
  readonly job: ScanKind | 'totals';
  /** Tiles follow the destination's vectors. The source may be those very ones, others, or out of step with them. */
  readonly reading: 'in place' | 'vectors' | 'scalars';
  /** Whether a tile finds its own start, or is given it in `starts`. */
  readonly looksBack: boolean;
  /** Whether the source is in a buffer that the kernel writes. */
  readonly shares: boolean;
}

export const tileWordsOf = ({ threads, items }: Tuning): number => 4 * threads * items;

/** A team takes consecutive runs of one vector for each member, so its loads coalesce and need no rearranging. */
export function scanSource(
  operator: Expression,
  { job, reading, looksBack, shares }: ScanShape,
  tuning: Tuning,
  widths: Widths,
): string {
  const { threads, items } = tuning;
  const tileWords = tileWordsOf(tuning);
  const vector = {
    'in place': clampedLoad('destination', 'at / 4'),
    vectors: clampedLoad('source', 'at / 4'),
    scalars: `vec4(${times(4, (k) => clampedLoad('source', `at + ${k}`), ', ')})`,
  }[reading];
  const start = looksBack
    ? `if (team == 0) { let found = lookBack(tile, teams.total); if (member == 0) { tileStart = found; } }
  workgroupBarrier();
  let start = combine(tileStart, teams.before);`
    : 'let start = combine(starts[params.firstTile + tile], teams.before);';
  const finish =
    job === 'totals'
      ? 'if (lane == 0) { starts[params.firstTile + tile] = teams.total; }'
      : `${start}\n  ${times(items, (k) => `store(first + ${4 * k} * width, isWhole, after(start, results${k}));`)}`;
  const scanItem = (k: number): string => /* wgsl */ `
  let sums${k} = running(values${k});
  let inTeam${k} = scanTeam(sums${k}.w);
  let results${k} = after(combine(total, inTeam${k}.before), ${job === 'exclusive' ? `vec4(identity(), sums${k}.xyz)` : `sums${k}`});
  total = combine(total, inTeam${k}.total);`;

  return /* wgsl */ `${teamSource(threads, widths)}
alias T = ${operator.type};
${operator.declare('combine')}
// Elements are numbered from the start of the first one's vector, so that those from begin to end exist.
struct Params { identity: T, begin: u32, end: u32, tiles: u32, firstTile: u32, source: u32, destination: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read_write> destination: array<vec4<T>>;
@group(0) @binding(${job === 'totals' ? 2 : 3}) var<storage, ${accessOf(shares)}> source: array<${reading === 'scalars' ? 'T' : 'vec4<T>'}>;
${looksBack ? lookBackSource(tileWords) : `@group(0) @binding(1) var<storage, ${accessOf(job === 'totals')}> starts: array<T>;`}
var<workgroup> tileStart: T;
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

fn after(before: T, v: vec4<T>) -> vec4<T> { return vec4(${times(4, (k) => `combine(before, v[${k}])`, ', ')}); }

fn store(i: u32, isWhole: bool, results: vec4<T>) {
  let at = (params.destination + i) / 4;
  if (isWhole) { destination[at] = results; return; }
  ${times(4, (k) => `if (exists(i)[${k}]) { destination[at][${k}] = results[${k}]; }`)}
}

${teamEntry(threads, widths)}
  if (group >= params.tiles) { return; }
  // The totals are taken backwards, which leaves in the cache what the scan then reads first.
  let tile = ${job === 'totals' ? 'params.tiles - 1 - group' : 'group'};
  let isWhole = tile * ${tileWords} >= params.begin && (tile + 1) * ${tileWords} <= params.end;
  let first = 4 * ((tile * ${threads} + team * width) * ${items} + member);
  ${times(items, (k) => `var values${k} = load(first + ${4 * k} * width);`)}
  if (!isWhole) {
    ${times(items, (k) => `values${k} = select(vec4(identity()), values${k}, exists(first + ${4 * k} * width));`)}
  }
  var total = identity();
  ${times(items, scanItem, '')}
  let teams = scanTeams(total);
  ${finish}
}`;
}
