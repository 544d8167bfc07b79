import type { AssignElem, ExpressionElem, FnParamElem, FunctionCallExpression } from 'wesl/core';
import { u32 } from '../../layout/builtins.ts';
import { type ElementType, vec } from '../../layout/types.ts';
import type { AccessKind } from '../../protocol/trace.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import { isSizeQuery } from '../../wgsl/effects.ts';
import { MultiMap } from '../../wgsl/multimap.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { calleeOf, childrenOf, type Node } from '../../wgsl/syntax.ts';
import { type Reference, References, type Variable } from './references.ts';
import { type TextureCall, textureCall } from './textures.ts';
import { Tree } from './tree.ts';

/** One place in the source that touches memory. */
export interface Access {
  readonly id: number;
  readonly node: ExpressionElem;
  readonly reference: Reference;
  /** A compound assignment is a load and a store. */
  readonly kinds: readonly AccessKind[];
  /** The last thing evaluated on the way, where the access can be seen without changing any order. `i++` has none. */
  readonly hook: Node;
  /** Of the hook's value. */
  readonly type: ElementType;
  /** `uniform` is `workgroupUniformLoad`, and `update` a compound assignment, whose hook is not the value stored. */
  readonly form?: 'uniform' | 'update';
  readonly texture?: TextureCall;
}

/** One kind of access to one variable. A helper with a pointer parameter has sites for each variable that it is given. */
export interface Site {
  readonly id: number;
  readonly access: Access;
  readonly kind: AccessKind;
  readonly variable: Variable;
}

/** Memory that only one invocation sees. */
export const isLocal = ({ space }: Variable): boolean => ['function', 'private', 'immediate', 'value'].includes(space);

export const reads = ({ kind }: Site): boolean => kind !== 'store' && kind !== 'atomic store';
export const writes = ({ kind }: Site): boolean => kind !== 'load' && kind !== 'atomic load';

export const isAtomic = ({ kind }: Site): boolean => kind.startsWith('atomic');

/** Every access that an entry point can make. */
export class Accesses {
  readonly references: References;
  readonly tree: Tree;
  readonly all: Access[] = [];
  readonly sites: Site[] = [];
  /** The arguments that each pointer or texture parameter is given. */
  readonly arguments = new MultiMap<FnParamElem, ExpressionElem>();
  readonly #roots = new Map<FnParamElem, Variable[]>();

  constructor(
    readonly entry: EntryPoint,
    overrides: Overrides,
    private readonly unfollowed: ReadonlySet<string> = new Set(),
  ) {
    this.references = new References(entry.shader, overrides);
    this.tree = new Tree(entry);
    for (const fn of this.tree.functions) this.#visit(fn.body);
    for (const access of this.all) {
      for (const variable of this.rootsOf(access.reference)) {
        for (const kind of access.kinds) this.sites.push({ id: this.sites.length, access, kind, variable });
      }
    }
  }

  /** The variables that a reference may lie in. */
  rootsOf({ base }: Reference): Variable[] {
    if (base.kind === 'variable') return [base];
    if (!this.#roots.has(base)) {
      const given = this.arguments.get(base)!.flatMap((argument) => this.rootsOf(this.references.of(argument)!));
      this.#roots.set(base, [...new Set(given)]);
    }
    return this.#roots.get(base)!;
  }

  #visit(node: Node): void {
    switch (node.kind) {
      case 'const':
      case 'assert':
      case 'type':
      case 'attribute':
        return;
      case 'switch-clause':
        return this.#visit(node.body);
      case 'assign':
        return this.#assignment(node);
      case 'increment':
      case 'decrement':
        this.#add(node.target, { kinds: ['load', 'store'], hook: node, form: 'update' });
        return this.#visitIndices(node.target);
      case 'call-expression':
        return this.#call(node);
      case 'ref':
      case 'parenthesized-expression':
      case 'unary-expression':
      case 'component-expression':
      case 'component-member-expression': {
        const reference = this.references.of(node);
        if (!reference) break;
        if (!reference.inert) this.#add(node, { kinds: ['load'], hook: node });
        return this.#visitIndices(node);
      }
      default:
    }
    for (const child of childrenOf(node)) this.#visit(child);
  }

  /** Visits what a reference evaluates to find its place. */
  #visitIndices(node: ExpressionElem): void {
    const reference = this.references.of(node);
    if (!reference) return this.#visit(node);
    if ('expression' in node) this.#visitIndices(node.expression);
    if (!('base' in node)) return;
    if (reference.base.kind === 'variable' && reference.base.node === node.base) this.#visit(node.base);
    else this.#visitIndices(node.base);
    if (node.kind === 'component-expression') this.#visit(node.access);
  }

  #assignment({ lhs, op, rhs }: AssignElem): void {
    // `_ = buffer[0]` keeps a binding in the layout, and reads nothing.
    if (lhs.kind === 'phony') return this.#visitIndices(rhs);
    const target = this.references.typeOf(lhs);
    if (op.value === '=') this.#add(lhs, { kinds: ['store'], hook: rhs });
    else {
      const type = target && operandType(target, op.value, this.references.typeOf(rhs));
      this.#add(lhs, { kinds: ['load', 'store'], hook: rhs, form: 'update' }, type ?? null);
    }
    this.#visitIndices(lhs);
    this.#visit(rhs);
  }

  #call(node: FunctionCallExpression): void {
    const callee = calleeOf(node);
    const declaration = this.entry.shader.declarationOf(callee);
    const [first] = node.arguments;
    if (declaration?.kind === 'fn') {
      for (const [i, parameter] of declaration.params.entries()) {
        if (this.references.ofParameter(parameter)) this.arguments.add(parameter, node.arguments[i]!);
      }
    } else if (!declaration && first) this.#builtin(node, callee.originalName, first);
    for (const argument of node.arguments) this.#visit(argument);
  }

  #builtin(node: FunctionCallExpression, name: string, first: ExpressionElem): void {
    const last = node.arguments.at(-1)!;
    const handle = node.arguments.find((argument) => this.references.of(argument)?.inert);
    if (!handle || isSizeQuery(name)) return;
    const reference = this.references.of(handle)!;
    const texture = reference.texture && textureCall(name, node.arguments, handle, reference.texture);
    if (texture) {
      const [kind, hook] = name === 'textureStore' ? (['store', last] as const) : (['load', node] as const);
      this.all.push({ id: this.all.length, node, reference, kinds: [kind], hook, type: texture.type, texture });
    } else if (name === 'workgroupUniformLoad') this.#add(first, { kinds: ['load'], hook: node, form: 'uniform' });
    else if (name === 'atomicLoad') this.#add(first, { kinds: ['atomic load'], hook: node });
    else if (name === 'atomicStore') this.#add(first, { kinds: ['atomic store'], hook: last });
    else if (name.startsWith('atomic')) this.#add(first, { kinds: ['atomic'], hook: last });
    else this.references.giveUp(node, `the memory that this ${name} touches is not followed`);
  }

  /** @param given the type of the hook where it is not that of the place; null if it is unknown */
  #add(node: ExpressionElem, how: Pick<Access, 'kinds' | 'hook' | 'form'>, given?: ElementType | null): void {
    const reference = this.references.of(node);
    if (!reference) return this.references.giveUp(node, 'this access is not followed');
    const { base, indices, swizzled, type: stored } = reference;
    if (base.kind === 'variable' && (isLocal(base) ? indices.length === 0 : this.unfollowed.has(base.name))) return;
    const type = given === undefined ? (swizzled ?? (stored?.kind === 'atomic' ? stored.scalar : stored)) : given;
    if (type) this.all.push({ id: this.all.length, node, reference, type, ...how });
    else this.references.giveUp(node, 'a type here is unknown, so this access is not followed');
  }
}

/** The type of the right side of a compound assignment, which a literal there does not tell. */
function operandType(target: ElementType, operator: string, operand: ElementType | undefined): ElementType | undefined {
  if (operator === '<<=' || operator === '>>=') return target.kind === 'vector' ? vec(target.length as 2, u32) : u32;
  if (target.kind === 'scalar' || operand?.kind === target.kind) {
    return operand?.kind === 'matrix' ? operand : target;
  }
  let lane: ElementType = target;
  while ('element' in lane) lane = lane.element;
  return operand?.kind === 'scalar' ? lane : operand;
}
