// What a call may do besides giving a value.
import type { FunctionCallExpression } from 'wesl/core';
import type { Shader } from './shader.ts';
import { calleeOf, descendantsOf, type Node, rootOf, targetOf } from './syntax.ts';

/** The builtins that ask how large a resource is, and read nothing of it. */
export const isSizeQuery = (builtin: string): boolean =>
  /^(arrayLength|textureDimensions|textureNum\w+)$/.test(builtin);

export const isBarrier = (builtin: string): boolean => /Barrier$|^workgroupUniformLoad$/.test(builtin);

export const isSubgroupOperation = (builtin: string): boolean => /^(subgroup|quad)/.test(builtin);

/** The builtins that write to their first argument. */
export const isWriter = (builtin: string): boolean => /^(atomic(?!Load)|textureStore$)/.test(builtin);

/** Whether a call may write to anything that outlives it. Errs towards yes. */
export function mayWrite(shader: Shader, call: FunctionCallExpression): boolean {
  const writesOutside = (node: Node): boolean => {
    const target = targetOf(node);
    if (!target) return isWriter(shader.builtinCalled(node) ?? '');
    const root = rootOf(target);
    return !root || shader.declarationOf(root.ident)?.kind !== 'var';
  };
  const callee = shader.declarationOf(calleeOf(call));
  return callee?.kind === 'fn' ? shader.usedBy(callee).flatMap(descendantsOf).some(writesOutside) : writesOutside(call);
}
