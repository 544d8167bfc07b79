import type { Box } from '../../device/box.ts';
import type { Commands } from '../../device/commands.ts';
import { limitsOf } from '../../device/limits.ts';
import { times } from '../../device/pipelines.ts';
import { uniformOf } from '../../device/scalars.ts';
import { fitted, REDUCE } from '../../device/tuning.ts';
import { type Unit, unitType, type Walker } from '../../device/walk-source.ts';
import { piecesOf, unitOf, walkPiece, workgroupsOf } from '../../device/walk.ts';
import { type Address, windowOf } from '../../device/windows.ts';
import { sum } from '../../layout/arithmetic.ts';
import { expression } from '../expression/expression.ts';
import { type DeviceFormula, formulaName, formulaSource, scalarMembers } from './formula.ts';
import { type DeviceFold, teamEntry, teamSource } from './teams.ts';

/** Each workgroup writes one total. `params.extra` holds where the first goes, and how many there are. */
function walker(device: GPUDevice, formula: DeviceFormula, { operator }: DeviceFold, unit: Unit): Walker {
  const tuning = fitted(device, REDUCE[unit]);
  const widths = limitsOf(device).subgroups;
  const source: Walker['source'] = () => {
    const operands = formula.arrays.map(({ type }, k) => [`array${k}`, unitType(unit, type)] as const);
    const names = operands.map(([name]) => name);
    const code = /* wgsl */ `${teamSource(tuning.threads, widths)}
alias T = ${operator.type};
${operator.declare('combine')}
${formulaSource(formula, unit, names)}
struct Scalars { identity: T, initial: T, ${scalarMembers(formula)} }
@group(0) @binding(${operands.length + 1}) var<uniform> scalars: Scalars;
@group(0) @binding(${operands.length + 2}) var<storage, read_write> totals: array<T>;
var<private> own: T;
fn identity() -> T { return scalars.identity; }
fn put(at: At, value: Value) {
  let results = compute(at, value);
  ${times(unit / 4, (lane) => `own = combine(own, results${unit > 4 ? `[${lane}]` : ''});`)}
}`;
    const head = `${teamEntry(tuning.threads, widths)}\n  own = identity();`;
    const tail = /* wgsl */ `
  let total = scanTeams(scanTeam(own).total).total;
  if (lane == 0 && group < params.extra.y) {
    totals[params.extra.x + group] = select(total, combine(scalars.initial, total), params.extra.z != 0);
  }`;
    return { operands, code, frame: { head, tail } };
  };
  return { name: `reduce ${formulaName(formula)} by ${operator.key}`, unit, tuning, source };
}

/** Reduces a box that is not empty to one total for each workgroup, and those in turn, until one is left. */
export function reduceBox(
  commands: Commands,
  box: Box,
  formula: DeviceFormula,
  fold: DeviceFold,
  result: Address,
): void {
  const { device } = commands;
  const places = formula.arrays.map(({ place }) => place);
  const pieces = piecesOf(device, box, places, 4);
  const walkers = pieces.map((piece) => walker(device, formula, fold, unitOf(piece)));
  const counts = walkers.map((each, k) => workgroupsOf(pieces[k]!, each, each.tuning!));
  const count = sum(counts);
  const isLast = count === 1 && places.every(({ buffer }) => buffer !== result.buffer);
  const totals = isLast ? result : { buffer: commands.scratch(4 * count), offset: 0 };
  const window = windowOf(device, totals, 4 * count);
  const words = [fold.identity, isLast ? fold.initial : 0, ...formula.scalars.map(({ word }) => word)];
  const bindings = [uniformOf(commands, words), window];

  let first = (totals.offset - window.offset) / 4;
  pieces.forEach((piece, k) => {
    const extra = [first, counts[k]!, Number(isLast), 0];
    walkPiece(commands, piece, { walker: walkers[k]!, extra, bindings, written: totals.buffer });
    first += counts[k]!;
  });
  if (isLast) return;

  const { type } = fold.operator;
  const unchanged = expression('x', [
    ['x', type],
    ['i', 'u32'],
  ]);
  const rest = { expression: unchanged, arrays: [{ type, place: { ...totals, pitches: [] } }], scalars: [] };
  reduceBox(commands, { shape: [], elementBytes: 4 * count }, rest, fold, result);
}
