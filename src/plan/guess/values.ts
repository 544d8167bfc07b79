// The contents of arrays that index, and the scalars that no other rule has decided.
import { SMALL_INTEGER } from '../../wgsl/flow/expressions.ts';
import type { Range, Ranges } from '../../wgsl/flow/ranges.ts';
import { varies } from '../../wgsl/flow/terms.ts';
import { type Choices, greatest, maskOfGuard, overruns, reachOf } from './choices.ts';
import { type Job, scalarsIn, at } from './job.ts';

/** Floats that index are positions. Where their neighbours lie below them too, they keep clear of 0. */
export function choosePositions(choices: Choices): void {
  const { roles, flow } = choices;
  for (const input of choices.open(roles.data & roles.indexing).filter(({ integer }) => !integer)) {
    const uses = flow.indexings.filter(({ index }) => varies(index, input.mask));
    const under = (range: Range): Ranges => choices.with([[input, range]]).unbounded();
    const negatives = (ranges: Ranges): number => uses.filter((use) => (reachOf(ranges, use)?.[0] ?? 0) < 0).length;
    const away: Range = [2, 2 + SMALL_INTEGER];
    if (negatives(under(away)) < negatives(under([0, 1])) && overruns(under(away), uses) === 0)
      choices.set(input, ...away);
  }
}

/** Data that indexes is spread as widely as stays in bounds. Data that ends a loop stays small. */
export function chooseData(choices: Choices, { size }: Job): void {
  const { roles, flow } = choices;
  for (const input of choices.open(roles.data & roles.indexing).filter(({ integer }) => integer)) {
    const uses = flow.indexings.filter(({ index }) => varies(index, input.mask));
    const trial = (range: Range): Choices => choices.with([[input, range]]);
    const extent = (most: number): number => {
      const ranges = trial([0, most]).unbounded();
      return Math.max(0, ...uses.map((use) => reachOf(ranges, use)?.[1] ?? 0).filter(Number.isFinite));
    };
    const room = Math.max(size, extent(SMALL_INTEGER));
    const unavoidable = overruns(trial([0, 0]).unbounded(), uses);
    const fits = (most: number): boolean =>
      overruns(trial([0, most]).unbounded(), uses) <= unavoidable && extent(most) <= room;
    const isOpaque = extent(size) === extent(0);
    choices.set(input, 0, greatest(0, isOpaque || varies(input, roles.looping) ? SMALL_INTEGER : size - 1, fits));
  }
}

/** Offsets, flags and modes: of a few small values, the first that lets the most accesses happen in bounds. */
export function chooseTheRest(choices: Choices): void {
  const { roles, flow } = choices;
  for (const input of scalarsIn(choices, roles.indexing | roles.looping | roles.guarding)) {
    if (input.input!.kind === 'extent') continue;
    const accesses = flow.accesses.filter(({ guard }) => maskOfGuard(guard) & input.mask);
    const uses = flow.indexings.filter(({ index, guard }) => (index.mask | maskOfGuard(guard)) & input.mask);
    const score = (value: number): number => {
      const ranges = choices.with(at([input], value)).unbounded();
      const reached = accesses.filter(({ guard }) => ranges.under(guard).possible);
      const negatives = uses.filter(
        (use) => (reachOf(ranges, use)?.[0] ?? 0) < 0 && varies(use.index, input.mask),
      ).length;
      const writes = reached.some((access) => access.writes) ? accesses.length : 0;
      return reached.length + writes - 2 * (overruns(ranges, uses) + negatives);
    };
    const small = input.integer ? [0, 1, 2, 3, 4, 16, 256] : [1, 0.5, 0, -1, 16, 256];
    const candidates = small.filter((value) => value !== 0 || !varies(input, roles.scaling));
    const scores = candidates.map(score);
    choices.set(input, candidates[scores.indexOf(Math.max(...scores))]!);
  }
}
