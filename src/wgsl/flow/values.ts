import { type BinaryOperator, type ConstValue, elemScalar, type Type } from 'wesl/core';
import { maskOf, type Operator, type Term, type Terms } from './terms.ts';

/**
 * A vector's lanes or a struct's members, or one term for them all.
 * An array or a matrix is the value of any one of its elements.
 */
export type Value = Term | readonly Value[];

export const isTerm = (value: Value): value is Term => !Array.isArray(value);
export const partOf = (value: Value, index: number): Value => (isTerm(value) ? value : (value[index] ?? value[0]!));
export const termsOf = (value: Value): Term[] => (isTerm(value) ? [value] : value.flatMap(termsOf));

/** Applies a scalar function to matching parts, spreading a lone term over all of them. */
export function lanewise(values: readonly Value[], apply: (...terms: Term[]) => Term): Value {
  const widest = values.find((value) => !isTerm(value)) as readonly Value[] | undefined;
  if (!widest) return apply(...(values as Term[]));
  return widest.map((_, i) =>
    lanewise(
      values.map((value) => partOf(value, i)),
      apply,
    ),
  );
}

const isInteger = (type: Type): boolean =>
  !['f32', 'f16', 'abstract-float', undefined].includes(elemScalar(type)?.scalar);

/** WGSL's operators and builtin functions, as far as they go into indices and guards. */
export class Operations {
  constructor(readonly terms: Terms) {}

  fromConstant(constant: ConstValue): Value {
    if (constant.kind === 'scalar') return this.terms.constant(Number(constant.value));
    const parts = constant.elements.map((element) => this.fromConstant(element));
    return constant.type.kind === 'vector' || constant.type.kind === 'struct' ? parts : this.oneOf(parts);
  }

  oneOf(values: readonly Value[], mask = 0n): Value {
    if (values.length <= 1) return values[0] ?? this.terms.constant(0);
    const halves = [values.slice(0, values.length >> 1), values.slice(values.length >> 1)];
    return lanewise(
      halves.map((half) => this.oneOf(half)),
      (a, b) => (a === b ? a : this.terms.any(a, b, mask, a.integer && b.integer)),
    );
  }

  unknown(type: Type, from: readonly Value[], low = -Infinity, high = Infinity): Value {
    const { terms } = this;
    const mask = maskOf(from.flatMap(termsOf));
    if (type.kind === 'struct') return type.members.map((member) => this.unknown(member.type, from));
    const [least, most] = elemScalar(type)?.scalar === 'bool' ? [0, 1] : [low, high];
    const lane = (): Term => terms.any(terms.constant(least), terms.constant(most), mask, isInteger(type));
    return type.kind === 'vector' ? Array.from({ length: type.size }, lane) : lane();
  }

  /** @param type of the result */
  binary(operator: BinaryOperator['value'], left: Value, right: Value, type: Type): Value {
    const apply = this.terms.apply.bind(this.terms);
    const logical = elemScalar(type)?.scalar === 'bool';
    return lanewise([left, right], (a, b) => {
      switch (operator) {
        case '/':
          return isInteger(type) ? apply('trunc', apply('/', a, b)) : apply('/', a, b);
        case '<<':
          return apply('*', a, apply('exp2', b));
        case '>>':
          return apply('floor', apply('/', a, apply('exp2', b)));
        case '>':
          return apply('<', b, a);
        case '>=':
          return apply('not', apply('<', a, b));
        case '!=':
          return apply('not', apply('==', a, b));
        case '&&':
        case '&':
          return apply(logical || operator === '&&' ? 'and' : '&', a, b);
        case '||':
        case '|':
        case '^':
          return apply(logical || operator === '||' ? 'or' : operator, a, b);
        default:
          return apply(operator, a, b);
      }
    });
  }

  unary(operator: '!' | '-' | '~', value: Value): Value {
    const { terms } = this;
    return lanewise([value], (a) =>
      operator === '!' ? terms.apply('not', a) : terms.apply('-', terms.constant(operator === '-' ? 0 : -1), a),
    );
  }

  construct(type: Type, args: readonly Value[]): Value {
    const { terms } = this;
    if (args.length === 0) return terms.constant(0);
    if (type.kind === 'struct') return args;
    if (type.kind === 'array') return this.oneOf(args);
    if (type.kind !== 'scalar' && type.kind !== 'vector') return this.unknown(type, args);
    const lanes = args.flatMap(termsOf).map((lane) => {
      if (elemScalar(type)!.scalar === 'bool') return terms.apply('not', terms.apply('==', lane, terms.constant(0)));
      return isInteger(type) && !lane.integer ? terms.apply('trunc', lane) : lane;
    });
    return type.kind === 'scalar' ? lanes[0]! : Array.from({ length: type.size }, (_, i) => partOf(lanes, i));
  }

  builtin(name: string, args: readonly Value[], type: Type): Value {
    const { terms } = this;
    const apply = terms.apply.bind(terms);
    const across = (operator: Operator, value: Value): Term => termsOf(value).reduce((a, b) => apply(operator, a, b));
    switch (name) {
      case 'min':
      case 'max':
      case 'floor':
      case 'ceil':
      case 'trunc':
      case 'sqrt':
      case 'exp2':
        return lanewise(args, (...lanes) => apply(name, ...lanes));
      case 'round':
        return lanewise(args, (a) => apply('floor', apply('+', a, terms.constant(0.5))));
      case 'abs':
        return lanewise(args, (a) =>
          apply('max', apply('max', a, apply('-', terms.constant(0), a)), terms.constant(0)),
        );
      case 'clamp':
        return lanewise(args, (a, low, high) => apply('min', apply('max', a, low), high));
      case 'select':
        return lanewise(args, (whenFalse, whenTrue, condition) => apply('select', condition, whenTrue, whenFalse));
      case 'fma':
        return lanewise(args, (a, b, c) => apply('+', apply('*', a, b), c));
      case 'dot':
        return across(
          '+',
          lanewise(args, (a, b) => apply('*', a, b)),
        );
      case 'all':
        return across('and', args[0]!);
      case 'any':
        return across('or', args[0]!);
      case 'mix':
        return this.oneOf(args.slice(0, 2), maskOf(args.flatMap(termsOf)));
      default:
        if (/^subgroup(Broadcast|Shuffle|Min|Max)/.test(name)) return args[0]!;
        if (/^(sin|cos|tanh|normalize|sign|unpack\w+snorm)$/.test(name)) return this.unknown(type, args, -1, 1);
        if (/^(fract|saturate|step|smoothstep|unpack\w+unorm)$/.test(name)) return this.unknown(type, args, 0, 1);
        if (/^(count|first)\w+(Bits?|Zeros)$/.test(name)) return this.unknown(type, args, 0, 32);
        return this.unknown(type, args);
    }
  }
}
