// What each input is to a kernel, from where it flows. Names are never looked at: people's vary too much.

import type { Flow } from '../../wgsl/flow/flow.ts';
import { type Guard, maskOf, subterms, type Term, Varies, varies } from '../../wgsl/flow/terms.ts';

/** The kernel expects `counter`, which varies, to stay under `bound`, which does not. */
export interface Limit {
  readonly counter: Term;
  readonly bound: Term;
  /** 1 where the counter may not reach the bound. */
  readonly gap: number;
}

/** `index` steps by `stride` for each step of `counter`. */
export interface Stride {
  readonly index: Term;
  readonly counter: Term;
  readonly stride: Term;
}

export interface Roles {
  /** Guards first, and then what wraps, clamps or normalises an id. */
  readonly limits: readonly Limit[];
  readonly strides: readonly Stride[];
  /** Where a flat number is split into coordinates. */
  readonly divisions: readonly { readonly dividend: Term; readonly divisor: Term }[];
  /** These are masks of inputs. Those that go into any index; into the end of a loop; into a guard on an id. */
  readonly indexing: bigint;
  readonly looping: bigint;
  readonly guarding: bigint;
  /** Those that multiply or divide, and so must not be 0. */
  readonly scaling: bigint;
  /** Those of which invocations read different copies. */
  readonly data: bigint;
}

export function findRoles({ terms, indexings, accesses, conditions }: Flow): Roles {
  const indices = [...new Set(indexings.map(({ index }) => index))];
  const all = [...subterms([...indices, ...conditions])];
  const having = (...operators: Term['operator'][]): Term[] =>
    all.filter(({ operator }) => operators.includes(operator));
  const isUniform = (term: Term): boolean => term.mask !== 0n && !varies(term);

  const rounded = new Set(
    terms.flatMap(({ operator, args }) => (operator === 'trunc' || operator === 'floor' ? args : [])),
  );
  const quotients = terms.filter(({ operator, args }) => operator === '/' && varies(args[0]!) && isUniform(args[1]!));
  const divisions = quotients
    .filter((term) => rounded.has(term))
    .map(({ args }) => ({ dividend: args[0]!, divisor: args[1]! }));
  // As in `uv = vec2f(id.xy) / size`.
  const shares = quotients
    .filter((term) => !rounded.has(term) && varies(term, Varies.byGroup) && !varies(term, Varies.byData))
    .map(({ args }) => ({ counter: args[0]!, bound: args[1]!, gap: 1 }));
  const divisors = maskOf(divisions.map(({ divisor }) => divisor));

  const votes = polarities(accesses.map(({ guard }) => guard));
  const guards = having('<', '<=').map((term): Limit => {
    const [small, large] = term.args as [Term, Term];
    const gap = Number(term.operator === '<');
    // `i >= n` may keep i under n or above it. The accesses that it guards tell which.
    const holds = (votes.get(term) || (varies(small) ? 1 : -1)) > 0;
    return holds ? { counter: small, bound: large, gap } : { counter: large, bound: small, gap: 1 - gap };
  });
  const wraps = having('%').flatMap(({ args }) =>
    varies(args[1]!, divisors) ? [] : { counter: args[0]!, bound: args[1]!, gap: 1 },
  );
  const clamps = having('min').flatMap(({ args }) =>
    bothWays(args).map(([counter, bound]) => ({ counter, bound, gap: 0 })),
  );

  const strides = indices.flatMap((index) =>
    [...subterms([index])]
      .filter(({ operator }) => operator === '*')
      .flatMap(({ args }) => bothWays(args))
      .flatMap(([counter, stride]) => (varies(counter) && isUniform(stride) ? { index, counter, stride } : [])),
  );

  const comparisons = having('<', '<=', '==');
  return {
    limits: [...guards, ...wraps, ...clamps, ...shares].filter(
      ({ counter, bound }) => varies(counter) && isUniform(bound),
    ),
    strides,
    divisions,
    indexing: maskOf(indices),
    looping: maskOf(comparisons.filter(({ args }) => args.some(isLoopCounter))),
    guarding: maskOf(comparisons.filter((term) => !varies(term, Varies.byData))),
    scaling: maskOf([
      ...terms.flatMap(({ operator, args }) => (operator === '/' || operator === '%' ? args[1]! : [])),
      ...having('*').flatMap(({ args }) =>
        bothWays(args).flatMap(([factor, other]) => (isUniform(factor) && other.mask !== 0n ? factor : [])),
      ),
    ]),
    data: maskOf(having('load').flatMap((load) => (varies(load) ? load.args[0]! : []))),
  };
}

/** As `start + iteration * step` is, and not an element that a loop has loaded. */
const isLoopCounter = (term: Term): boolean =>
  [...subterms([term])].some(
    ({ operator, args, mask }) =>
      operator === 'any' && args[1]!.value === Infinity && args[0]!.value !== -Infinity && mask & Varies.byIteration,
  );

const bothWays = ([a, b]: readonly Term[]): [Term, Term][] => [
  [a!, b!],
  [b!, a!],
];

/** For each comparison, how many more of the guards need it true than need it false. */
function polarities(guards: readonly (Guard | undefined)[]): Map<Term, number> {
  const votes = new Map<Term, number>();
  const weights = new Map<Guard, number>();
  for (let guard of guards) for (; guard; guard = guard.outer) weights.set(guard, (weights.get(guard) ?? 0) + 1);
  for (const [{ condition }, weight] of weights) {
    const signs = new Map([[condition, weight]]);
    for (const [term, sign] of signs) {
      if (term.operator === 'not') signs.set(term.args[0]!, -sign);
      else if (term.operator === 'and' || term.operator === 'or') for (const arg of term.args) signs.set(arg, sign);
      else votes.set(term, (votes.get(term) ?? 0) + sign);
    }
  }
  return votes;
}
