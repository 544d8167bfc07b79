import type { DeclarationElem, FnElem, FunctionCallExpression, RefIdentElem } from 'wesl/core';
import type { Span } from '../../layout/errors.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { calleeOf, childrenOf, descendantsOf, type Node } from '../../wgsl/syntax.ts';

/** The code that an entry point reaches, with the links that the parser does not keep: to parents, and to uses. */
export class Tree {
  readonly functions: readonly FnElem[];
  /** Of the functions, parents first. */
  readonly nodes: readonly Node[];
  readonly #parents = new Map<Node, Node>();
  readonly #uses = new Map<Node, RefIdentElem[]>();
  #barriers?: Node[];

  constructor(private readonly entry: EntryPoint) {
    this.functions = entry.declarations.filter((node) => node.kind === 'fn');
    this.nodes = this.functions.flatMap(descendantsOf);
    for (const node of this.nodes) {
      for (const child of childrenOf(node)) this.#parents.set(child, node);
      const declaration = node.kind === 'ref' && entry.shader.declarationOf(node.ident);
      if (!declaration) continue;
      if (!this.#uses.has(declaration)) this.#uses.set(declaration, []);
      this.#uses.get(declaration)!.push(node);
    }
  }

  /** Each node around `node`, inside out, with its child on the way. */
  *around(node: Node): Generator<[parent: Node, child: Node]> {
    for (let child = node, parent; (parent = this.#parents.get(child)); child = parent) yield [parent, child];
  }

  usesOf(declaration: DeclarationElem): readonly RefIdentElem[] {
    return this.#uses.get(declaration) ?? [];
  }

  callsOf(fn: FnElem): FunctionCallExpression[] {
    return this.usesOf(fn).map((use) => this.#parents.get(use) as FunctionCallExpression);
  }

  /** Whether some text has a barrier, or a call of the shader's own. */
  mayHoldBarrier({ start, end }: Span): boolean {
    const barrier = /Barrier$|^workgroupUniformLoad$/;
    this.#barriers ??= this.nodes.filter(
      (node) => node.kind === 'call-expression' && (this.#callsOwn(node) || barrier.test(calleeOf(node).originalName)),
    );
    return this.#barriers.some((node) => node.start >= start && node.end <= end);
  }

  /** The name of the builtin function that a node calls, if it calls one. */
  builtinCalled(node: Node): string | undefined {
    if (node.kind !== 'call-expression') return undefined;
    const callee = calleeOf(node);
    return this.entry.shader.declarationOf(callee) ? undefined : callee.originalName;
  }

  #callsOwn(node: FunctionCallExpression): boolean {
    return this.entry.shader.declarationOf(calleeOf(node))?.kind === 'fn';
  }
}
