import { SMALL_INTEGER } from '../../wgsl/flow/expressions.ts';
import type { Flow } from '../../wgsl/flow/flow.ts';
import type { Indexing } from '../../wgsl/flow/memory.ts';
import { type Range, Ranges } from '../../wgsl/flow/ranges.ts';
import { type Guard, type Term, varies } from '../../wgsl/flow/terms.ts';
import type { Roles } from './roles.ts';

/** No guess goes higher, so that it fits an i32. */
export const LARGEST = 2 ** 30;

export type Pins = Iterable<readonly [Term, Range]>;

/** The inputs that are decided so far, and what follows from them. */
export class Choices {
  readonly decided: Map<Term, Range>;
  readonly #bounds: bigint;

  constructor(
    readonly flow: Flow,
    readonly roles: Roles,
    decided: Pins = [],
  ) {
    this.decided = new Map(decided);
    this.#bounds = roles.limits.reduce((all, { bound }) => all | bound.mask, 0n);
  }

  with(more: Pins): Choices {
    return new Choices(this.flow, this.roles, [...this.decided, ...more]);
  }

  set(input: Term, low: number, high = low): void {
    this.decided.set(input, [low, high]);
  }

  /** The inputs among `mask` that are still to be decided, in the order that the kernel first reads them. */
  open(mask: bigint): Term[] {
    return this.flow.inputs.filter((input) => varies(input, mask) && !this.decided.has(input));
  }

  /** With each open input at the value that changes least. */
  neutral(pins?: Pins): Ranges {
    return new Ranges((input) => this.decided.get(input) ?? this.#neutral(input), pins);
  }

  /** The same, except that no open bound keeps anything out. */
  unbounded(pins?: Pins): Ranges {
    const isBound = (input: Term): boolean => varies(input, this.#bounds) || input.input!.kind === 'extent';
    return new Ranges(
      (input) => this.decided.get(input) ?? (isBound(input) ? [1, Infinity] : this.#neutral(input)),
      pins,
    );
  }

  /** With each open input at any value. */
  anything(pins?: Pins): Ranges {
    return new Ranges((input) => this.decided.get(input) ?? [input.integer ? 0 : -Infinity, Infinity], pins);
  }

  #neutral(input: Term): Range {
    if (varies(input, this.roles.data)) return [0, input.integer ? SMALL_INTEGER : 1 - 2 ** -24];
    const value = Number(!input.integer || varies(input, this.roles.scaling) || input.input!.kind !== 'member');
    return [value, value];
  }
}

/** The values that an index takes, or undefined where it is never reached. */
export function reachOf(ranges: Ranges, { index, guard }: Indexing): Range | undefined {
  const inner = ranges.under(guard);
  return inner.possible ? inner.of(index) : undefined;
}

/** How many indices are known to be able to pass the end of their arrays. */
export function overruns(ranges: Ranges, indexings: readonly Indexing[]): number {
  return indexings.filter((indexing) => {
    const high = reachOf(ranges, indexing)?.[1] ?? -1;
    return high < Infinity && high >= ranges.of(indexing.length)[1];
  }).length;
}

export const maskOfGuard = (guard: Guard | undefined): bigint =>
  guard ? guard.condition.mask | maskOfGuard(guard.outer) : 0n;

/** The least whole number from `from` to `to` that passes a test which stays passed from there on. */
export function least(from: number, to: number, passes: (value: number) => boolean): number | undefined {
  if (passes(from)) return from;
  if (!passes(to)) return undefined;
  let [failing, passing] = [from, to];
  while (passing - failing > 1) {
    // Answers are small, so while the range is wide it is halved in its logarithm.
    const middle =
      passing > 4 * (failing + 1) ? Math.floor(Math.sqrt((failing + 1) * passing)) : (failing + passing) >>> 1;
    if (passes(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}

/** The greatest that passes a test which stays failed from there on, or `from` if none does. */
export const greatest = (from: number, to: number, passes: (value: number) => boolean): number =>
  (least(from + 1, to, (value) => !passes(value)) ?? to + 1) - 1;
