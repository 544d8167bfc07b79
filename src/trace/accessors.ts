// A launch's accesses happen inside generated accessors, and its author wants them on the lines that call those.

import { NO_FAULT } from '../kernel/launch/call.ts';
import type { DescribedLaunch } from '../kernel/launch/describe.ts';
import { FAULT } from '../kernel/launch/source.ts';
import type { Span } from '../layout/errors.ts';
import { Edits } from '../wgsl/edits.ts';
import { type EntryPoint, Shader } from '../wgsl/shader.ts';
import { calleeOf, descendantsOf } from '../wgsl/syntax.ts';

export interface Separated {
  readonly entry: EntryPoint;
  /** For each call: where it is in the new source, and the text of its copy. */
  readonly calls: readonly { readonly call: Span; readonly copy: Span }[];
  /** From a span of the new source, outside the copies, to the linked source. */
  readonly unlink: (span: Span) => Span;
}

/** Gives each call of an accessor its own copy of it, with its own words in the fault report. */
export function separateAccessors({ entry, locate }: DescribedLaunch): Separated {
  const { shader } = entry;
  const found = entry.declarations.flatMap(descendantsOf).flatMap((node) => {
    const callee = node.kind === 'call-expression' && shader.declarationOf(calleeOf(node));
    return callee &&
      callee.kind === 'fn' &&
      !locate(callee) &&
      locate(node) &&
      !calleeOf(node).originalName.startsWith('gpumem_')
      ? { node, callee }
      : [];
  });

  // Each call's name gets a prefix of one length, so that it is easy to map back.
  const prefixOf = (number: number): string => `gpumem_${String(number).padStart(6, '0')}_`;
  const growth = prefixOf(0).length;
  const edits = new Edits(shader.source);
  found.forEach(({ node }, i) => edits.insert(node.start, prefixOf(i)));
  const shifted = (offset: number): number => offset + growth * found.filter(({ node }) => node.start < offset).length;
  const starts = found.map(({ node }) => shifted(node.start));
  const unshifted = (offset: number): number => offset - growth * starts.filter((start) => start < offset).length;

  let text = edits.toString();
  const calls = found.map(({ node, callee }, i) => {
    const first = i * NO_FAULT.length;
    const claim = `${prefixOf(i)}claim`;
    const body = shader.source
      .slice(callee.name.start, callee.end)
      .replaceAll(`${FAULT}[`, `${FAULT}[${first} + `)
      .replaceAll('gpumem_claim(', `${claim}(`);
    const start = text.length;
    text += `\nfn ${prefixOf(i)}${body}`;
    if (body.includes(claim)) {
      text += `\nfn ${claim}(form: u32, id: u32) -> bool {
  let first = atomicExchange(&${FAULT}[${first}], form) == 0;
  if (first) { atomicStore(&${FAULT}[${first + 1}], id); }
  return first;
}`;
    }
    return { call: { start: shifted(node.start), end: shifted(node.end) }, copy: { start, end: text.length } };
  });
  return {
    entry: new Shader(text).entryPoints.find(({ name }) => name === entry.name)!,
    calls,
    unlink: ({ start, end }) => ({ start: unshifted(start), end: unshifted(end) }),
  };
}
