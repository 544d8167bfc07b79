import { clamp, product } from '../../layout/arithmetic.ts';
import { SMALL_INTEGER } from '../../wgsl/flow/expressions.ts';
import type { Range, Ranges } from '../../wgsl/flow/ranges.ts';
import { maskOf, subterms, type Term, Varies, varies } from '../../wgsl/flow/terms.ts';
import { type Choices, greatest, LARGEST, least, maskOfGuard, overruns, type Pins, reachOf } from './choices.ts';
import type { Limit } from './roles.ts';

/** The job that inputs are chosen for. */
export interface Job {
  /** By axis. They need not fill their last workgroups. */
  readonly threads: readonly number[];
  readonly isRagged?: boolean;
  readonly lanes: number;
  /** How much data there is to be: the invocations, or with one workgroup only, what it should loop over. */
  readonly size: number;
  /** The row and slice pitches, in elements, that the run block gives the array of an `extent` input. */
  readonly pitchesOf: (length: Term) => readonly number[];
}

/** The turns of a loop that repeats work and does not walk data, such as a filter's radius. */
const FEW_TURNS = 4;

/** The length of an array that data is scaled into, as a histogram is. */
const BINS = 256;

/** Decides every input that an index or a guard depends on, so that the whole job is done and stays in bounds. */
export function chooseInputs(choices: Choices, job: Job): void {
  const { limits } = choices.roles;
  const extents = choices
    .open(maskOf(limits.map(({ bound }) => bound)))
    .filter(({ input }) => input!.kind === 'extent');
  const onIds = limits.filter(({ counter }) => varies(counter, Varies.byGroup) && !varies(counter, Varies.byData));
  const isSettled = ({ counter }: Limit): boolean => choices.open(counter.mask & choices.roles.scaling).every(isGrid);

  chooseLimits(
    choices,
    job,
    onIds.filter((limit) => isSettled(limit) && !varies(limit.counter, Varies.byIteration)),
  );
  chooseLimits(choices, job, onIds.filter(isSettled));
  // Some lengths are needed now, as strides or as the ends of loops.
  const ends = maskOf(limits.filter((limit) => !onIds.includes(limit)).map(({ bound }) => bound));
  chooseExtents(choices, job, choices.roles.scaling | ends);
  chooseDivisors(choices, job);
  chooseTurns(choices, job);
  chooseSteps(choices, onIds);
  chooseLimits(choices, job, onIds.filter(isSettled));
  choosePositions(choices);
  chooseStrides(choices, job);
  chooseData(choices, job);
  chooseLimits(choices, job, limits);
  chooseCapacities(choices, job);
  chooseTheRest(choices);
  chooseExtents(choices, job, maskOf(choices.flow.inputs));
  widenExtents(choices, job, extents);
}

const isGrid = ({ input }: Term): boolean => input!.kind === 'workgroups';

const scalarsIn = (choices: Choices, mask: bigint): Term[] => choices.open(mask & ~choices.roles.data);

const at = (inputs: readonly Term[], value: number): Pins => inputs.map((input) => [input, [value, value]]);

const within = ({ flow }: Choices, threads: readonly number[]): Pins =>
  flow.globalId.map((id, axis) => [id, [0, threads[axis]! - 1]]);

/** Makes each bound just large enough to let every invocation through on the first turn of each loop. */
function chooseLimits(choices: Choices, { threads }: Job, limits: readonly Limit[]): void {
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
function chooseDivisors(choices: Choices, { size }: Job): void {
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

const squareRootOf = (value: number): number => 2 ** Math.ceil(Math.log2(clamp(value || 1, 1, LARGEST)) / 2);

/** A loop that walks a dimension of the data, as in a matrix product, gets a side's length. Any other gets a few turns. */
function chooseTurns(choices: Choices, { size, lanes }: Job): void {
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

/** What scales an id or a turn inside a coordinate that has a bound of its own, as a convolution's stride does, is 1. */
function chooseSteps(choices: Choices, limits: readonly Limit[]): void {
  for (const { counter, bound } of limits) {
    const isCoordinate = choices.roles.strides.some(
      (use) => use.counter === counter || (varies(use.stride, bound.mask) && subterms([use.index]).has(counter)),
    );
    if (!isCoordinate) continue;
    for (const input of scalarsIn(choices, counter.mask & choices.roles.scaling & ~bound.mask)) choices.set(input, 1);
  }
}

/** Packs each array: a stride just clears what the index covers without it. The widest dimension goes innermost. */
function chooseStrides(choices: Choices, { pitchesOf }: Job): void {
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

/** Floats that index are positions. Where their neighbours lie below them too, they keep clear of 0. */
function choosePositions(choices: Choices): void {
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
function chooseData(choices: Choices, { size }: Job): void {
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

/** A bound on something that we cannot size, such as a running total, gets room for the whole job. */
function chooseCapacities(choices: Choices, { size }: Job): void {
  for (const { counter, bound } of choices.roles.limits) {
    if (bound.input?.kind !== 'member' || !counter.integer || varies(bound, choices.roles.looping)) continue;
    for (const input of scalarsIn(choices, bound.mask)) choices.set(input, size);
  }
}

/** Offsets, flags and modes: of a few small values, the first that lets the most accesses happen in bounds. */
function chooseTheRest(choices: Choices): void {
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

/** An array or a texture is as large as its indices reach. Where they are unknown, it is as large as the job. */
function chooseExtents(choices: Choices, { size, threads, isRagged }: Job, among: bigint): void {
  const ranges = choices.unbounded(isRagged ? within(choices, threads) : []);
  for (const length of choices.open(among)) {
    if (length.input?.kind !== 'extent') continue;
    const { binding, axis } = length.input;
    const isFlat = product(threads) === threads[0];
    const isBins = choices.roles.strides.some(
      ({ counter, stride }) => varies(stride, length.mask) && varies(counter, Varies.byData),
    );
    const usual =
      binding.kind === 'buffer'
        ? isBins
          ? BINS
          : size
        : axis > 1
          ? FEW_TURNS
          : isFlat
            ? squareRootOf(size)
            : threads[axis]!;
    const reaches = choices.flow.indexings
      .filter((indexing) => indexing.length === length)
      .flatMap((use) => {
        const high = reachOf(ranges, use)?.[1] ?? -1;
        // An index this far out is a hash, cut down by something that we did not follow.
        return high < 0 ? [] : high < Math.max(1024 * size, 2 ** 24) ? Math.floor(high) + 1 : usual;
      });
    choices.set(length, reaches.length > 0 ? Math.max(...reaches) : usual);
  }
}

/** A guard on an array's own length may be too loose, as when the kernel reads at twice the id that it tests. */
function widenExtents(choices: Choices, job: Job, lengths: readonly Term[]): void {
  for (const length of lengths) {
    const uses = choices.flow.indexings.filter((indexing) => indexing.length === length);
    const faults = overruns(choices.neutral(), uses);
    if (faults === 0) continue;
    const trial = choices.with([]);
    trial.decided.delete(length);
    chooseExtents(trial, job, length.mask);
    if (overruns(trial.neutral(), uses) < faults) choices.set(length, ...trial.decided.get(length)!);
  }
}
