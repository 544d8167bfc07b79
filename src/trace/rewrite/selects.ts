import type { ExpressionElem, FunctionCallExpression } from 'wesl/core';
import { contains, type Node } from '../../wgsl/syntax.ts';
import type { Access, Accesses } from './accesses.ts';
import type { Tree } from './tree.ts';

/** A `select` that a loaded value goes into. */
export interface Choice {
  readonly condition: ExpressionElem;
  /** `bool`, or a vector of them. */
  readonly type: string;
  /** The value is in the operand that a true condition picks. */
  readonly whenTrue: boolean;
  /** No other `select` has a say after it. */
  readonly isLast: boolean;
  /** The value is kept in a `let`, so this or another `select` may see it again. */
  readonly lasts: boolean;
}

export interface Choices {
  readonly choices: readonly Choice[];
  /** A barrier may come between the load and the choice. */
  readonly waits: boolean;
}

interface Operand {
  readonly call: FunctionCallExpression;
  readonly operand: number;
  /** The first node that the value is held in on the way, or else the call. */
  readonly from: Node;
}

/** The `select` calls that may throw away what an access loads, if its value goes nowhere but into them. */
export function choicesOf({ tree, references }: Accesses, access: Access): Choices {
  const none = { choices: [], waits: false };
  if (access.kinds.length > 1 || access.kinds[0] !== 'load' || access.form || access.texture?.sampled) return none;

  const chainFrom = (node: Node): Operand[] => {
    const [only, another] = nearestSelects(tree, node);
    return only && !another ? [only, ...chainFrom(only.call)] : [];
  };
  const nearest = nearestSelects(tree, access.hook);
  // An invocation follows one chain at a time, so where a value forks, the first `select` of each branch decides.
  const own = nearest.length === 1 ? [chainFrom(access.hook)] : nearest.map((operand) => [operand]);
  const chains = own.length > 0 ? own : soleCallsReturning(tree, access.hook).map(chainFrom);
  // One invocation's load is held in one place, so a call must be settled before the next is made.
  const isPrompt = (chain: Operand[]): boolean => chain.length > 0 && chain.every(({ call, from }) => from === call);
  if (own.length === 0 && !chains.every(isPrompt)) return none;

  const choices = chains.flatMap((chain) =>
    chain.map(({ call, operand }, i) => {
      const condition = call.arguments[2]!;
      const type = references.typeOf(condition)?.name ?? 'bool';
      return { condition, type, whenTrue: operand === 1, isLast: i === chain.length - 1, lasts: !isPrompt(chain) };
    }),
  );
  const waits = chains.flat().some(({ call, from }) => tree.mayHoldBarrier({ start: from.start, end: call.end }));
  return { choices, waits };
}

/** The nearest `select` on each way that a value takes, through arithmetic and `let`. None if any way has no `select`. */
function nearestSelects(tree: Tree, node: Node): Operand[] {
  for (const [parent, child] of tree.around(node)) {
    if (parent.kind === 'call-expression' && tree.entry.shader.builtinCalled(parent) === 'select') {
      const operand = parent.arguments.indexOf(child as ExpressionElem);
      if (operand < 2) return [{ call: parent, operand, from: parent }];
    }
    if (parent.kind === 'let') {
      const found: Operand[] = [];
      for (const use of tree.usesOf(parent)) {
        if (found.some(({ call, operand }) => contains(call.arguments[operand]!, use))) continue;
        const selects = nearestSelects(tree, use);
        if (selects.length === 0) return [];
        found.push(...selects.map((select) => ({ ...select, from: parent })));
      }
      return found;
    }
    if (!parent.kind.endsWith('-expression') || tree.hasEffects(parent)) return [];
  }
  return [];
}

/** The calls of the function that returns `node`, provided that no statement makes two of them. */
function soleCallsReturning(tree: Tree, node: Node): FunctionCallExpression[] {
  const statementOf = (inner: Node): Node => tree.ancestorsOf(inner).find(({ kind }) => !kind.endsWith('-expression'))!;
  const ancestors = tree.ancestorsOf(node);
  if (statementOf(node).kind !== 'return' || ancestors.some((parent) => tree.hasEffects(parent))) return [];
  const calls = tree.callsOf(ancestors.find((parent) => parent.kind === 'fn')!);
  return new Set(calls.map(statementOf)).size === calls.length ? calls : [];
}
