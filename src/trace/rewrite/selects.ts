import type { ExpressionElem, FunctionCallExpression } from 'wesl/core';
import type { Node } from '../../wgsl/syntax.ts';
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
    const found = nearestSelect(tree, node);
    return found ? [found, ...chainFrom(found.call)] : [];
  };
  const own = chainFrom(access.hook);
  const chains = own.length > 0 ? [own] : soleCallsReturning(tree, access.hook).map(chainFrom);
  // One invocation's load is held in one place, so a call must be settled before the next is made.
  const isPrompt = (chain: Operand[]): boolean => chain.length > 0 && chain.every(({ call, from }) => from === call);
  if (own.length === 0 && !chains.every(isPrompt)) return none;

  const choices = chains.flatMap((chain) =>
    chain.map(({ call, operand }, i) => {
      const condition = call.arguments[2]!;
      const type = references.typeOf(condition)?.name ?? 'bool';
      return { condition, type, whenTrue: operand === 1, isLast: i === chain.length - 1 };
    }),
  );
  const waits = chains.flat().some(({ call, from }) => tree.mayHoldBarrier({ start: from.start, end: call.end }));
  return { choices, waits };
}

/** The nearest `select` that has `node` in one of its two values, through arithmetic and `let`. */
function nearestSelect(tree: Tree, node: Node): Operand | undefined {
  for (const [parent, child] of tree.around(node)) {
    if (parent.kind === 'call-expression' && tree.builtinCalled(parent) === 'select') {
      const operand = parent.arguments.indexOf(child as ExpressionElem);
      if (operand < 2) return { call: parent, operand, from: parent };
    }
    if (parent.kind === 'let') {
      const [first, ...others] = tree.usesOf(parent);
      const found = first && nearestSelect(tree, first);
      const inside = found?.call.arguments[found.operand];
      const escapes = !inside || others.some(({ start }) => start < inside.start || start >= inside.end);
      return escapes ? undefined : { ...found, from: parent };
    }
    if (!parent.kind.endsWith('-expression')) return undefined;
  }
  return undefined;
}

/** The calls of the function that returns `node`, provided that no statement makes two of them. */
function soleCallsReturning(tree: Tree, node: Node): FunctionCallExpression[] {
  const parentsOf = (inner: Node): Node[] => Array.from(tree.around(inner), ([parent]) => parent);
  const statementOf = (inner: Node): Node => parentsOf(inner).find(({ kind }) => !kind.endsWith('-expression'))!;
  if (statementOf(node).kind !== 'return') return [];
  const calls = tree.callsOf(parentsOf(node).find((parent) => parent.kind === 'fn')!);
  return new Set(calls.map(statementOf)).size === calls.length ? calls : [];
}
