import type { ExpressionElem, RefIdentElem } from 'wesl/core';
import { isSizeQuery } from './effects.ts';
import type { Binding, EntryPoint } from './shader.ts';
import { descendantsOf, rootOf, targetOf } from './syntax.ts';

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
    const target = targetOf(node);
    if (target) note(target, node.kind !== 'assign' || node.op.value !== '=', true);
    else if (node.kind === 'unary-expression' && node.operator.value === '&') note(node, true, true);
    else if (node.kind === 'ref') note(node, true, false);
    else if (node.kind === 'call-expression') {
      const builtin = shader.builtinCalled(node) ?? '';
      if (isSizeQuery(builtin)) note(node.arguments[0], false, false);
      else if (/^(atomic|texture)Store$/.test(builtin)) note(node.arguments[0], false, true);
      else if (builtin === 'atomicLoad') note(node.arguments[0], true, false);
    }
  }
  return { ...usage, writes: usage.writes && (binding.kind !== 'buffer' || binding.usage === 'read_write') };
}
