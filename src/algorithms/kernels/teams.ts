// How the threads of a workgroup combine values. A team is a subgroup, or where there are none, a single thread.
import type { Limits } from '../../device/limits.ts';
import { linearEntry, times } from '../../device/pipelines.ts';
import type { Word } from '../../device/scalars.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import type { Expression } from '../expression/expression.ts';

export type Widths = Limits['subgroups'];

/** An associative operator, and what comes before the first element. */
export interface DeviceFold {
  readonly operator: Expression;
  readonly identity: number;
  readonly initial: Word;
}

/** Each thread adds up this many teams' totals itself. More take a second step, and a second barrier. */
const ROW = 16;

/**
 * `scanTeam` and `scanTeams`, for a kernel that has `T`, `fn combine(a: T, b: T) -> T` and `fn identity() -> T`, and
 * starts with `teamEntry`. They keep their operands in order, so `combine` need not commute. It must come first.
 */
export function teamSource(threads: number, { min, max }: Widths): string {
  const teams = ceilDiv(threads, min);
  const rows = ceilDiv(teams, ROW);
  const step = (power: number): string =>
    `{ let earlier = subgroupShuffleUp(sum, ${2 ** power}u); if (member >= ${2 ** power}) { sum = combine(earlier, sum); } }`;
  const inTeam = /* wgsl */ `
  var sum = value;
  ${times(Math.log2(max), step)}
  let before = subgroupShuffleUp(sum, 1u);
  return Scanned(select(before, identity(), member == 0), subgroupShuffle(sum, width - 1));`;
  const inOneRow = /* wgsl */ `
  var all = Scanned(identity(), identity());
  ${times(teams, (t) => `if (team == ${t}) { all.before = all.total; } if (${t} < count) { all.total = combine(all.total, teamTotals[${t}]); }`)}
  return all;`;
  const inRows = /* wgsl */ `
  if (member == 0 && team * ${ROW} < count) {
    var sum = identity();
    for (var t = team * ${ROW}; t < min(team * ${ROW} + ${ROW}, count); t++) {
      let next = combine(sum, teamTotals[t]);
      teamTotals[t] = sum;
      sum = next;
    }
    rowTotals[team] = sum;
  }
  workgroupBarrier();
  var all = Scanned(identity(), identity());
  for (var row = 0u; row * ${ROW} < count; row++) {
    if (team / ${ROW} == row) { all.before = combine(all.total, teamTotals[team]); }
    all.total = combine(all.total, rowTotals[row]);
  }
  return all;`;

  return /* wgsl */ `${max > 1 ? 'enable subgroups;\n// Whole teams take each branch, which the compiler cannot see.\ndiagnostic(off, subgroup_uniformity);' : ''}
var<private> width: u32;
var<private> team: u32;
var<private> member: u32;
var<workgroup> teamTotals: array<T, ${teams}>;
var<workgroup> rowTotals: array<T, ${rows}>;

struct Scanned { before: T, total: T }

// Over the members of a team.
fn scanTeam(value: T) -> Scanned { ${max > 1 ? inTeam : 'return Scanned(identity(), value);'} }

// Over the teams of the workgroup, given the total of each. Two calls need a barrier between them.
fn scanTeams(total: T) -> Scanned {
  let count = ${threads} / width;
  if (member == 0) { teamTotals[team] = total; }
  workgroupBarrier();
  ${rows > 1 ? inRows : inOneRow}
}`;
}

/**
 * As `linearEntry`. It takes a subgroup to be consecutive threads, as in a workgroup of one dimension they are in practice,
 * though WebGPU does not say so. Numbering subgroups from an atomic counter instead costs an H200 up to a third.
 */
export function teamEntry(threads: number, { min, max }: Widths): string {
  if (max === 1) return `${linearEntry(threads)}\n  width = 1; team = lane;`;
  return /* wgsl */ `
@compute @workgroup_size(${threads})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u,
        @builtin(local_invocation_index) thread: u32,
        @builtin(subgroup_invocation_id) invocation: u32, @builtin(subgroup_size) size: u32) {
  let group = id.y * grid.x + id.x;
  width = ${min === max ? min : 'size'};
  member = invocation;
  team = thread / width;
  let lane = team * width + member;`;
}
