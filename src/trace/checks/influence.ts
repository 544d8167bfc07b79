import type { ExpressionElem, FnElem } from 'wesl/core';
import { builtinOf } from '../../wgsl/builtins.ts';
import { isBarrier, isSizeQuery, isWriter } from '../../wgsl/effects.ts';
import { MultiMap } from '../../wgsl/multimap.ts';
import { declaredBy } from '../../wgsl/names.ts';
import { calleeOf, childrenOf, contains, descendantsOf, isLoop, type Node, targetOf } from '../../wgsl/syntax.ts';
import type { Access, Accesses } from '../rewrite/accesses.ts';
import { choicesOf } from '../rewrite/selects.ts';

/** Something from outside a kernel. */
export type Source =
  | { readonly kind: 'contents'; readonly name: string; readonly member?: string }
  | { readonly kind: 'size' | 'override'; readonly name: string }
  | { readonly kind: 'grid' };

const isJump = ({ kind }: Node): boolean => kind === 'return' || kind === 'break' || kind === 'continue';

/**
 * Works out which inputs can steer an access: where it goes, or whether it happens. It ignores the order of
 * statements, so it may name too many, but never too few.
 */
export class Influence {
  /** The statements and calls that may change each variable or pointer parameter. */
  readonly #changes = new MultiMap<Node, Node>();
  readonly #jumps = new Map<FnElem, Node[]>();
  readonly #barriers: Node[] = [];

  constructor(private readonly accesses: Accesses) {
    const { tree, entry } = accesses;
    const change = (target: ExpressionElem, by: Node): void => {
      const base = accesses.references.of(target)?.base;
      if (base) this.#changes.add(base.kind === 'variable' ? base.node : base, by);
    };
    for (const fn of tree.functions) this.#jumps.set(fn, descendantsOf(fn).filter(isJump));
    for (const node of tree.nodes) {
      const builtin = entry.shader.builtinCalled(node) ?? '';
      const target = node.kind === 'call-expression' && isWriter(builtin) ? node.arguments[0] : targetOf(node);
      if (target) change(target, node);
      if (isBarrier(builtin)) this.#barriers.push(node);
    }
    for (const [parameter, given] of accesses.arguments) for (const argument of given) change(argument, parameter);
  }

  /** `where` and `order` say whether the places of the accesses matter, and the barriers between them. */
  on(all: readonly Access[], { where, order }: { where: boolean; order: boolean }): Source[] {
    const { references, tree, entry } = this.accesses;
    const sources: Source[] = [];
    const [values, controls] = [new Set<Node>(), new Set<Node>()];
    const pending: (() => void)[] = [];
    const once = (seen: Set<Node>, visit: (node: Node) => void) => (node: Node | undefined) => {
      if (!node || seen.has(node)) return;
      seen.add(node);
      pending.push(() => visit(node));
    };

    /** All that decides where a pointer or a reference points. */
    const place = (node: ExpressionElem): void => {
      const reference = references.of(node);
      for (const { expression } of reference?.indices ?? []) value(expression);
      if (reference?.base.kind === 'param') this.accesses.arguments.get(reference.base)?.forEach(place);
    };

    /** All that decides a node's value, or a statement's effect. */
    const value = once(values, (node) => {
      for (const change of this.#changes.get(node) ?? []) {
        value(change);
        control(change);
      }
      if (node.kind === 'ref') {
        const declaration = entry.shader.declarationOf(node.ident);
        const [parent] = tree.ancestorsOf(node);
        const name = node.ident.originalName;
        const member = parent?.kind === 'component-member-expression' ? parent.access.name : undefined;
        if (declaration?.kind === 'gvar' && declaration.attributes?.length) {
          sources.push({ kind: 'contents', name, member });
          // What is written there depends on how many write it.
          if (this.#changes.has(declaration)) sources.push({ kind: 'grid' });
        }
        value(declaration);
      } else if (node.kind === 'override') {
        sources.push({ kind: 'override', name: declaredBy(node)!.originalName });
        value(node.init);
      } else if (node.kind === 'fn') {
        for (const jump of this.#jumps.get(node)!.filter(({ kind }) => kind === 'return')) {
          value(jump);
          control(jump);
        }
      } else if (node.kind === 'param') {
        const fn = tree.functions.find(({ params }) => params.includes(node))!;
        const builtin = builtinOf(node);
        if (fn === entry.fn && (builtin ?? 'num_workgroups') === 'num_workgroups') sources.push({ kind: 'grid' });
        for (const call of tree.callsOf(fn)) value(call.arguments[fn.params.indexOf(node)]);
      } else if (node.kind === 'call-expression' && isSizeQuery(entry.shader.builtinCalled(node) ?? '')) {
        for (const { name } of this.accesses.rootsOf(references.of(node.arguments[0]!)!))
          sources.push({ kind: 'size', name });
      } else if (node.kind !== 'struct' && node.kind !== 'attribute') {
        if (node.kind === 'call-expression') value(entry.shader.declarationOf(calleeOf(node)));
        childrenOf(node).forEach(value);
      }
    });

    /** All that decides whether a node runs. */
    const control = once(controls, (node) => {
      const loops: Node[] = [];
      for (const parent of tree.ancestorsOf(node)) {
        if (isLoop(parent)) loops.push(parent);
        if (parent.kind === 'switch') value(parent.selector);
        else if (parent.kind === 'binary-expression' && ['&&', '||'].includes(parent.operator.value))
          value(parent.left);
        else if (parent.kind === 'loop') value(parent.continuing?.breakIf);
        else if ('condition' in parent) value(parent.condition);
        else if (parent.kind === 'fn') {
          const outermost = loops.at(-1);
          for (const jump of this.#jumps.get(parent)!) {
            const inLoop = outermost && contains(outermost, jump);
            if (inLoop || (jump.kind === 'return' && jump.end <= node.start)) control(jump);
          }
          tree.callsOf(parent).forEach(control);
        }
      }
      if (node.kind === 'break') value(node.condition);
    });

    for (const access of all) {
      const { node, texture } = access;
      if (where) place(node);
      control(node);
      if (texture) [texture.coordinates, texture.layer, texture.level].forEach(value);
      // A `select` decides whether the load counts.
      for (const { condition } of choicesOf(this.accesses, access).choices) value(condition);
    }
    if (order) this.#barriers.forEach(control);
    for (let step; (step = pending.pop());) step();
    return sources;
  }
}
