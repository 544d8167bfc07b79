// Inputs that guard an id, split it into coordinates or end a loop.
import { subterms, type Term, Varies, varies } from '../../wgsl/flow/terms.ts';
import { type Choices, greatest, LARGEST, least, overruns, type Pins } from './choices.ts';
import { type Job, FEW_TURNS, scalarsIn, at, within, squareRootOf } from './job.ts';
import type { Limit } from './roles.ts';

/** Makes each bound just large enough to let every invocation through on the first turn of each loop. */
export function chooseLimits(choices: Choices, { threads }: Job, limits: readonly Limit[]): void {
  const { iterations } = choices.flow;
  const pins: Pins = [...at(iterations, 0), ...within(choices, threads)];
  const solve = ({ counter, bound, gap }: Limit, inputs: readonly Term[]): number | undefined => {
    const wanted = choices.neutral(pins).of(counter)[1] + gap;
    return least(1, LARGEST, (value) => choices.with(at(inputs, value)).neutral().of(bound)[0] >= wanted);
  };

  for (const limit of limits) {
    // In `x < width - border`, only the width makes room.
    const height = (input: Term, value: number): number =>
      choices
        .with(at([input], value))
        .neutral()
        .of(limit.bound)[0];
    const inputs = scalarsIn(choices, limit.bound.mask & ~limit.counter.mask).filter(
      (input) => height(input, LARGEST) > height(input, 1),
    );
    // Factors, as in `i < width * height`, start out equal. Each then shrinks to what the others leave it to do.
    const common = solve(limit, inputs);
    if (common === undefined) continue;
    for (const input of inputs) choices.set(input, inputs.length > 1 ? 2 ** Math.ceil(Math.log2(common)) : common);
    for (const input of inputs.toReversed()) {
      // A stencil tests x - 1, x and x + 1 against one width. The roundest answer is the one for x.
      const answers = limits
        .filter(({ bound }) => varies(bound, input.mask))
        .flatMap((other) => solve(other, [input]) ?? []);
      choices.set(
        input,
        answers.reduce((best, answer) => ((answer & -answer) > (best & -best) ? answer : best), answers[0] ?? common),
      );
    }
  }
}

/** Splits a flat id into coordinates: the innermost gets the square root of the range, and so on outwards. */
export function chooseDivisors(choices: Choices, { size }: Job): void {
  const inputsOf = ({ mask }: Term): Term[] => scalarsIn(choices, mask);
  for (const { dividend, divisor } of choices.roles.divisions.toSorted(
    (a, b) => inputsOf(a.divisor).length - inputsOf(b.divisor).length,
  )) {
    for (const input of inputsOf(divisor).filter(({ mask }) => mask & choices.roles.indexing)) {
      // A float divisor is the size of a grid's cell, over positions from 0 to 1.
      if (!input.integer && varies(dividend, Varies.byData)) choices.set(input, 1 / 16);
      else {
        // What is left of an id after its outer coordinates is still a part of the whole id.
        let whole = dividend;
        while (whole.operator === '%') whole = whole.args[0]!;
        const ranges = choices.neutral();
        choices.set(input, squareRootOf(Math.min(ranges.of(whole)[1] + 1, size) / ranges.of(divisor)[1]));
      }
    }
  }
}

/** A loop that walks a dimension of the data, as in a matrix product, gets a side's length. Any other gets a few turns. */
export function chooseTurns(choices: Choices, { size, lanes }: Job): void {
  const { roles, flow } = choices;
  const alone = !flow.indexings.some(({ index }) => varies(index, Varies.byGroup));
  const openRows = roles.strides.filter(
    ({ index, stride }) => varies(index, Varies.byGroup) && scalarsIn(choices, stride.mask).length > 0,
  );
  const loops = roles.limits.filter(
    ({ counter }) => varies(counter, Varies.byIteration) && !varies(counter, Varies.byData | Varies.byGroup),
  );

  const sides = new Map<Term, boolean>();
  for (const { counter, bound } of loops) {
    const turns = flow.iterations.filter((iteration) => subterms([counter]).has(iteration));
    const isWalked = (index: Term): boolean => turns.some((iteration) => subterms([index]).has(iteration));
    const shared = varies(counter, Varies.byLane);
    for (const input of scalarsIn(choices, bound.mask)) {
      const isRow = openRows.some(({ index, stride }) => varies(stride, input.mask) || isWalked(index));
      const isAll = alone && flow.indexings.some(({ index, binding }) => binding && isWalked(index));
      if (shared || isRow || isAll) sides.set(input, shared || sides.get(input) === true);
    }
  }
  for (const [input, shared] of sides) {
    const side = 2 ** Math.floor(Math.log2(alone ? size : squareRootOf(size)) / sides.size);
    const faults = (value: number): number => overruns(choices.with(at([input], value)).unbounded(), flow.indexings);
    const unavoidable = faults(1);
    choices.set(
      input,
      greatest(1, Math.max(side, FEW_TURNS * (shared ? lanes : 1)), (value) => faults(value) <= unavoidable),
    );
  }
  for (const { counter, bound } of loops) {
    for (const input of scalarsIn(choices, bound.mask)) {
      const start = choices.neutral().of(counter)[0];
      const turns = (value: number): boolean =>
        choices
          .with(at([input], value))
          .neutral()
          .of(bound)[0] > start;
      choices.set(input, least(FEW_TURNS, 2 ** 16, turns) ?? 0);
    }
  }
}

/** A bound on something that we cannot size, such as a running total, gets room for the whole job. */
export function chooseCapacities(choices: Choices, { size }: Job): void {
  for (const { counter, bound } of choices.roles.limits) {
    if (bound.input?.kind !== 'member' || !counter.integer || varies(bound, choices.roles.looping)) continue;
    for (const input of scalarsIn(choices, bound.mask)) choices.set(input, size);
  }
}
