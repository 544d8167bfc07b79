import type { BlockElem, FnElem } from 'wesl/core';
import type { Span } from '../layout/errors.ts';
import { requireBuiltin } from './builtins.ts';
import { Edits, freshPrefix } from './edits.ts';
import { isBarrier, isSubgroupOperation } from './effects.ts';
import type { EntryPoint } from './shader.ts';
import { calleeOf, childrenOf, descendantsOf, insideOf, isLoop } from './syntax.ts';
import { type Stage, unshadow } from './unshadow.ts';

/** An entry point rewritten so that it must end. */
export interface GuardedKernel {
  readonly code: string;
  readonly stage: Stage;
  /** In group 0: a `vec4u` uniform that holds the loop budget, and how many of the workgroups may run. */
  readonly limitsBinding: number;
  /** In group 0: an r32uint texel that gets 1 + the index in `loops` of a loop that spent the budget. */
  readonly reportBinding: number;
  /** The keyword of each loop. */
  readonly loops: readonly Span[];
}

/** Calls that all invocations must reach together. */
const isCollective = (builtin: string): boolean => isBarrier(builtin) || isSubgroupOperation(builtin);

/**
 * Gives every loop a budget, and lets only the first so many workgroups of the grid run.
 * The report goes through a texture, since a kernel may use every storage-buffer slot.
 */
export function guardKernel(entry: EntryPoint, shareBudget: boolean): GuardedKernel {
  const { shader } = entry;
  const prefix = freshPrefix(shader.source);
  const edits = new Edits(shader.source);

  const id = requireBuiltin(entry, 'workgroup_id', edits, prefix);
  const grid = requireBuiltin(entry, 'num_workgroups', edits, prefix);
  const position = `${id}.x + ${grid}.x * (${id}.y + ${grid}.y * ${id}.z)`;
  edits.insert(
    insideOf(shader.source, entry.fn.body),
    `_ = ${prefix}report; if (${position} >= ${prefix}limits.y) { return; }`,
  );

  const loops = budgetLoops(entry, edits, prefix, shareBudget);

  const [limitsBinding, reportBinding] = freeBindings(entry);
  const declarations = `
@group(0) @binding(${limitsBinding}) var<uniform> ${prefix}limits: vec4u;
@group(0) @binding(${reportBinding}) var ${prefix}report: texture_storage_2d<r32uint, write>;
var<private> ${prefix}spent: u32;
fn ${prefix}blame(spent: u32, number: u32) {
  if (spent == ${prefix}limits.x + 1u) { textureStore(${prefix}report, vec2u(), vec4u(number)); }
}`;
  const stage = unshadow(entry, childrenOf(shader.module), edits, prefix);
  return { code: edits.toString() + declarations, stage, limitsBinding, reportBinding, loops };
}

/**
 * Ends each loop that passes the budget, and returns their keywords. The caller declares, under the prefix, `limits`
 * (a uniform with the budget in `x`), `spent` (a private u32) and `fn blame(spent, number)`.
 *
 * A loop counts down a variable of its own in function scope, which uniformity analysis accepts around a barrier.
 * Such a counter starts afresh with each call, so with `shareBudget` the functions that reach no barrier all count
 * down one `private` variable. That fails to compile where their results go on to steer a barrier.
 */
export function budgetLoops(entry: EntryPoint, edits: Edits, prefix: string, shareBudget: boolean): Span[] {
  const atStartOf = (block: BlockElem, text: string): void => edits.insert(insideOf(entry.shader.source, block), text);
  const loops: Span[] = [];
  const collective = collectiveFunctions(entry);
  for (const fn of entry.declarations.filter((node) => node.kind === 'fn')) {
    for (const loop of descendantsOf(fn).filter(isLoop)) {
      const number = loops.push({ start: loop.start, end: loop.start + loop.kind.length });
      const shared = shareBudget && !collective.has(fn);
      const spent = `${prefix}spent${shared ? '' : number}`;
      if (!shared) atStartOf(fn.body, `var ${spent} = 0u;`);
      // The shared counter passes the budget once, in the loop to blame, and then ends the loops around it too.
      atStartOf(
        loop.body,
        `${spent}++; if (${spent} > ${prefix}limits.x) { ${prefix}blame(${spent}, ${number}u); break; }`,
      );
    }
  }
  return loops;
}

function collectiveFunctions({ shader, declarations }: EntryPoint): Set<FnElem> {
  const known = new Map<FnElem, boolean>();
  const reaches = (fn: FnElem): boolean => {
    if (!known.has(fn)) {
      known.set(fn, false);
      const callees = descendantsOf(fn.body).flatMap((node) => (node.kind === 'call-expression' ? calleeOf(node) : []));
      known.set(
        fn,
        callees.some((callee) => {
          const declaration = shader.declarationOf(callee);
          return declaration ? declaration.kind === 'fn' && reaches(declaration) : isCollective(callee.originalName);
        }),
      );
    }
    return known.get(fn)!;
  };
  return new Set(declarations.filter((node) => node.kind === 'fn').filter(reaches));
}

/** Two binding numbers that group 0 does not use. */
export function freeBindings({ resources }: EntryPoint): [number, number] {
  const taken = new Set(resources.filter(({ group }) => group === 0).map(({ binding }) => binding));
  const free = Array.from({ length: taken.size + 2 }, (_, binding) => binding).filter((binding) => !taken.has(binding));
  return [free[0]!, free[1]!];
}
