// Inputs that multiply an id on its way into an index.
import { maskOf, subterms, type Term, varies } from '../../wgsl/flow/terms.ts';
import { type Choices, LARGEST, least } from './choices.ts';
import { type Job, scalarsIn, at } from './job.ts';
import type { Limit } from './roles.ts';

/** What scales an id or a turn inside a coordinate that has a bound of its own, as a convolution's stride does, is 1. */
export function chooseSteps(choices: Choices, limits: readonly Limit[]): void {
  for (const { counter, bound } of limits) {
    const isCoordinate = choices.roles.strides.some(
      (use) => use.counter === counter || (varies(use.stride, bound.mask) && subterms([use.index]).has(counter)),
    );
    if (!isCoordinate) continue;
    for (const input of scalarsIn(choices, counter.mask & choices.roles.scaling & ~bound.mask)) choices.set(input, 1);
  }
}

/** Packs each array: a stride just clears what the index covers without it. The widest dimension goes innermost. */
export function chooseStrides(choices: Choices, { pitchesOf }: Job): void {
  const { roles, flow } = choices;
  const isOpen = ({ stride }: { stride: Term }): boolean => scalarsIn(choices, stride.mask).length > 0;
  for (let open; (open = roles.strides.filter(isOpen)).length > 0;) {
    const strides = scalarsIn(choices, maskOf(open.map(({ stride }) => stride)));
    const without = choices.with(at(strides, 0));
    const reach = (index: Term, term: Term, state: Choices): number => {
      const ranges = state.unbounded();
      const [low, high] = ranges.under(flow.indexings.find((indexing) => indexing.index === index)!.guard).of(term);
      return Number.isFinite(high - low) ? Math.max(high - low + 1, 1) : 1;
    };
    const innermost = open.filter(({ counter }) => !varies(counter, maskOf(strides)));
    const widths = (innermost.length > 0 ? innermost : open).map((use) => ({
      use,
      width: reach(use.index, use.counter, without),
    }));
    const input = scalarsIn(choices, widths.reduce((a, b) => (b.width > a.width ? b : a)).use.stride.mask)[0]!;

    const needs = open
      .filter(({ stride }) => varies(stride, input.mask))
      .map(({ index, counter }) => {
        const covered = reach(index, index, without);
        const pitches = flow.indexings.flatMap((use) => (use.index === index ? pitchesOf(use.length) : []));
        const wanted = pitches.find((pitch) => pitch >= covered) ?? covered;
        return least(1, LARGEST, (value) => slopeOf(choices.with(at([input], value)), index, counter) >= wanted) ?? 1;
      });
    choices.set(input, Math.max(...needs));
  }
}

/** How far an index moves for one step of a term inside it. */
export function slopeOf(choices: Choices, index: Term, counter: Term): number {
  const [from, to] = [0, 1].map(
    (value) => choices.neutral(at(choices.flow.iterations, 0)).fixing(counter, value).of(index)[0],
  );
  return Math.abs(to! - from!);
}
