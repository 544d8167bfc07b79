import {
  concretize,
  type ExpressionElem,
  type FnParamElem,
  type GlobalVarElem,
  type TextureType,
  type Type,
  typeOfDecl,
  typeOfExpr,
  type VarElem,
} from 'wesl/core';
import { type Problem, SourceError, type Span } from '../../layout/errors.ts';
import { array, type ElementType, mat, scalar, type ScalarType, struct, vec } from '../../layout/types.ts';
import type { Space } from '../../protocol/trace.ts';
import { Constants, type Overrides } from '../../wgsl/constants.ts';
import { type Shader, spanOf } from '../../wgsl/shader.ts';
import { attempt } from '../../wgsl/syntax.ts';
import { BOOL, TypeReader } from '../../wgsl/types.ts';

/** Something that accesses start from: a `var`, or a value that is indexed. */
export interface Variable {
  readonly kind: 'variable';
  readonly id: number;
  readonly name: string;
  readonly space: Space;
  /** Undefined for a texture, and where it cannot be worked out. */
  readonly type: ElementType | undefined;
  readonly node: GlobalVarElem | VarElem | ExpressionElem;
}

/** An index that is not known to be in bounds before the kernel runs. */
export interface Index {
  readonly id: number;
  readonly expression: ExpressionElem;
  /** What it indexes. */
  readonly of: Span;
  /** Undefined for a runtime-sized array. */
  readonly length: number | undefined;
  readonly stride: number;
  readonly signed: boolean;
}

/** A place in memory, as a sum: where `base` starts, `offset`, and each index times its stride. */
export interface Reference {
  readonly base: Variable | FnParamElem;
  readonly offset: number;
  readonly indices: readonly Index[];
  readonly type: ElementType | undefined;
  /** A pointer or a texture: to mention it is not to read it. */
  readonly inert: boolean;
  /** The vector that this is one component of. */
  readonly vector?: ElementType;
  /** What a swizzle picks, where it picks several components of `type`. */
  readonly swizzled?: ElementType;
  readonly texture?: TextureType;
}

/** Works out which place in memory an expression names, through members, indices and pointers. */
export class References {
  readonly variables: Variable[] = [];
  readonly indices: Index[] = [];
  /** What could not be followed. */
  readonly untraced: Problem[] = [];
  readonly #found = new Map<object, Reference | undefined>();
  readonly #constants: Constants;
  readonly #types: TypeReader;

  constructor(
    private readonly shader: Shader,
    overrides: Overrides,
  ) {
    this.#constants = new Constants(shader.context, overrides);
    this.#types = new TypeReader(shader.context.bindings, this.#constants, [BOOL]);
  }

  /** Undefined for an expression that is only a value. */
  of(node: ExpressionElem): Reference | undefined {
    return this.#once(node, () => this.#resolve(node));
  }

  /** What a pointer or a texture parameter stands for. */
  ofParameter(node: FnParamElem): Reference | undefined {
    return this.#once(node, () => {
      const type = typeOfDecl(node.name.decl.ident, this.shader.context);
      const start = { base: node, offset: 0, indices: [], inert: true };
      if (type.kind === 'texture') return { ...start, type: undefined, texture: type };
      if (type.kind !== 'ptr') return undefined;
      return { ...start, type: this.#read(this.shader.unaliased(node.name.typeRef!).templateParams![1]!) };
    });
  }

  typeOf(node: ExpressionElem): ElementType | undefined {
    const reference = this.of(node);
    return reference?.swizzled ?? reference?.type ?? this.#convert(concretize(typeOfExpr(node, this.shader.context)));
  }

  giveUp(node: Span, message: string): void {
    this.untraced.push({ ...spanOf(node), message });
  }

  #once(key: object, find: () => Reference | undefined): Reference | undefined {
    if (!this.#found.has(key)) this.#found.set(key, find());
    return this.#found.get(key);
  }

  #resolve(node: ExpressionElem): Reference | undefined {
    switch (node.kind) {
      case 'ref': {
        const declaration = this.shader.declarationOf(node.ident);
        if (declaration?.kind === 'param') return this.ofParameter(declaration);
        if (declaration?.kind === 'var' || declaration?.kind === 'gvar') {
          return this.#once(declaration, () => this.#declared(declaration));
        }
        const aliased = declaration?.kind === 'let' ? this.of(declaration.init!) : undefined;
        return aliased?.inert ? aliased : undefined;
      }
      case 'parenthesized-expression':
        return this.of(node.expression);
      case 'unary-expression': {
        const operator = node.operator.value;
        const inner = operator === '&' || operator === '*' ? this.of(node.expression) : undefined;
        return inner && { ...inner, inert: operator === '&' };
      }
      case 'component-member-expression': {
        const base = this.of(node.base);
        return base && !base.swizzled ? member(base, node.access.name) : undefined;
      }
      case 'component-expression':
        return this.#element(node.base, node.access);
      default:
        return undefined;
    }
  }

  #declared(node: VarElem | GlobalVarElem): Reference | undefined {
    const { decl, typeRef } = node.name;
    const name = decl.ident.originalName;
    if (node.kind === 'gvar' && !node.template?.length) {
      const texture = typeOfDecl(decl.ident, this.shader.context);
      if (texture.kind !== 'texture') return undefined;
      return { ...this.#start(node, name, 'texture', undefined), inert: true, texture };
    }
    const space = (node.template?.[0]?.name ?? 'function') as Space;
    return this.#start(node, name, space, typeRef ? this.#read(typeRef) : this.typeOf(node.init!));
  }

  #start(node: Variable['node'], name: string, space: Space, type: ElementType | undefined): Reference {
    const base = { kind: 'variable', id: this.variables.length, name, space, type, node } as const;
    this.variables.push(base);
    return { base, offset: 0, indices: [], type, inert: false };
  }

  #element(of: ExpressionElem, expression: ExpressionElem): Reference | undefined {
    const constant = this.#constants.numberOf(expression);
    let base = this.of(of);
    if (!base || base.swizzled) {
      if (constant !== undefined) return undefined;
      base = this.#start(of, this.shader.source.slice(of.start, of.end), 'value', this.typeOf(of));
    }
    const { type } = base;
    if (!type || !('element' in type)) {
      if (constant === undefined) this.giveUp(of, 'the type of this is unknown, so its index is not checked');
      return { ...base, type: undefined, inert: false };
    }
    const { element, length, stride } = type;
    const inner = { ...base, type: element, inert: false, vector: type.kind === 'vector' ? type : undefined };
    if (constant !== undefined && length !== undefined && constant >= 0 && constant < length) {
      return { ...inner, offset: base.offset + constant * stride };
    }
    const signed = this.typeOf(expression)?.name === 'i32';
    const index = { id: this.indices.length, expression, of: spanOf(of), length, stride, signed };
    this.indices.push(index);
    return { ...inner, indices: [...base.indices, index] };
  }

  #read(node: ExpressionElem): ElementType | undefined {
    const type = attempt(() => this.#types.read(node));
    return type instanceof SourceError ? undefined : type;
  }

  /** For a type that the source does not spell out. */
  #convert(type: Type): ElementType | undefined {
    const lane = (name: string): ScalarType => (name === 'bool' ? BOOL : scalar(name as 'f32'));
    switch (type.kind) {
      case 'scalar':
        return lane(type.scalar);
      case 'vector':
        return vec(type.size, lane(type.elem.scalar));
      case 'matrix':
        // Whole numbers make a matrix of floats.
        return mat(type.cols, type.rows, lane(type.elem.scalar === 'f16' ? 'f16' : 'f32'));
      case 'array': {
        const element = this.#convert(type.elem);
        return element && type.count ? array(element, type.count) : undefined;
      }
      case 'struct': {
        if (type.structElem) return this.#types.named(type.structElem.name.ident);
        const members = type.members.map((it) => [it.name, this.#convert(concretize(it.type))!] as const);
        return struct(type.name, Object.fromEntries(members));
      }
      default:
        return undefined;
    }
  }
}

function member(base: Reference, name: string): Reference {
  const { type, offset } = base;
  const reference = { ...base, inert: false };
  if (type?.kind === 'struct') {
    const found = type.members.find((it) => it.name === name)!;
    return { ...reference, type: found.type, offset: offset + found.offset };
  }
  if (type?.kind !== 'vector') return { ...reference, type: undefined };
  if (name.length > 1) return { ...reference, swizzled: vec(name.length as 2, type.element as ScalarType) };
  return {
    ...reference,
    type: type.element,
    vector: type,
    offset: offset + ('xyzwrgba'.indexOf(name) % 4) * type.stride,
  };
}
