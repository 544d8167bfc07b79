// WESL's own syntax: `import`, `@if`, `@elif` and `@else`.
import { type Conditions, filterValidElements, type HasAttributes } from 'wesl/core';
import type { Span } from '../layout/errors.ts';
import { childrenOf, type Node, parse } from '../wgsl/syntax.ts';
import type { Context } from './context.ts';
import { type Import, readImports } from './imports.ts';
import type { MappedText, Replacement } from './text.ts';

/** No WGSL has any of these: its reserved words include `import`. */
export const WESL = /::|@\s*(?:if|elif|else)\b|\bimport\s/;

/** A node with its attributes. */
export const extentOf = (node: Node): Span => ({
  start: Math.min(node.start, (node as HasAttributes).attributes?.[0]?.start ?? Infinity),
  end: node.end,
});

/** Leaves out what the conditions rule out, and takes the imports from the rest. */
export function applyConditions(text: MappedText, context: Context): { text: MappedText; imports: Import[] } {
  const conditions = new Proxy<Conditions>(
    {},
    { get: (_, name: string) => context.isSet(name) && context.value(name) !== '0' },
  );
  const imports: Import[] = [];
  const cuts: Replacement[] = [];
  const comma = /\s*,/y;
  const pending: Node[] = [parse(text.text).moduleElem];
  for (let parent; (parent = pending.pop());) {
    const children = childrenOf(parent);
    const kept = new Set(keptOf(children, conditions, text, context));
    for (const node of children) {
      const isCondition = node.kind === 'attribute' && /^@(?:if|elif|else)$/.test(node.attribute.kind);
      if (kept.has(node) && node.kind === 'import') {
        const statement = text.code.slice(node.start, node.end);
        imports.push(...readImports(statement.replace(/^[^]*?\bimport\b/, ''), text.locate(node)));
      } else if (kept.has(node) && !isCondition) {
        pending.push(node);
        continue;
      }
      const { start, end } = extentOf(node);
      comma.lastIndex = end;
      const listed = (node.kind === 'member' || node.kind === 'param') && comma.test(text.code);
      cuts.push({ start, end: listed ? comma.lastIndex : end, by: '' });
    }
  }
  return { text: text.replace(cuts.sort((a, b) => a.start - b.start)), imports };
}

function keptOf(
  siblings: readonly Node[],
  conditions: Conditions,
  text: MappedText,
  context: Context,
): readonly Node[] {
  try {
    return filterValidElements(siblings, conditions);
  } catch {
    // wesl parses any expression as a condition, and throws on meeting one that it cannot evaluate.
    const first = siblings.find((node) => /^@\s*(?:el)?if\b/.test(text.code.slice(extentOf(node).start, node.end)));
    context.report(text.locate(first), 'a condition here has something other than names, true, false, !, && and ||');
    return [];
  }
}
