import type { DeclarationElem, FnElem, FunctionCallExpression, RefIdentElem } from 'wesl/core';
import type { Span } from '../../layout/errors.ts';
import { isBarrier, mayWrite } from '../../wgsl/effects.ts';
import { MultiMap } from '../../wgsl/multimap.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { childrenOf, contains, descendantsOf, type Node } from '../../wgsl/syntax.ts';

/** The code that an entry point reaches, with the links that the parser does not keep: to parents, and to uses. */
export class Tree {
  readonly functions: readonly FnElem[];
  /** Of the functions, parents first. */
  readonly nodes: readonly Node[];
  readonly #parents = new Map<Node, Node>();
  readonly #uses = new MultiMap<Node, RefIdentElem>();
  readonly #effects = new Map<Node, boolean>();
  #barriers?: Node[];

  constructor(readonly entry: EntryPoint) {
    this.functions = entry.declarations.filter((node) => node.kind === 'fn');
    this.nodes = this.functions.flatMap(descendantsOf);
    for (const node of this.nodes) {
      for (const child of childrenOf(node)) this.#parents.set(child, node);
      const declaration = node.kind === 'ref' && entry.shader.declarationOf(node.ident);
      if (declaration) this.#uses.add(declaration, node);
    }
  }

  /** Each node around `node`, inside out, with its child on the way. */
  *around(node: Node): Generator<[parent: Node, child: Node]> {
    for (let child = node, parent; (parent = this.#parents.get(child)); child = parent) yield [parent, child];
  }

  /** Inside out. */
  ancestorsOf(node: Node): Node[] {
    return Array.from(this.around(node), ([parent]) => parent);
  }

  usesOf(declaration: DeclarationElem): readonly RefIdentElem[] {
    return this.#uses.get(declaration) ?? [];
  }

  callsOf(fn: FnElem): FunctionCallExpression[] {
    return this.usesOf(fn).map((use) => this.#parents.get(use) as FunctionCallExpression);
  }

  /** Whether some text has a barrier, or a call of the shader's own. */
  mayHoldBarrier(span: Span): boolean {
    this.#barriers ??= [
      ...this.nodes.filter((node) => isBarrier(this.entry.shader.builtinCalled(node) ?? '')),
      ...this.functions.flatMap((fn) => this.callsOf(fn)),
    ];
    return this.#barriers.some((node) => contains(span, node));
  }

  /** Whether a node is a call that may write, so that its arguments matter whatever becomes of its value. */
  hasEffects(node: Node): boolean {
    if (node.kind !== 'call-expression') return false;
    if (!this.#effects.has(node)) this.#effects.set(node, mayWrite(this.entry.shader, node));
    return this.#effects.get(node)!;
  }
}
