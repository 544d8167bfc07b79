import { product } from '../../layout/arithmetic.ts';
import { builtinsOf } from '../../wgsl/builtins.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import { type Flow, followFlow } from '../../wgsl/flow/flow.ts';
import type { Range } from '../../wgsl/flow/ranges.ts';
import { type Input, type Term, varies } from '../../wgsl/flow/terms.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { Choices, greatest, overruns } from './choices.ts';
import { axesOf, fitGrid, gridOf, mostInRow, mostUseful, spread, workgroupsFor } from './grid.ts';
import { chooseInputs } from './inputs.ts';
import { findRoles, type Roles } from './roles.ts';

/** What the run block has settled. */
export interface Given {
  readonly threads: readonly number[] | undefined;
  /** Arrays are to fit exactly those threads, and not the whole of their last workgroups. */
  readonly isRagged?: boolean;
  /** Of its largest array, slowest dimension first. */
  readonly shape: readonly number[] | undefined;
  readonly rangeOf: (input: Input) => Range | undefined;
  /** In elements, narrowest first, for the array of an `extent` input. */
  readonly pitchesOf: (input: Input) => readonly number[];
}

export interface Guessed {
  readonly workgroups: readonly number[];
  /** A value or a range for each input that the kernel's indices and guards depend on. */
  readonly inputs: readonly { readonly input: Input; readonly range: Range }[];
  /** Every input that the kernel reads. */
  readonly read: readonly Input[];
  /** The length of a row of an `extent` input's array, where the kernel indexes it by rows. */
  readonly rowOf: (input: Input) => number | undefined;
  /** Whether another size would have given another job. */
  readonly scales: boolean;
}

/** A row of this many invocations is no row of data, but a long line folded to fit WebGPU's limit. */
const FOLDED_ROW = 2 ** 17;

/** Chooses a dispatch, sizes and values under which a kernel does its work, in bounds, by following its data flow. */
export class Guesser {
  readonly #flow: Flow;
  readonly #roles: Roles;
  readonly #axes: readonly number[];
  readonly #workgroupSize: readonly number[];

  constructor(entry: EntryPoint, overrides: Overrides) {
    this.#flow = followFlow(entry, overrides);
    this.#roles = findRoles(this.#flow);
    this.#workgroupSize = entry.workgroupSize(overrides);
    const axes = axesOf(this.#flow);
    // A kernel may use its id as a seed alone.
    const takesId = ['global_invocation_id', 'workgroup_id'].some((builtin) => builtinsOf(entry).has(builtin));
    this.#axes = axes.length === 0 && takesId ? [0] : axes;
  }

  /** @param size the invocations, where nothing given sets them */
  guess(given: Given, size: number): Guessed {
    const [flow, axes, workgroupSize] = [this.#flow, this.#axes, this.#workgroupSize];
    const known = new Choices(flow, this.#roles);
    for (const input of flow.inputs) {
      const range = given.rangeOf(input.input!);
      if (range) known.set(input, ...range);
    }
    const complete = (threads: readonly number[]): Choices => {
      const choices = known.with(gridOf(flow, workgroupsFor(threads, workgroupSize)));
      const data = axes.length === 0 ? (given.shape ? product(given.shape) : size) : product(threads);
      chooseInputs(choices, {
        threads,
        isRagged: given.isRagged,
        lanes: workgroupSize[0]!,
        size: data,
        pitchesOf: ({ input }) => (input ? given.pitchesOf(input) : []),
      });
      return choices;
    };

    const { threads: wanted, scales } = given.threads
      ? { threads: given.threads, scales: false }
      : this.#threads(known, given, size);
    let threads = workgroupSize.map((_, axis) => wanted[axis] ?? 1);
    let choices = complete(threads);
    // One guessed row length may serve two axes, as in a transpose. The narrower one then widens to fill its rows.
    const widened = threads.map((count, axis) => {
      const isGuessed = !given.threads && mostInRow(known, axis) === Infinity && mostInRow(choices, axis) < Infinity;
      return isGuessed ? mostInRow(choices, axis) * workgroupSize[axis]! : count;
    });
    if (!given.shape && widened.some((count, axis) => count > threads[axis]!)) choices = complete((threads = widened));

    const fixed = flow.indexings.filter(({ length }) => known.open(length.mask).length === 0);
    const faults = (state: Choices): number => overruns(state.neutral(), fixed);
    if (!given.threads && faults(choices) > 0) {
      // Some array has a size of its own, so the job shrinks to fit it.
      const unavoidable = faults(complete([1, 1, 1]));
      const fits = (trial: readonly number[]): boolean => faults(complete(trial)) <= unavoidable;
      const culprit = axes.findLast((axis) => fits(threads.with(axis, 1)));
      const widest = culprit === undefined ? Math.max(...threads) : threads[culprit]!;
      const shrunk = (width: number): number[] =>
        threads.map((count, axis) => (axis === (culprit ?? axis) ? Math.ceil((count * width) / widest) : count));
      threads = shrunk(greatest(1, widest, (width) => fits(shrunk(width))));
      choices = complete(threads);
    }

    const workgroups = workgroupsFor(threads, workgroupSize);
    return {
      workgroups: given.threads ? workgroups : fitGrid(choices, workgroups, axes),
      inputs: [...choices.decided].flatMap(([term, range]) =>
        known.decided.has(term) ? [] : { input: term.input!, range },
      ),
      read: flow.inputs.map(({ input }) => input!),
      rowOf: (input) =>
        this.#rowOf(
          choices,
          flow.inputs.find((term) => term.input === input)!,
        ),
      scales,
    };
  }

  #threads(known: Choices, { shape }: Given, size: number): { threads: number[]; scales: boolean } {
    const workgroupSize = this.#workgroupSize;
    const isFolded =
      this.#axes.length > 1 && mostInRow(known, 0) * workgroupSize[0]! >= FOLDED_ROW && mostInRow(known, 0) < Infinity;
    const axes = isFolded ? [0] : this.#axes;
    const threads = spread(shape ? product(shape) : size, axes, workgroupSize);
    if (shape?.length === axes.length) axes.forEach((axis, i) => (threads[axis] = shape.at(-1 - i)!));
    else if (shape && axes.length === 1) threads[axes[0]!] = product(shape);

    // A guard on a number from the run block is the size of the job. One on a constant is only its ceiling.
    const sized = [...known.decided.keys()].some((input) =>
      this.#roles.limits.some(({ bound }) => varies(bound, input.mask)),
    );
    let scales = !shape && axes.length === 0;
    for (const axis of axes) {
      const most = mostUseful(known, axis) * workgroupSize[axis]!;
      // So is a row length from the run block, where no shape says more.
      const fillsRow = !shape && mostInRow(known, axis) < mostInRow(new Choices(this.#flow, this.#roles), axis);
      if (most <= threads[axis]! || ((sized || fillsRow) && most < Infinity)) threads[axis] = most;
      else scales ||= !shape;
    }
    return { threads, scales };
  }

  #rowOf(choices: Choices, length: Term): number | undefined {
    const ranges = choices.neutral();
    const indices = new Set(this.#flow.indexings.filter((use) => use.length === length).map(({ index }) => index));
    return this.#roles.strides
      .filter(({ index }) => indices.has(index))
      .map(({ stride }) => ranges.of(stride)[1])
      .find(
        (row) => Number.isInteger(row) && row > 4 && row < ranges.of(length)[1] && ranges.of(length)[1] % row === 0,
      );
  }
}
