import { ceilDiv, product } from '../../layout/arithmetic.ts';
import type { Flow } from '../../wgsl/flow/flow.ts';
import type { Range } from '../../wgsl/flow/ranges.ts';
import { maskOf, subterms, type Term, Varies, varies } from '../../wgsl/flow/terms.ts';
import { type Choices, greatest, maskOfGuard, overruns, type Pins } from './choices.ts';
import { slopeOf } from './strides.ts';

/** WebGPU's limit for one axis. A kernel that has work for this many is taken to have no end. */
const MOST_WORKGROUPS = 65_535;

/** Enough of a kernel's indices to tell how its arrays are laid out. */
const INDICES_TO_STUDY = 32;

/** The axes on which workgroups do different things. */
export function axesOf({ indexings, accesses }: Flow): number[] {
  const mask = accesses.reduce(
    (all, { guard }) => all | maskOfGuard(guard),
    maskOf(indexings.map(({ index }) => index)),
  );
  return [0, 1, 2].filter((axis) => mask & Varies.byGroupAxis[axis]!);
}

export const gridOf = ({ grid }: Flow, workgroups: readonly number[]): Pins =>
  grid.map((input, axis): [Term, Range] => [input, [workgroups[axis]!, workgroups[axis]!]]);

export const workgroupsFor = (threads: readonly number[], workgroupSize: readonly number[]): number[] =>
  workgroupSize.map((size, axis) => ceilDiv(threads[axis] ?? 1, size));

/** `size` invocations, in powers of two spread evenly over some axes. */
export function spread(size: number, axes: readonly number[], workgroupSize: readonly number[]): number[] {
  const threads = [...workgroupSize];
  while (axes.length > 0 && product(threads) < size)
    threads[axes.reduce((a, b) => (threads[b]! < threads[a]! ? b : a))]! *= 2;
  return threads;
}

/** The most workgroups along an axis that each have work of their own, as far as the decided inputs tell. */
export function mostUseful(choices: Choices, axis: number): number {
  const { flow } = choices;
  const writes = flow.accesses.filter((access) => access.writes);
  const work = writes.length > 0 ? writes : flow.accesses;
  const isBusy = (count: number): boolean => {
    const ranges = choices.anything([[flow.groupId[axis]!, [count - 1, count - 1]]]);
    return work.some(({ guard }) => ranges.under(guard).possible);
  };
  const busy = isBusy(1) ? greatest(1, MOST_WORKGROUPS, isBusy) : Infinity;
  return Math.min(busy === MOST_WORKGROUPS ? Infinity : busy, mostInRow(choices, axis));
}

/** In `y * 4096 + x`, workgroups past x = 4096 would do the next row's work again. */
export function mostInRow(choices: Choices, axis: number): number {
  const id = choices.flow.groupId[axis]!;
  const indices = new Set(
    choices.flow.indexings
      .map(({ index }) => index)
      .filter((index) => varies(index, Varies.byGroupAxis[axis]) && !varies(index, Varies.byData)),
  );
  const isId = (term: Term): boolean => term.operator === 'any' && varies(term, Varies.byGroup | Varies.byLane);
  /** As the `corner.y + step` that is multiplied by a row's length. */
  const isRow = (term: Term): boolean => varies(term, Varies.byGroup) && !varies(term, Varies.byGroupAxis[axis]);
  let most = Infinity;
  for (const index of [...indices]
    .filter(({ mask }) => choices.open(mask & ~id.mask & choices.roles.scaling).length === 0)
    .slice(0, INDICES_TO_STUDY)) {
    const step = slopeOf(choices, index, id);
    const others = [...subterms([index])].flatMap((term) =>
      term.operator === '*' ? term.args.filter(isRow) : term !== id && isId(term) ? term : [],
    );
    for (const other of others) {
      const steps = slopeOf(choices, index, other) / step;
      if (steps > 1) most = Math.min(most, Math.ceil(steps));
    }
  }
  return most;
}

/** Once every input is decided: the grid that does all of the job that they describe, and no more. */
export function fitGrid(choices: Choices, workgroups: readonly number[], axes: readonly number[]): number[] {
  const { flow } = choices;
  const fitted = [...workgroups];
  const readsGrid = [
    ...subterms([...flow.indexings.map(({ index }) => index), ...flow.conditions].filter((term) => term.mask)),
  ].some((term) => !flow.groupId.some((id) => id.args[1] === term) && term.args.some((arg) => flow.grid.includes(arg)));
  if (readsGrid) return fitted;
  const faults = (grid: readonly number[]): number =>
    overruns(choices.with(gridOf(flow, grid)).neutral(), flow.indexings);
  const unavoidable = faults(workgroups);
  for (const axis of axes) {
    const useful = mostUseful(choices.with(gridOf(flow, fitted.with(axis, MOST_WORKGROUPS))), axis);
    const inBounds = (count: number): boolean => faults(fitted.with(axis, count)) <= unavoidable;
    const count =
      useful <= fitted[axis]! ? useful : greatest(fitted[axis]!, Math.min(useful, MOST_WORKGROUPS), inBounds);
    if (count < MOST_WORKGROUPS) fitted[axis] = count;
  }
  return fitted;
}
