import type { ExpressionElem, FunctionCallExpression } from 'wesl/core';
import type { Node } from '../../wgsl/syntax.ts';
import type { Access, Accesses } from './accesses.ts';

/** A `select` that a loaded value goes into. */
export interface Choice {
  readonly condition: ExpressionElem;
  /** `bool`, or a vector of them. */
  readonly type: string;
  /** The value is in the operand that a true condition picks. */
  readonly whenTrue: boolean;
}

export interface Choices {
  /** From the innermost. */
  readonly choices: readonly Choice[];
  /** The value waits in a `let`, and a barrier may come between the load and the choice. */
  readonly waits: boolean;
}

/** The `select` calls that may throw away what an access loads, if its value goes nowhere but into them. */
export function choicesOf({ tree, references }: Accesses, access: Access): Choices {
  const choices: Choice[] = [];
  let waits = false;

  /** The nearest `select` that has `node` in one of its two values, through arithmetic and `let`. */
  function nearest(node: Node): { call: FunctionCallExpression; operand: number } | undefined {
    for (const [parent, child] of tree.around(node)) {
      if (parent.kind === 'call-expression' && tree.builtinCalled(parent) === 'select') {
        const operand = parent.arguments.indexOf(child as ExpressionElem);
        if (operand < 2) return { call: parent, operand };
      }
      if (parent.kind === 'let') {
        const [first, ...others] = tree.usesOf(parent);
        const found = first && nearest(first);
        const inside = found?.call.arguments[found.operand];
        if (!inside || others.some(({ start }) => start < inside.start || start >= inside.end)) return undefined;
        waits ||= tree.mayHoldBarrier({ start: parent.start, end: found.call.end });
        return found;
      }
      if (!parent.kind.endsWith('-expression')) return undefined;
    }
    return undefined;
  }

  if (access.kinds.length > 1 || access.kinds[0] !== 'load' || access.form || access.texture?.sampled) {
    return { choices, waits };
  }
  for (let found = nearest(access.hook); found; found = nearest(found.call)) {
    const condition = found.call.arguments[2]!;
    const type = references.typeOf(condition)?.name;
    if (type) choices.push({ condition, type, whenTrue: found.operand === 1 });
  }
  return { choices, waits };
}
