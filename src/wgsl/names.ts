import { type DeclIdent, type LinkBindings, type ModuleElem, newLinkBindings } from 'wesl/core';
import { type Problem, SourceError } from '../layout/errors.ts';
import { MultiMap } from './multimap.ts';
import { childrenOf, type Node } from './syntax.ts';

/** Tint stops at 127 nested statements and 512 nested expressions, so no shader that compiles is this deep. */
const MAX_DEPTH = 1000;

const SCOPES = new Set<Node['kind']>(['fn', 'block', 'for']);

/** The name that a node declares, if it declares one. */
export function declaredBy(node: Node): DeclIdent | undefined {
  if (!('name' in node) || typeof node.name !== 'object') return undefined;
  if (node.name.kind === 'typeDecl') return node.name.decl.ident;
  return node.name.kind === 'decl' ? node.name.ident : undefined;
}

/** Each declaration of the module whose name an earlier one has. */
export function redeclarationsIn(module: ModuleElem): Problem[] {
  const seen = new Set<string>();
  return childrenOf(module).flatMap((node) => {
    const name = declaredBy(node)?.originalName;
    if (name === undefined) return [];
    const isTaken = seen.has(name);
    seen.add(name);
    return isTaken ? { start: node.start, end: node.start, message: `${name} is declared twice` } : [];
  });
}

/**
 * Finds the declaration of every name, in the form that wesl's type functions read.
 * wesl's own binder takes the right side of `let b = b[0]` for the new variable, and skips unused declarations.
 */
export function resolveNames(module: ModuleElem): LinkBindings {
  const bindings = newLinkBindings();
  const visible = new MultiMap<string, DeclIdent>();
  const declared: DeclIdent[] = [];

  function declare(node: Node): void {
    const ident = declaredBy(node);
    if (!ident) return;
    ident.declElem = node as DeclIdent['declElem'];
    visible.add(ident.originalName, ident);
    declared.push(ident);
  }

  function visit(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) throw SourceError.at(node, `the shader is nested past the limit of ${MAX_DEPTH} levels`);
    if (node.kind === 'ref') bindings.refersTo.set(node.ident, visible.get(node.ident.originalName)?.at(-1) ?? 'std');
    const outer = declared.length;
    for (const child of childrenOf(node)) {
      // Parameters are visible in the body alone, and a local variable from the end of its declaration.
      if (node.kind === 'fn' && child === node.body) node.params.forEach(declare);
      visit(child, depth + 1);
      if (child.kind === 'let' || child.kind === 'var' || child.kind === 'const') declare(child);
    }
    if (SCOPES.has(node.kind)) for (const { originalName } of declared.splice(outer)) visible.get(originalName)!.pop();
  }

  childrenOf(module).forEach(declare);
  for (const declaration of childrenOf(module)) visit(declaration, 0);
  return bindings;
}
