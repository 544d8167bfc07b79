// The layout of all that a shader declares, as far as its text tells.
import { type AliasElem, declsOfKind, type GlobalVarElem, type StructElem, typeOfExpr } from 'wesl/core';
import { GpuMemoryError, type Problem, SourceError, type Span } from '../layout/errors.ts';
import type { ElementType, Member } from '../layout/types.ts';
import { Program } from '../plan/kernels.ts';
import { lastAtOrBefore } from '../source/files.ts';
import type { OpenShader } from '../source/open.ts';
import { Constants, type Overrides } from '../wgsl/constants.ts';
import { declaredBy, redeclarationsIn } from '../wgsl/names.ts';
import { Shader, spanOf } from '../wgsl/shader.ts';
import { attempt, childrenOf, type Node } from '../wgsl/syntax.ts';
import { BOOL, TypeReader } from '../wgsl/types.ts';
import { recover } from './recover.ts';

/** A struct, an alias, or a variable of the module that holds data. */
export interface Declaration {
  readonly node: StructElem | AliasElem | GlobalVarElem;
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  /** A variable's address space. */
  readonly space?: string;
  readonly type?: ElementType;
  /** Why there is no `type`. */
  readonly unknown?: Problem;
  /** A struct's. Where its type is unknown, those before the cause. */
  readonly members: readonly Member[];
}

/** A declaration, and perhaps the index of one of its members. */
export interface Target {
  readonly declaration: Declaration;
  readonly member?: number;
}

const surveys = new WeakMap<OpenShader, Survey>();

export function surveyOf(shader: OpenShader): Survey {
  if (!surveys.has(shader)) surveys.set(shader, new Survey(shader));
  return surveys.get(shader)!;
}

export class Survey {
  readonly shader: Shader;
  readonly syntaxErrors: readonly Problem[];
  /** In source order. */
  readonly declarations: readonly Declaration[];
  /** With the overrides of the first entry point. */
  readonly types: TypeReader;
  #program?: Program;
  readonly #byNode = new Map<Node, Declaration>();
  readonly #structs = new Map<ElementType, Declaration>();
  /** Where the parser or the expansion may have left members out, in order. */
  readonly #gaps: readonly Problem[];
  /** Why it cannot be told which arms of the shader's conditions count. */
  readonly #doubt?: string;

  constructor(readonly open: OpenShader) {
    const parsed = attempt(() => recover(open.parsed));
    const { shader, errors } =
      parsed instanceof SourceError ? { shader: new Shader(''), errors: parsed.problems } : parsed;
    this.shader = shader;
    this.syntaxErrors = [...errors, ...redeclarationsIn(shader.module)];
    this.#gaps = [...open.gaps, ...this.syntaxErrors].sort((a, b) => a.start - b.start);
    if (open.refusals.length > 0 && /[#@]\s*if/.test(open.source.code)) this.#doubt = open.refusals[0]!.message;
    this.types = this.typesFor(shader.entryPoints[0]?.name ?? '');
    this.declarations = childrenOf(shader.module).flatMap((node) => this.#declare(node) ?? []);
    for (const declaration of this.declarations) {
      this.#byNode.set(declaration.node, declaration);
      if (declaration.node.kind === 'struct' && declaration.type) this.#structs.set(declaration.type, declaration);
    }
  }

  /** Types as an entry point has them: an override can set the length of an array in workgroup memory. */
  typesFor(entry: string): TypeReader {
    const overrides = this.#overridesFor(entry);
    const { context } = this.shader;
    return new TypeReader(context.bindings, new Constants(context, overrides), [BOOL], (node) => this.#gapIn(node));
  }

  structOf(type: ElementType): Declaration | undefined {
    return this.#structs.get(type);
  }

  /** What the name at an offset of the expanded text declares or refers to. */
  named(offset: number): (Target & { readonly span: Span }) | undefined {
    const path = this.#pathTo(offset);
    const node = path.at(-1);
    const own = this.around(offset);
    if (own) {
      const { declaration, member } = own;
      const span = member === undefined ? declaration.span : (declaration.node as StructElem).members[member]!.name;
      if (holds(span, offset)) return { ...own, span };
    }
    if (node?.kind === 'ref') {
      const declaration = this.#byNode.get(this.shader.declarationOf(node.ident)!);
      return declaration && { declaration, span: node };
    }
    const access = path.findLast((each) => each.kind === 'component-member-expression');
    if (!access || !holds(access.access, offset)) return undefined;
    const base = typeOfExpr(access.base, this.shader.context);
    const owner = base.kind === 'ptr' ? base.elem : base;
    const struct = owner.kind === 'struct' ? owner.structElem : undefined;
    const declaration = this.#byNode.get(struct!);
    const member = struct?.members.findIndex(({ name }) => name.name === access.access.name) ?? -1;
    return declaration && member >= 0 ? { declaration, member, span: access.access } : undefined;
  }

  /** The declaration whose text holds an offset. */
  around(offset: number): Target | undefined {
    const declaration = this.declarations.find(({ node }) => holds(node, offset));
    if (declaration?.node.kind !== 'struct') return declaration && { declaration };
    const { source } = this.shader;
    const isOnLine = ({ start, end }: Span): boolean =>
      !source.slice(Math.min(offset, end), Math.max(offset, start)).includes('\n');
    const { members, name } = declaration.node;
    const before = members.findLastIndex(({ start }) => start <= offset);
    const near = offset > name.end ? [before, before + 1] : [];
    return { declaration, member: near.find((i) => members[i] && isOnLine(members[i])) };
  }

  #overridesFor(entry: string): Overrides {
    const job = { source: this.open.wgsl, config: this.open.options.config?.text };
    const overrides = declsOfKind(this.shader.module, 'override');
    if (overrides.length === 0 || !/\boverrides\s*:/.test(job.source + job.config)) return {};
    try {
      return (this.#program ??= new Program(job, this.open.parsed)).at(entry, {}).settings.values.overrides ?? {};
    } catch (error) {
      if (!(error instanceof GpuMemoryError)) throw error;
      // Until the run block can be read, a default would be a guess.
      return Object.fromEntries(overrides.map((node) => [declaredBy(node)!.originalName, NaN]));
    }
  }

  #pathTo(offset: number): Node[] {
    const path: Node[] = [];
    let node: Node | undefined = this.shader.module;
    while ((node = childrenOf(node).findLast((child) => holds(child, offset)))) path.push(node);
    return path;
  }

  #declare(node: Node): Declaration | undefined {
    if (node.kind !== 'struct' && node.kind !== 'alias' && node.kind !== 'gvar') return undefined;
    const ident = declaredBy(node)!;
    const spelt = node.kind === 'struct' ? undefined : node.kind === 'alias' ? node.typeRef : node.name.typeRef;
    const space = node.kind === 'gvar' ? node.template?.[0]?.name : undefined;
    if (node.kind === 'gvar' && !(space && spelt)) return undefined;
    if (spelt && /^(?:ptr$|sampler|texture_|binding_array$)/.test(spelt.name.originalName)) return undefined;

    const head = {
      node,
      name: ident.originalName,
      span: spanOf(node.kind === 'gvar' ? node.name.decl : node.name),
      space,
    };
    if (this.#doubt) return { ...head, unknown: { ...head.span, message: this.#doubt }, members: [] };
    const type = attempt(() => (spelt ? this.types.read(spelt) : this.types.named(ident)));
    if (!(type instanceof SourceError))
      return { ...head, type, members: !spelt && type.kind === 'struct' ? type.members : [] };
    const members = node.kind === 'struct' ? this.types.leadingMembers(node) : [];
    return { ...head, unknown: this.open.causeOf(type.problems[0]!), members };
  }

  #gapIn({ start, end }: Span): Problem | undefined {
    const gaps = this.#gaps;
    const before = lastAtOrBefore(gaps.length, (i) => gaps[i]!.start, start);
    return [gaps[before], gaps[before + 1]].find((gap) => gap && start < gap.start && gap.start < end);
  }
}

/** A cursor just past a name is on it. */
const holds = ({ start, end }: Span, offset: number): boolean => start <= offset && offset <= end;
