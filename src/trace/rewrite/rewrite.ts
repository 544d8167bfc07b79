// Generated names start with `$` here, and get a prefix that the shader does not use once the text is whole.

import type { ExpressionElem, FnElem, FnParamElem } from 'wesl/core';
import type { Span } from '../../layout/errors.ts';
import { Edits, freshPrefix } from '../../wgsl/edits.ts';
import { budgetLoops, freeBindings } from '../../wgsl/guard.ts';
import type { BufferBinding } from '../../wgsl/shader.ts';
import { afterParenthesis, childrenOf, extentOf, insideOf, isLoop, type Node } from '../../wgsl/syntax.ts';
import { type Stage, unshadow } from '../../wgsl/unshadow.ts';
import type { Target } from '../target.ts';
import type { Access } from './accesses.ts';
import { entryPoint, recorder, RUNTIME } from './frame.ts';
import { Hooks, type Instrument } from './hooks.ts';

export interface RewriteOptions {
  /** See `budgetLoops`. */
  readonly shareBudget: boolean;
  /** With no storage-buffer slot to spare, the records go at the start of this binding. */
  readonly host?: BufferBinding;
}

export interface Rewritten {
  readonly code: string;
  readonly stage: Stage;
  /** In group 0: the uniform that steers a run, and the records, unless they have a host. */
  readonly bindings: readonly [settings: number, records: number];
  /** The keyword of each loop. */
  readonly loops: readonly Span[];
}

/** Each orders one address space, whose barriers an invocation counts in one lane of `$epoch`. */
const BARRIERS: Partial<Record<string, string>> = { workgroupBarrier: 'x', storageBarrier: 'y', textureBarrier: 'z' };

/**
 * Makes a kernel tell an instrument of each access. Nothing moves: an index, and the last operand of an access,
 * pass through a function that notes it and returns it. So the order of evaluation, short circuits and uniformity hold.
 */
export function rewrite(target: Target, instrument: Instrument, { shareBudget, host }: RewriteOptions): Rewritten {
  const { accesses } = target;
  const { entry, references, tree } = accesses;
  const { shader } = entry;
  const edits = new Edits(shader.source);
  const hooks = new Hooks(target, instrument);
  const loops = budgetLoops(entry, edits, '$', shareBudget);

  /** A number for the calls and the iterations that lead to a node. Lanes that share it make one request. */
  function contextOf(node: Node): string {
    for (const [parent, child] of tree.around(node)) {
      if (isLoop(parent) && !(parent.kind === 'for' && child === parent.init)) return `$context${parent.start}`;
    }
    return '$context';
  }

  for (const node of tree.nodes) {
    const builtin = shader.builtinCalled(node) ?? '';
    if (node.kind === 'call-expression' && Object.hasOwn(BARRIERS, builtin)) {
      edits.insert(node.start, '$');
      hooks.declare(`fn $${builtin}() { ${builtin}(); $epoch.${BARRIERS[builtin]}++; }`);
    } else if (isLoop(node)) {
      edits.insert(extentOf(node).start, `var $context${node.start} = $enter(${contextOf(node)}, ${node.start}u); `);
      edits.insert(insideOf(shader.source, node.body), `$context${node.start}++;`);
    }
  }

  for (const fn of tree.functions) {
    edits.insert(afterParenthesis(shader.source, fn.name), '$context: $u32, ');
    for (const call of tree.callsOf(fn)) {
      edits.insert(afterParenthesis(shader.source, call.function), `$enter(${contextOf(call)}, ${call.start}u), `);
    }
  }
  // Each pointer is followed by a second argument, which says where it points.
  for (const [parameter, given] of accesses.arguments) {
    edits.insert(parameter.end, `, ${placeName(parameter)}: $Place`);
    for (const argument of given) edits.insert(argument.end, `, ${hooks.pointer(argument)}(${baseOf(argument)})`);
  }

  function baseOf(node: ExpressionElem | Access): string {
    const { base } = 'reference' in node ? node.reference : references.of(node)!;
    return base.kind === 'param' ? placeName(base) : hooks.start(base);
  }

  for (const index of references.indices) edits.wrap(index.expression, `${hooks.index(index)}($u32(`, '))');
  for (const [operand, before, after] of hooks.operands()) edits.wrap(operand, before, after);
  // An operand that is itself a load must be seen as that first, so loads are the innermost.
  const isLoad = ({ kinds }: Access): number => Number(kinds.length === 1 && kinds[0]!.endsWith('load'));
  for (const access of accesses.all.toSorted((a, b) => isLoad(a) - isLoad(b))) {
    const { hook } = access;
    const [before, after] = [`${hooks.access(access)}(`, `, ${baseOf(access)}, ${contextOf(hook)})`];
    if (hook.kind !== 'increment' && hook.kind !== 'decrement') edits.wrap(hook, before, after);
    else {
      const operator = hook.kind === 'increment' ? '++' : '--';
      const start = shader.source.lastIndexOf(operator, hook.end - operator.length);
      edits.replace({ start, end: start + operator.length }, ` ${operator[0]}= ${before}1${after}`);
    }
  }

  const used = new Set(entry.declarations);
  const dropped = childrenOf(shader.module).filter(
    (node) => node === host?.node || (node.kind === 'fn' && !used.has(node)),
  );
  for (const node of dropped) edits.replace(extentOf(node), '');
  const kept = childrenOf(shader.module).filter((node) => !dropped.includes(node));
  const prefix = freshPrefix(shader.source);
  const stage = unshadow(entry, kept, edits, prefix);
  // Of two replacements of one name, the later holds.
  demote(entry.fn, edits);
  for (const use of host ? tree.usesOf(host.node) : []) edits.replace(use, recorder(entry, instrument, host!).data);

  const bindings = freeBindings(entry);
  const { declaration, words } = recorder(entry, instrument, host ?? bindings[1]);
  const parts = [
    edits.toString(),
    RUNTIME,
    declaration,
    entryPoint(target, instrument, stage.name, bindings[0]),
    hooks.toString(),
  ];
  const code = parts
    .join('\n')
    .replaceAll('$words', words)
    .replaceAll('$limits', '$settings.limits')
    .replaceAll('$', prefix);
  return { code, stage, bindings, loops };
}

const placeName = (parameter: FnParamElem): string => `$place${parameter.start}`;

/** Turns the entry point into a plain function, for ours to call: then all its returns lead to one place. */
function demote(fn: FnElem, edits: Edits): void {
  edits.replace(fn.name, '$kernel');
  for (const attribute of [fn, ...fn.params].flatMap(({ attributes = [] }) => attributes)) {
    if (attribute.attribute.kind !== '@diagnostic') edits.replace(attribute, '');
  }
}
