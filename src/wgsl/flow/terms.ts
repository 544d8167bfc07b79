// Scalar arithmetic over what is unknown until a kernel runs. It is all real-valued: nothing wraps, and an integer
// division is a `trunc` of a `/`. That is exact for the indices and guards of a kernel that works.

import type { Binding } from '../shader.ts';

/** A number that whoever runs the kernel supplies. */
export type Input = { readonly integer: boolean } & (
  | { readonly kind: 'workgroups'; readonly axis: number }
  | { readonly kind: 'override'; readonly name: string }
  /** The length of a runtime-sized array, or one side of a texture. */
  | { readonly kind: 'extent'; readonly binding: Binding; readonly axis: number }
  /** One scalar member of a buffer. Inside an array it stands for all its copies, and for every lane of a vector. */
  | { readonly kind: 'member'; readonly binding: Binding; readonly member: readonly string[]; readonly lane?: number }
);

type Arithmetic =
  '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | 'min' | 'max' | 'floor' | 'ceil' | 'trunc' | 'exp2' | 'sqrt';
type Logic = '<' | '<=' | '==' | 'and' | 'or' | 'not' | 'select';

/** `any` is some value from its first argument to its second. `load` is one copy of an input, at the indices that follow. */
export type Operator = Arithmetic | Logic | 'any' | 'load' | 'constant' | 'input';

export interface Term {
  readonly id: number;
  readonly operator: Operator;
  readonly args: readonly Term[];
  readonly integer: boolean;
  /** What it varies with: the bits of `Varies`, and one for each input. */
  readonly mask: bigint;
  readonly depth: number;
  readonly value?: number;
  readonly input?: Input;
}

export const Varies = {
  byGroupAxis: [1n, 2n, 4n],
  byGroup: 7n,
  byLane: 8n,
  byIteration: 16n,
  byData: 32n,
  /** With a loop variable's last value, while its step is being worked out. */
  byItself: 64n,
  atAll: 127n,
} as const;

/** Anything deeper is mixing bits and not computing an address. */
const MAX_DEPTH = 120;

const ROUNDING = new Set<Operator>(['floor', 'ceil', 'trunc', '<', '<=', '==']);

/** Makes terms. Equal ones are the same object, so what a guard says of an expression holds wherever it recurs. */
export class Terms {
  readonly inputs: Term[] = [];
  readonly #known = new Map<string, Term>();
  #count = 0;

  /** Every term of arithmetic or logic so far. */
  get all(): Term[] {
    return [...this.#known.values()];
  }

  constant(value: number): Term {
    return this.#shared(`${value}`, () => ({ ...this.#term('constant', []), value, integer: Number.isInteger(value) }));
  }

  input(key: string, input: Input): Term {
    return this.#shared(`input ${key}`, () => {
      const mask = (Varies.atAll + 1n) << BigInt(this.inputs.length);
      const term = { ...this.#term('input', []), integer: input.integer, mask, input };
      this.inputs.push(term);
      return term;
    });
  }

  /** A value of its own, between two others. */
  any(low: Term, high: Term, mask = 0n, integer = low.integer || high.integer): Term {
    const term = this.#term('any', [low, high]);
    return term.depth > MAX_DEPTH ? this.unknown(term.mask | mask) : { ...term, mask: term.mask | mask, integer };
  }

  unknown(mask: bigint, integer = false): Term {
    return this.any(this.constant(-Infinity), this.constant(Infinity), mask, integer);
  }

  apply(operator: Operator, ...args: Term[]): Term {
    if (operator === 'select' && args[1] === args[2]) return args[1]!;
    return this.#shared(`${operator} ${args.map(({ id }) => id).join()}`, () => {
      const term = this.#term(operator, args);
      if (term.depth > MAX_DEPTH) return this.unknown(term.mask, term.integer);
      if (operator !== 'load') return term;
      return { ...term, integer: args[0]!.integer, mask: term.mask | (term.mask & Varies.atAll && Varies.byData) };
    });
  }

  #term(operator: Operator, args: readonly Term[]): Term {
    return {
      id: this.#count++,
      operator,
      args,
      integer:
        ROUNDING.has(operator) || (operator !== '/' && operator !== 'sqrt' && args.every(({ integer }) => integer)),
      mask: maskOf(args),
      depth: 1 + Math.max(0, ...args.map(({ depth }) => depth)),
    };
  }

  #shared(key: string, make: () => Term): Term {
    let term = this.#known.get(key);
    if (!term) this.#known.set(key, (term = make()));
    return term;
  }
}

export const maskOf = (terms: readonly Term[]): bigint => terms.reduce((all, { mask }) => all | mask, 0n);

export const varies = (term: Term, mask: bigint = Varies.atAll): boolean => (term.mask & mask) !== 0n;

/** Every term that goes into some roots, each once. What only picks an array's element does not go into its value. */
export function subterms(roots: Iterable<Term>): Set<Term> {
  const found = new Set(roots);
  for (const { operator, args } of found)
    for (const arg of operator === 'load' ? args.slice(0, 1) : args) found.add(arg);
  return found;
}

/** The conditions that hold at one place in a kernel, innermost first. */
export interface Guard {
  readonly condition: Term;
  readonly outer: Guard | undefined;
}
