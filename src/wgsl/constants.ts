import {
  concretize,
  type ConstValue,
  convertValue,
  type DeclIdent,
  evalConstExpr,
  type ExpressionElem,
  type FunctionCallExpression,
  refDecl,
  resolveTypeRef,
  type ScalarKind,
  scalarToNumber,
  scalarType,
  type ScalarValue,
  stdWgsl,
  type TypeContext,
  typeOfDecl,
  typeOfExpr,
} from 'wesl/core';
import { SourceError } from '../layout/errors.ts';
import { BIT_FUNCTIONS } from './bits.ts';
import { calleeOf, descendantsOf, type Node } from './syntax.ts';

/** Values for `override` declarations, by name. NaN makes one unknown. */
export type Overrides = Readonly<Record<string, number | boolean>>;

/** Of operators and the constants that they name, together. Real shaders reach a few dozen. */
const MAX_DEPTH = 1000;

/** How many constants back a message looks for its cause. */
const MAX_TRACED = 32;

const SUFFIXES: Partial<Record<ScalarKind, string>> = { i32: 'i', u32: 'u', f32: 'f', f16: 'h' };

/**
 * Evaluates const- and override-expressions. wesl does the arithmetic, on a copy of the expression in which
 * scalar names are already literals: it knows no overrides, and would evaluate a chain of constants anew at each use.
 */
export class Constants {
  readonly #values = new Map<DeclIdent, ConstValue | null>();
  #depth = 0;

  constructor(
    private readonly context: TypeContext,
    private readonly overrides: Overrides = {},
  ) {}

  /** Null where the value is not known before the kernel runs. */
  valueOf(expression: ExpressionElem): ConstValue | null {
    return evalConstExpr(this.#folded(expression), this.context);
  }

  numberOf(expression: ExpressionElem): number | undefined {
    const value = this.valueOf(expression);
    return value ? scalarToNumber(value) : undefined;
  }

  /** For a size or an attribute, which is never guessed. */
  require(expression: ExpressionElem, role: string): number {
    const value = this.numberOf(expression);
    if (value !== undefined) return value;
    const name = this.#valueless(expression);
    throw SourceError.at(
      expression,
      `${role} is unknown: ${name ? `${name} has no value` : 'this cannot be evaluated'}`,
    );
  }

  /** The first name that an expression rests on which is undeclared, or is an override with no value. */
  #valueless(expression: ExpressionElem): string | undefined {
    const reached = new Set<Node>([expression]);
    for (const root of reached) {
      for (const node of descendantsOf(root)) {
        if (node.kind !== 'ref') continue;
        const name = refDecl(node.ident, this.context.bindings);
        const declared = name?.declElem;
        if (!name && !stdWgsl(node.ident.originalName)) return node.ident.originalName;
        if ((declared?.kind !== 'const' && declared?.kind !== 'override') || this.valueOfName(name!)) continue;
        if (!declared.init) return name!.originalName;
        if (reached.size < MAX_TRACED) reached.add(declared.init);
      }
    }
    return undefined;
  }

  valueOfName(name: DeclIdent): ConstValue | null {
    if (!this.#values.has(name)) {
      this.#values.set(name, null); // Ends a cycle of declarations.
      try {
        this.#values.set(name, this.#declaredValue(name));
      } catch (error) {
        this.#values.delete(name);
        throw error;
      }
    }
    return this.#values.get(name)!;
  }

  #declaredValue(name: DeclIdent): ConstValue | null {
    const node = name.declElem;
    if (node?.kind !== 'const' && node?.kind !== 'override') return null;
    if (node.kind === 'override' && Object.hasOwn(this.overrides, name.originalName)) {
      const type = typeOfDecl(name, this.context);
      const given = this.overrides[name.originalName]!;
      if (type.kind !== 'scalar' || Number.isNaN(given)) return null;
      return { kind: 'scalar', type, value: type.scalar === 'bool' ? Boolean(given) : Number(given) };
    }
    const value = node.init && this.valueOf(node.init);
    if (!value) return null;
    if (node.name.typeRef) return convertValue(value, resolveTypeRef(node.name.typeRef, this.context));
    return node.kind === 'override' ? convertValue(value, concretize(value.type)) : value;
  }

  #folded(node: ExpressionElem): ExpressionElem {
    try {
      if (++this.#depth > MAX_DEPTH)
        throw SourceError.at(node, `constants are nested past the limit of ${MAX_DEPTH} levels`);
      return this.#withLiterals(node);
    } finally {
      this.#depth--;
    }
  }

  #withLiterals(node: ExpressionElem): ExpressionElem {
    switch (node.kind) {
      case 'ref':
      case 'type': {
        // In a template list, as in `array<f32, N>`, a lone name parses as a type.
        const ident = node.kind === 'ref' ? node.ident : node.name;
        const name = refDecl(ident, this.context.bindings);
        const value = name && this.valueOfName(name);
        // A copy of the name is bound to nothing, so that wesl does not try a failed chain again.
        if (!value && name?.declElem?.kind === 'const') return { ...ident.refIdentElem, ident: { ...ident } };
        return value?.kind === 'scalar' ? literal(value, node) : node;
      }
      case 'parenthesized-expression':
      case 'unary-expression':
        return { ...node, expression: this.#folded(node.expression) };
      case 'binary-expression':
        return { ...node, left: this.#folded(node.left), right: this.#folded(node.right) };
      case 'component-expression':
        return { ...node, base: this.#folded(node.base), access: this.#folded(node.access) };
      case 'component-member-expression':
        return { ...node, base: this.#folded(node.base) };
      case 'call-expression': {
        const call = { ...node, arguments: node.arguments.map((argument) => this.#folded(argument)) };
        const bits = this.#bitFunction(call);
        return bits ? literal(bits, node) : call;
      }
      case 'literal':
        return node;
    }
  }

  #bitFunction(call: FunctionCallExpression): ScalarValue | undefined {
    const callee = calleeOf(call);
    const name = callee.originalName;
    if (!Object.hasOwn(BIT_FUNCTIONS, name) || refDecl(callee, this.context.bindings)) return undefined;
    const result = concretize(typeOfExpr(call, this.context));
    if (result.kind !== 'scalar' || !['i32', 'u32'].includes(result.scalar)) return undefined;
    const words = call.arguments.flatMap((argument) => wordsOf(evalConstExpr(argument, this.context)));
    if (words.length !== BIT_FUNCTIONS[name]!.length - 1 || words.includes(undefined)) return undefined;

    const signed = result.scalar === 'i32';
    const bits = BIT_FUNCTIONS[name]!(signed, ...(words as number[]));
    return { kind: 'scalar', type: scalarType(result.scalar), value: signed ? bits | 0 : bits >>> 0 };
  }
}

/** The bits of each 32-bit scalar in a value. */
function wordsOf(value: ConstValue | null): (number | undefined)[] {
  if (value?.kind !== 'scalar') return value?.elements.flatMap(wordsOf) ?? [undefined];
  const number = scalarToNumber(value)!;
  const isFloat = value.type.scalar === 'f32' || value.type.scalar === 'abstract-float';
  return [isFloat ? new Uint32Array(Float32Array.of(number).buffer)[0] : number];
}

function literal({ type, value }: ScalarValue, { start, end }: ExpressionElem): ExpressionElem {
  const text = type.scalar === 'abstract-float' ? Number(value).toExponential() : String(value);
  return { kind: 'literal', value: text + (SUFFIXES[type.scalar] ?? ''), start, end };
}
