import type { BufferPlacement } from '../../device/box.ts';
import { times } from '../../device/pipelines.ts';
import type { Word } from '../../device/scalars.ts';
import { type Unit, unitType } from '../../device/walk-source.ts';
import type { Numeric } from '../expression/arithmetic.ts';
import type { Expression } from '../expression/expression.ts';

/** An expression, and its arguments but for the last, which is the element's index. */
export interface DeviceFormula {
  readonly expression: Expression;
  readonly arrays: readonly { readonly type: Numeric; readonly place: BufferPlacement }[];
  readonly scalars: readonly { readonly type: Numeric; readonly word: Word }[];
}

/**
 * A walker's `Value` and `fetch`, and `fn compute(at, value)`, which gives the formula's results for one slot.
 * It reads `scalars.s0` and so on, which the walker declares with `scalarMembers`.
 * @param operands the walker's operand that holds each array
 */
export function formulaSource(
  { expression, arrays, scalars }: DeviceFormula,
  unit: Unit,
  operands: readonly string[],
): string {
  const result = unitType(unit, expression.type);
  const element = (lane: number): string => {
    const elements = arrays.map((_, k) => `value.a${k}${unit > 4 ? `[${lane}]` : ''}`);
    return `formula(${[...elements, ...scalars.map((_, k) => `scalars.s${k}`), `at.index + ${lane}`].join(', ')})`;
  };
  return /* wgsl */ `
${expression.declare('formula')}
struct Value { ${arrays.map(({ type }, k) => `a${k}: ${unitType(unit, type)}`).join(', ') || 'none: bool'} }
fn fetch(at: At) -> Value { return Value(${operands.map((name) => `${name}[at.${name} + at.slot]`).join(', ')}); }
fn compute(at: At, value: Value) -> ${result} { return ${result}(${times(unit / 4, element, ', ')}); }`;
}

export const scalarMembers = ({ scalars }: DeviceFormula): string =>
  scalars.map(({ type }, k) => `s${k}: ${type}`).join(', ');

/** With the expression's own key, this tells a formula's kernels from all others. */
export const formulaName = ({ expression, arrays }: DeviceFormula): string =>
  `${expression.key}, ${arrays.length} arrays`;
