import { ArgumentError } from '../layout/errors.ts';
import { requireOptions } from '../layout/given.ts';
import type { Numeric } from './expression/arithmetic.ts';
import { type Expression, expression, type Parameter } from './expression/expression.ts';

/** Your own is an associative WGSL expression of `a` and `b`, with the value that it leaves any other unchanged by. */
export type Operator = 'sum' | 'min' | 'max' | { readonly expression: string; readonly identity: number };

/** An operator for one type. */
export interface Monoid {
  readonly expression: Expression;
  readonly identity: number;
  /** On the host. */
  readonly combine: (a: number, b: number) => number;
}

const LEAST = { f32: -Infinity, i32: -(2 ** 31), u32: 0 };
const GREATEST = { f32: Infinity, i32: 2 ** 31 - 1, u32: 2 ** 32 - 1 };

/** Floats add up in double precision: one at a time in f32, ones would stop counting at 2^24. */
const ADD: Record<Numeric, Monoid['combine']> = {
  f32: (a, b) => a + b,
  i32: (a, b) => (a + b) | 0,
  u32: (a, b) => (a + b) >>> 0,
};

export function monoidOf(operator: Operator, type: Numeric): Monoid {
  const parameters = ['a', 'b'].map((name): Parameter => [name, type]);
  const of = (text: string): Expression => expression(text, parameters, type);
  if (operator === 'sum') return { expression: of('a + b'), identity: 0, combine: ADD[type] };
  if (operator === 'min') return { expression: of('min(a, b)'), identity: GREATEST[type], combine: Math.min };
  if (operator === 'max') return { expression: of('max(a, b)'), identity: LEAST[type], combine: Math.max };
  if (typeof operator?.identity !== 'number') {
    throw new ArgumentError("an operator is 'sum', 'min', 'max' or { expression, identity }");
  }
  requireOptions('an operator', operator, ['expression', 'identity']);
  const own = of(operator.expression);
  const values = new Float64Array(2);
  const combine = (a: number, b: number): number => {
    values[0] = a;
    values[1] = b;
    return own.evaluate(values);
  };
  return { expression: own, identity: operator.identity, combine };
}
