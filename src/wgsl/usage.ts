import type { ExpressionElem, RefIdentElem } from 'wesl/core';
import type { Binding, EntryPoint } from './shader.ts';
import { calleeOf, descendantsOf, rootOf } from './syntax.ts';

export interface Usage {
  readonly reads: boolean;
  readonly writes: boolean;
}

/** Whether an entry point may read and may write a binding. A pointer that is passed on counts as both. */
export function usageOf({ shader, declarations }: EntryPoint, binding: Binding): Usage {
  const usage = { reads: false, writes: false };
  const explained = new Set<RefIdentElem>();
  const note = (target: ExpressionElem | undefined, reads: boolean, writes: boolean): void => {
    const root = target && rootOf(target);
    if (!root || explained.has(root) || shader.declarationOf(root.ident) !== binding.node) return;
    explained.add(root);
    usage.reads ||= reads;
    usage.writes ||= writes;
  };

  // Parents come first, so each mention of the binding is judged by the outermost construct that explains it.
  for (const node of declarations.flatMap(descendantsOf)) {
    if (node.kind === 'assign' && node.lhs.kind !== 'phony') note(node.lhs, node.op.value !== '=', true);
    else if (node.kind === 'increment' || node.kind === 'decrement') note(node.target, true, true);
    else if (node.kind === 'unary-expression' && node.operator.value === '&') note(node, true, true);
    else if (node.kind === 'ref') note(node, true, false);
    else if (node.kind === 'call-expression' && !shader.declarationOf(calleeOf(node))) {
      const name = calleeOf(node).originalName;
      if (/^(arrayLength|textureDimensions|textureNum\w+)$/.test(name)) note(node.arguments[0], false, false);
      else if (/^(atomic|texture)Store$/.test(name)) note(node.arguments[0], false, true);
      else if (name === 'atomicLoad') note(node.arguments[0], true, false);
    }
  }
  return { ...usage, writes: usage.writes && (binding.kind !== 'buffer' || binding.usage === 'read_write') };
}
