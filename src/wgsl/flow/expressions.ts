import {
  type DeclarationElem,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type RefIdentElem,
  type Type,
  typeOfDecl,
  typeOfExpr,
} from 'wesl/core';
import type { Constants } from '../constants.ts';
import { declaredBy } from '../names.ts';
import type { Binding, EntryPoint, Shader } from '../shader.ts';
import { calleeOf } from '../syntax.ts';
import { isPlace, type Memory, type Place, rankOf } from './memory.ts';
import { type Term, Varies } from './terms.ts';
import { type Operations, partOf, termsOf, type Value } from './values.ts';

/** What evaluating an expression needs of whoever runs the statements. */
export interface Caller {
  call(fn: FnElem, args: readonly (Value | Place)[]): Value | undefined;
  /** How many invocations get this far. */
  invocations(): Term;
}

const LANES: Record<string, number> = { x: 0, y: 1, z: 2, w: 3, r: 0, g: 1, b: 2, a: 3 };

/** Turns a kernel's expressions into terms. */
export class Expressions {
  /** What each `let` and parameter stands for. WGSL has no recursion, so one table serves every call. */
  readonly names = new Map<DeclarationElem, Value | Place>();
  readonly #shader: Shader;

  constructor(
    entry: EntryPoint,
    private readonly constants: Constants,
    private readonly operations: Operations,
    private readonly memory: Memory,
    private readonly caller: Caller,
  ) {
    this.#shader = entry.shader;
    for (const binding of entry.bindings) {
      this.names.set(binding.node, {
        binding,
        type: binding.kind === 'buffer' ? binding.type : undefined,
        member: [],
        indices: [],
      });
    }
  }

  typeOf(node: ExpressionElem): Type {
    const type = typeOfExpr(node, this.#shader.context);
    return type.kind === 'ptr' ? type.elem : type;
  }

  value(node: ExpressionElem): Value {
    const result = this.evaluate(node);
    return isPlace(result) ? this.memory.load(result) : result;
  }

  scalar(node: ExpressionElem): Term {
    return termsOf(this.value(node))[0]!;
  }

  /** For a `let` or an argument, which keeps a pointer or a texture as a place, and loads anything else. */
  operand(node: ExpressionElem): Value | Place {
    const { kind } = typeOfExpr(node, this.#shader.context);
    return kind === 'ptr' || kind === 'texture' || kind === 'sampler' ? this.evaluate(node) : this.value(node);
  }

  store(target: Value | Place, value: Value): void {
    if (!isPlace(target)) return;
    const type: Type =
      'variable' in target ? typeOfDecl(declaredBy(target.variable)!, this.#shader.context) : { kind: 'unknown' };
    this.memory.store(target, value, type);
  }

  evaluate(node: ExpressionElem): Value | Place {
    const { operations, memory } = this;
    switch (node.kind) {
      case 'ref':
        return this.#name(node);
      case 'parenthesized-expression':
        return this.evaluate(node.expression);
      case 'unary-expression': {
        const operator = node.operator.value;
        return operator === '&' || operator === '*'
          ? this.evaluate(node.expression)
          : operations.unary(operator, this.value(node.expression));
      }
      case 'binary-expression': {
        const operator = node.operator.value;
        const left = this.value(node.left);
        const { guard } = memory;
        if (operator === '&&' || operator === '||') {
          memory.guard = {
            condition: termsOf(operator === '&&' ? left : operations.unary('!', left))[0]!,
            outer: guard,
          };
        }
        const right = this.value(node.right);
        memory.guard = guard;
        const matrices = [node.left, node.right].some((side) => this.typeOf(side).kind === 'matrix');
        return matrices
          ? operations.unknown(this.typeOf(node), [left, right])
          : operations.binary(operator, left, right, this.typeOf(node));
      }
      case 'component-expression': {
        const [base, index, container] = [this.evaluate(node.base), this.scalar(node.access), this.typeOf(node.base)];
        if (isPlace(base)) return memory.element(base, index, container);
        memory.noteIndex(index, container);
        if (container.kind !== 'vector') return base;
        return index.value === undefined ? operations.oneOf(termsOf(base), index.mask) : partOf(base, index.value);
      }
      case 'component-member-expression': {
        const [base, container, { name }] = [this.evaluate(node.base), this.typeOf(node.base), node.access];
        const parts =
          container.kind === 'struct'
            ? [container.members.findIndex((member) => member.name === name)]
            : [...name].map((letter) => LANES[letter] ?? 0);
        if (isPlace(base) && parts.length === 1) return memory.part(base, parts[0]!);
        const whole = isPlace(base) ? memory.load(base) : base;
        return parts.length === 1 ? partOf(whole, parts[0]!) : parts.map((lane) => partOf(whole, lane));
      }
      case 'call-expression':
        return this.#call(node);
      default:
        return this.#constant(node) ?? operations.unknown(this.typeOf(node), []);
    }
  }

  #constant(node: ExpressionElem): Value | undefined {
    const constant = this.constants.valueOf(node);
    return constant ? this.operations.fromConstant(constant) : undefined;
  }

  #name(node: RefIdentElem): Value | Place {
    const declaration = this.#shader.declarationOf(node.ident);
    if (!declaration) return this.operations.terms.unknown(0n);
    let known = this.names.get(declaration);
    if (known) return known;
    if (declaration.kind === 'var' || declaration.kind === 'gvar') return { variable: declaration, path: [] };
    const constant = this.constants.valueOfName(declaredBy(declaration)!);
    if (constant) known = this.operations.fromConstant(constant);
    else if ('init' in declaration && declaration.init) known = this.value(declaration.init);
    else {
      const name = node.ident.originalName;
      const integer = !/^f\d/.test((this.typeOf(node) as { scalar?: string }).scalar ?? '');
      known = this.operations.terms.input(name, { kind: 'override', name, integer });
    }
    this.names.set(declaration, known);
    return known;
  }

  #call(node: FunctionCallExpression): Value {
    const { operations, memory } = this;
    const callee = calleeOf(node);
    const name = callee.originalName;
    const declaration = this.#shader.declarationOf(callee);
    const type = this.typeOf(node);
    const operands = node.arguments.map((argument) => this.operand(argument));
    const values = operands.filter((operand): operand is Value => !isPlace(operand));
    if (declaration?.kind === 'fn') return this.caller.call(declaration, operands) ?? operations.unknown(type, values);
    if (declaration || /^(bool|[fiu]32|f16|vec\d\w?|mat\dx\d\w?|array)$/.test(name))
      return operations.construct(type, values);

    const place = operands.find(isPlace);
    if (!place)
      return (
        (values.flatMap(termsOf).every(({ mask }) => mask === 0n) && this.#constant(node)) ||
        operations.builtin(name, values, type)
      );
    if (name.startsWith('texture') && 'binding' in place) return this.#texture(name, place.binding, values, type);
    if (name === 'arrayLength' && 'binding' in place) return memory.extent(place.binding);
    if (name === 'atomicStore') return (this.store(place, values[0]!), values[0]!);
    const old = memory.load(place);
    if (values.length === 0) return old;
    this.store(place, operations.unknown(type, [old, ...values]));
    if (name !== 'atomicAdd') return operations.unknown(type, [old, ...values]);
    // A counter hands out places in an output: at most one to each invocation that asks.
    const { terms } = operations;
    const [start, amount] = termsOf([old, values[0]!]) as [Term, Term];
    const others = terms.apply('-', this.caller.invocations(), terms.constant(1));
    const mask = 'binding' in place ? Varies.byGroupAxis[0] | Varies.byLane : Varies.byLane;
    return terms.apply('+', start, terms.any(terms.constant(0), terms.apply('*', others, amount), mask, true));
  }

  #texture(name: string, binding: Binding, values: readonly Value[], type: Type): Value {
    const { memory, operations } = this;
    if (binding.type.kind !== 'texture') return operations.unknown(type, values);
    const rank = rankOf(binding.type);
    if (name === 'textureNumLayers') return memory.extent(binding, rank);
    if (name.startsWith('textureNum')) return operations.terms.constant(1);
    if (name === 'textureDimensions') {
      return rank === 1
        ? memory.extent(binding)
        : Array.from({ length: rank }, (_, axis) => memory.extent(binding, axis));
    }
    const [coordinates, layer] =
      name === 'textureGather' && values[0] && !Array.isArray(values[0]) ? values.slice(1) : values;
    if (name === 'textureLoad' || name === 'textureStore') {
      for (let axis = 0; axis < rank; axis++) memory.noteTexel(binding, axis, termsOf(partOf(coordinates!, axis))[0]!);
    }
    if (binding.type.name.endsWith('_array') && layer) memory.noteTexel(binding, rank, termsOf(layer)[0]!);
    memory.noteAccess(binding, name === 'textureStore');
    const isColour = type.kind !== 'vector' || type.elem.scalar === 'f32';
    return operations.unknown(type, [operations.terms.unknown(Varies.byData)], 0, isColour ? 1 : SMALL_INTEGER);
  }
}

/** The largest value of integer data that nothing else constrains. */
export const SMALL_INTEGER = 15;
