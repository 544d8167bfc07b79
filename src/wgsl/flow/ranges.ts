import type { Guard, Term } from './terms.ts';

/** Both ends included. A condition is 0 or 1. */
export type Range = readonly [low: number, high: number];

const ANYTHING: Range = [-Infinity, Infinity];
const EITHER: Range = [0, 1];

const BITWISE: Partial<Record<Term['operator'], (x: number, y: number) => number>> = {
  '&': (x, y) => x & y,
  '|': (x, y) => x | y,
  '^': (x, y) => x ^ y,
};

/** Bounds on the values of terms, given the inputs' and whatever else is assumed. They are never too narrow. */
export class Ranges {
  /** False once the assumptions contradict each other. */
  possible = true;
  /** On top of what `outer` assumes. */
  readonly #assumed: Map<Term, Range>;
  readonly #cache = new Map<Term, Range>();
  readonly #inner = new Map<Guard, Ranges>();

  constructor(
    private readonly inputRange: (input: Term) => Range,
    assumed: Iterable<readonly [Term, Range]> = [],
    private readonly outer?: Ranges,
  ) {
    this.#assumed = new Map(assumed);
  }

  /** The same, where a guard holds. */
  under(guard: Guard | undefined): Ranges {
    if (!guard) return this;
    let inner = this.#inner.get(guard);
    if (!inner) {
      const outer = this.under(guard.outer);
      inner = outer.possible ? outer.#assuming(guard.condition, 1) : outer;
      this.#inner.set(guard, inner);
    }
    return inner;
  }

  /** The same, with one term at a value that it may never really take. */
  fixing(term: Term, value: number): Ranges {
    const ranges = new Ranges(this.inputRange, [[term, [value, value]]], this);
    ranges.#cache.set(term, [value, value]);
    return ranges;
  }

  of(term: Term): Range {
    let range = this.#cache.get(term);
    if (!range) {
      if (this.outer && !this.#bearsOn(term)) range = this.outer.of(term);
      else {
        const [low, high] = this.#compute(term);
        const [least, most] = this.#assumedOf(term);
        range = [low > least ? low : least, high < most ? high : most]; // So written that NaN gives way.
      }
      this.#cache.set(term, range);
    }
    return range;
  }

  /** A term can be made of another only if it is no older and varies with all that the other does. */
  #bearsOn({ id, mask }: Term): boolean {
    for (const part of this.#assumed.keys()) if (part.id <= id && (part.mask & mask) === part.mask) return true;
    return false;
  }

  #assumedOf(term: Term): Range {
    return this.#assumed.get(term) ?? (this.outer ? this.outer.#assumedOf(term) : ANYTHING);
  }

  #assuming(condition: Term, truth: number): Ranges {
    const ranges = new Ranges(this.inputRange, [], this);
    ranges.#narrow(condition, truth, truth);
    return ranges;
  }

  #compute(term: Term): Range {
    const { operator, args } = term;
    if (operator === 'constant') return [term.value!, term.value!];
    if (operator === 'input') return this.inputRange(term);
    const a = this.of(args[0]!);
    if (operator === 'load') return a;
    if (operator === 'select') {
      const [, whenTrue, whenFalse] = args as [Term, Term, Term];
      if (a[0] === a[1]) return this.of(a[0] ? whenTrue : whenFalse);
      return hull(...this.#branch(args[0]!, 1, whenTrue), ...this.#branch(args[0]!, 0, whenFalse));
    }
    const b = args[1] ? this.of(args[1]) : a;
    const bitwise = a[0] === a[1] && b[0] === b[1] && a[0] >= 0 && b[0] >= 0 && BITWISE[operator];
    if (bitwise) return hull(bitwise(a[0], b[0]) >>> 0);
    switch (operator) {
      case 'any':
        return hull(...a, ...b);
      case '+':
        return [a[0] + b[0], a[1] + b[1]];
      case '-':
        return [a[0] - b[1], a[1] - b[0]];
      case '*':
        return corners(a, b, (x, y) => (x === 0 || y === 0 ? 0 : x * y));
      case '/':
        return b[0] <= 0 && b[1] >= 0 ? ANYTHING : corners(a, b, (x, y) => x / y);
      case '%':
        // A negative dividend is most often an unsigned one that has wrapped.
        return a[0] >= 0 && a[1] < b[0]
          ? a
          : [0, Math.max(0, Math.min(a[0] < 0 ? Infinity : a[1], b[1] - Number(term.integer)))];
      case '&':
        return a[0] < 0 && b[0] < 0 ? ANYTHING : [0, Math.min(a[0] < 0 ? Infinity : a[1], b[0] < 0 ? Infinity : b[1])];
      case '|':
      case '^':
        return a[0] < 0 || b[0] < 0
          ? ANYTHING
          : [
              operator === '|' ? Math.max(a[0], b[0]) : 0,
              Math.min(a[1] + b[1], 2 ** Math.ceil(Math.log2(Math.max(a[1], b[1]) + 1)) - 1),
            ];
      case 'min':
      case 'and':
        return [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
      case 'max':
      case 'or':
        return [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
      case 'not':
        return [1 - a[1], 1 - a[0]];
      case '<':
        return [Number(a[1] < b[0]), Number(a[0] < b[1])];
      case '<=':
        return [Number(a[1] <= b[0]), Number(a[0] <= b[1])];
      case '==':
        return a[1] < b[0] || b[1] < a[0] ? [0, 0] : a[0] === b[1] && a[1] === b[0] ? [1, 1] : EITHER;
      case 'exp2':
        return [2 ** a[0], 2 ** a[1]];
      default:
        return [Math[operator](a[0]), Math[operator](a[1])];
    }
  }

  /** One arm of a choice. Only a shallow one is worth evaluating anew under its condition, as in `select(0, i - 1, i > 0)`. */
  #branch(condition: Term, truth: number, arm: Term): Range {
    const shallow = arm.operator !== 'constant' && condition.depth + arm.depth < 16 && arm.operator !== 'select';
    const ranges = shallow ? this.#assuming(condition, truth) : this;
    return (ranges.possible ? ranges : this).of(arm);
  }

  /** Assumes that a term lies in a range, and whatever follows from that for its arguments. */
  #narrow(term: Term, from: number, to: number): void {
    const [wasLow, wasHigh] = this.of(term);
    const low = from > wasLow ? (term.integer ? Math.ceil(from) : from) : wasLow;
    const high = to < wasHigh ? (term.integer ? Math.floor(to) : to) : wasHigh;
    if (low > high) this.possible = false;
    if (!this.possible || (low === wasLow && high === wasHigh)) return;
    this.#assumed.set(term, [low, high]);
    this.#cache.clear();

    const [x, y = x] = term.args as [Term, Term?];
    if (term.args.length === 0) return;
    const [a, b] = [this.of(x), this.of(y)];
    switch (term.operator) {
      case 'not':
        return this.#narrow(x, 1 - high, 1 - low);
      case 'and':
      case 'or':
        if (low === Number(term.operator === 'and')) for (const arg of term.args) this.#narrow(arg, low, high);
        return;
      case '<':
      case '<=': {
        const gap = Number(x.integer && y.integer && (term.operator === '<') === (low === 1));
        const [small, large] = low === 1 ? [x, y] : [y, x];
        this.#narrow(small, -Infinity, this.of(large)[1] - gap);
        return this.#narrow(large, this.of(small)[0] + gap, Infinity);
      }
      case '==':
        if (low === 1) return (this.#narrow(x, ...b), this.#narrow(y, ...a));
        if (b[0] === b[1] && x.integer) this.#narrow(x, a[0] + Number(a[0] === b[0]), a[1] - Number(a[1] === b[0]));
        return;
      case '+':
        this.#narrow(x, low - b[1], high - b[0]);
        return this.#narrow(y, low - a[1], high - a[0]);
      case '-':
        this.#narrow(x, low + b[0], high + b[1]);
        return this.#narrow(y, a[0] - high, a[1] - low);
      case '*':
        if (b[0] > 0 || b[1] < 0) this.#narrow(x, ...corners([low, high], b, (p, q) => p / q));
        if (a[0] > 0 || a[1] < 0) this.#narrow(y, ...corners([low, high], a, (p, q) => p / q));
        return;
      case '/':
        if (b[0] > 0) this.#narrow(x, ...corners([low, high], b, (p, q) => p * q));
        return;
      case 'floor':
      case 'trunc':
        // Just short of the next whole number, by less than one part in any divisor that is met in practice.
        return this.#narrow(x, low > 0 ? low : low - 1, high + 1 - 2 ** -20);
      default:
    }
  }
}

const hull = (...values: number[]): Range => [Math.min(...values), Math.max(...values)];

const corners = (a: Range, b: Range, combine: (x: number, y: number) => number): Range =>
  hull(combine(a[0], b[0]), combine(a[0], b[1]), combine(a[1], b[0]), combine(a[1], b[1]));
