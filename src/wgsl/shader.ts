import {
  type DeclarationElem,
  declsOfKind,
  type FnElem,
  type GlobalVarElem,
  type ModuleElem,
  refDecl,
  type RefIdent,
  type SamplerType,
  type TextureType,
  type TypeContext,
  typeOfDecl,
  type TypeRefElem,
} from 'wesl/core';
import { type Problem, SourceError, type Span } from '../layout/errors.ts';
import type { ElementType } from '../layout/types.ts';
import { Constants, type Overrides } from './constants.ts';
import { declaredBy, resolveNames } from './names.ts';
import { attributeOf, calleeOf, childrenOf, descendantsOf, type Node, parse } from './syntax.ts';
import { TypeReader } from './types.ts';

interface Bound {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  /** Of the name, in its declaration. */
  readonly span: Span;
  readonly node: GlobalVarElem;
}

export interface BufferBinding extends Bound {
  readonly kind: 'buffer';
  /** Immediate data is set on the pass and is in no bind group, so its `group` and `binding` are just 0. */
  readonly usage: 'immediate' | 'uniform' | 'read' | 'read_write';
  readonly type: ElementType;
}

export const isStorage = ({ usage }: Pick<BufferBinding, 'usage'>): boolean => usage.startsWith('read');

export type Binding = BufferBinding | (Bound & { readonly kind: 'handle'; readonly type: TextureType | SamplerType });

export interface Override {
  readonly name: string;
  /** What WebGPU knows it by: its `@id`, or else its name. */
  readonly key: string;
  readonly scalar: string;
  readonly hasDefault: boolean;
  readonly span: Span;
}

/** A parsed WGSL module. A declaration with a syntax error is left out, and the rest can still be read. */
export class Shader {
  readonly module: ModuleElem;
  readonly syntaxErrors: readonly Problem[];
  readonly context: TypeContext;
  readonly constants: Constants;
  readonly types: TypeReader;
  /** The compute entry points, in source order. */
  readonly entryPoints: readonly EntryPoint[];

  constructor(readonly source: string) {
    const { moduleElem, diagnostics } = parse(source);
    this.module = moduleElem;
    this.syntaxErrors = diagnostics.map(({ start, end, message }) => ({ start, end, message }));
    this.context = { bindings: resolveNames(moduleElem) };
    this.constants = new Constants(this.context);
    this.types = new TypeReader(this.context.bindings, this.constants);
    this.entryPoints = declsOfKind(moduleElem, 'fn')
      .filter((fn) => attributeOf(fn, 'compute'))
      .map((fn) => new EntryPoint(this, fn));
  }

  /** Undefined for a name that WGSL predeclares. */
  declarationOf(name: RefIdent): DeclarationElem | undefined {
    return refDecl(name, this.context.bindings)?.declElem;
  }

  /** The name of the builtin function that a node calls, if it calls one. */
  builtinCalled(node: Node): string | undefined {
    if (node.kind !== 'call-expression') return undefined;
    const callee = calleeOf(node);
    return this.declarationOf(callee) ? undefined : callee.originalName;
  }

  /** A type as it is spelt at the end of its chain of aliases. */
  unaliased(type: TypeRefElem): TypeRefElem {
    const declaration = this.declarationOf(type.name);
    return declaration?.kind === 'alias' ? this.unaliased(declaration.typeRef) : type;
  }

  /** The module's declarations that `root` uses, directly or not, with `root` itself, in source order. */
  usedBy(root: Node): Node[] {
    const used = new Set([root]);
    for (const declaration of used) {
      for (const node of descendantsOf(declaration)) {
        const name = node.kind === 'ref' ? refDecl(node.ident, this.context.bindings) : undefined;
        if (name?.isGlobal) used.add(name.declElem!);
      }
    }
    return [...used].sort((a, b) => a.start - b.start);
  }

  /** What the host supplies among some declarations: by default, all of the module's. */
  bindingsIn(declarations: readonly Node[] = childrenOf(this.module)): Binding[] {
    return declarations.filter(isBinding).map((node) => this.#binding(node));
  }

  overridesIn(declarations: readonly Node[] = childrenOf(this.module)): Override[] {
    return declarations
      .filter((node) => node.kind === 'override')
      .map((node) => {
        const ident = declaredBy(node)!;
        const id = attributeOf(node, 'id')?.[0];
        const type = typeOfDecl(ident, this.context);
        return {
          name: ident.originalName,
          key: id ? String(this.constants.require(id, '@id')) : ident.originalName,
          scalar: type.kind === 'scalar' ? type.scalar : 'unknown',
          hasDefault: node.init !== undefined,
          span: spanOf(node.name.decl),
        };
      });
  }

  #binding(node: GlobalVarElem): Binding {
    const ident = declaredBy(node)!;
    const span = spanOf(node.name.decl);
    const [group, binding] = ['group', 'binding'].map((attribute) => {
      if (isImmediate(node)) return 0;
      const argument = attributeOf(node, attribute)?.[0];
      if (!argument) throw SourceError.at(span, `${ident.originalName} needs a @${attribute}`);
      return this.constants.require(argument, `@${attribute}`);
    }) as [number, number];
    const bound = { name: ident.originalName, group, binding, span, node };

    const [space, access = 'read'] = (node.template ?? []).map(({ name }) => name);
    if (space && node.name.typeRef) {
      const usage = space === 'uniform' || space === 'immediate' ? space : access === 'read' ? access : 'read_write';
      return { ...bound, kind: 'buffer', usage, type: this.types.read(node.name.typeRef) };
    }
    const type = typeOfDecl(ident, this.context);
    if (type.kind === 'texture' || type.kind === 'sampler') return { ...bound, kind: 'handle', type };
    throw SourceError.at(span, `${bound.name} is neither a buffer, a texture nor a sampler`);
  }
}

export class EntryPoint {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  #declarations?: Node[];

  constructor(
    readonly shader: Shader,
    readonly fn: FnElem,
  ) {
    this.name = fn.name.ident.originalName;
    this.span = spanOf(fn.name);
  }

  get declarations(): readonly Node[] {
    return (this.#declarations ??= this.shader.usedBy(this.fn));
  }

  /** Its resources and its immediate data. */
  get bindings(): Binding[] {
    return this.shader.bindingsIn(this.declarations);
  }

  /** What the bind groups of a pipeline with `layout: 'auto'` must hold. */
  get resources(): Binding[] {
    return this.bindings.filter(({ node }) => !isImmediate(node));
  }

  get immediate(): BufferBinding | undefined {
    return this.bindings.find((binding): binding is BufferBinding => isImmediate(binding.node));
  }

  get overrides(): Override[] {
    return this.shader.overridesIn(this.declarations);
  }

  workgroupSize(overrides: Overrides = {}): [x: number, y: number, z: number] {
    const constants = new Constants(this.shader.context, overrides);
    const sizes = attributeOf(this.fn, 'workgroup_size');
    if (!sizes?.length) throw SourceError.at(this.span, `${this.name} needs a @workgroup_size`);
    const [x = 1, y = 1, z = 1] = sizes.map((size) => {
      const value = constants.require(size, 'the workgroup size');
      if (!Number.isInteger(value) || value < 1) throw SourceError.at(size, `a workgroup size cannot be ${value}`);
      return value;
    });
    return [x, y, z];
  }
}

const isImmediate = ({ template }: GlobalVarElem): boolean => template?.[0]?.name === 'immediate';

export const isBinding = (node: Node): node is GlobalVarElem =>
  node.kind === 'gvar' && (attributeOf(node, 'binding') !== undefined || isImmediate(node));

export const spanOf = ({ start, end }: Span): Span => ({ start, end });
