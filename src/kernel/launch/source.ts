import { ceilDiv } from '../../layout/arithmetic.ts';
import { GpuMemoryError, SourceError, type Span } from '../../layout/errors.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { declaredBy } from '../../wgsl/names.ts';
import { descendantsOf, type Node } from '../../wgsl/syntax.ts';
import type { Site } from './accessors.ts';
import type { Argument } from './arguments.ts';
import type { Cluster } from './bindings.ts';
import { declareStruct, partsOf, valueType } from './values.ts';

/** The names that an entry point uses and its module does not declare: WGSL's own, and the accessors. */
export function undeclaredNames({ shader, declarations }: EntryPoint): Set<string> {
  const nodes = (declarations as Node[]).flatMap(descendantsOf);
  return new Set(
    nodes.flatMap((node) => (node.kind === 'ref' && !shader.declarationOf(node.ident) ? node.ident.originalName : [])),
  );
}

/** Each argument's parameters start on a whole vector. */
export function paramStarts(args: readonly Argument[]): number[] {
  const starts = [0];
  for (const { params } of args) starts.push(starts.at(-1)! + 4 * ceilDiv(params.length, 4));
  return starts;
}

export const canFault = (args: readonly Argument[]): boolean => args.some((argument) => 'explain' in argument);

export const PARAMS = 'gpumem_params';
export const FAULT = 'gpumem_fault';
export const clusterName = (index: number): string => `gpumem_memory${index}`;

export interface LinkedSource {
  readonly text: string;
  /** Where a span of `text` is in the author's source. Undefined for generated code. */
  readonly locate: (span: Span) => Span | undefined;
}

/** An error in a linked source, with its spans in the author's. Those in generated code are left out. */
export function inOwnSource(error: SourceError, locate: LinkedSource['locate']): Error {
  const problems = error.problems.flatMap(({ message, ...span }) => {
    const own = locate(span);
    return own ? { ...own, message } : [];
  });
  return problems.length > 0 ? new SourceError(problems) : new GpuMemoryError(error.message);
}

/**
 * The module with its arguments' accessors. Everything is added at the end or within a line, so that the compiler's
 * line numbers are the author's. Our bindings go in group 0 from `firstBinding`: parameters, clusters, the fault.
 */
export function linkedSource(
  entry: EntryPoint,
  args: readonly Argument[],
  clusters: readonly Cluster[],
  firstBinding: number,
): LinkedSource {
  const { source, module } = entry.shader;
  // Other entry points may call accessors of arguments that this launch does not have.
  let text = source;
  for (const node of module.decls) {
    if (node.kind !== 'fn' || entry.declarations.includes(node)) continue;
    const start = Math.min(node.start, node.attributes?.[0]?.start ?? Infinity);
    text = text.slice(0, start) + text.slice(start, node.end).replace(/[^\r\n]/g, ' ') + text.slice(node.end);
  }
  if (args.length === 0) return { text, locate: (span) => span };

  const starts = paramStarts(args);
  const sites = args.map(({ range }, id): Site => {
    const at = clusters.findIndex(({ members }) => members.includes(range!));
    return {
      id,
      param: (index) => `gpumem_param(${starts[id]} + ${index})`,
      binding: clusterName(at),
      cell: clusters[at]?.cell ?? 'u32',
    };
  });
  const bindings = [
    ['uniform', PARAMS, `array<vec4u, ${starts.at(-1)! / 4}>`],
    ...clusters.map(({ writes, cell }, i) => [
      writes ? 'storage, read_write' : 'storage',
      clusterName(i),
      `array<${cell}>`,
    ]),
    ...(canFault(args) ? [['storage, read_write', FAULT, 'array<atomic<u32>>']] : []),
  ];
  const declared = new Set((module.decls as Node[]).map((node) => declaredBy(node)?.originalName));
  const parts = args.flatMap(({ type }) => partsOf(type));
  const structs = parts.filter((part) => part.kind === 'struct').filter((part) => !declared.has(valueType(part)));

  const body = entry.fn.body.start + 1;
  const directive = parts.some(({ name }) => name === 'f16') ? 'enable f16; ' : '';
  const enter = 'gpumem_enter();';
  const original = (offset: number): number => {
    const at = Math.max(0, offset - directive.length);
    return at <= body ? at : Math.max(body, at - enter.length);
  };
  const linked = [
    directive + text.slice(0, body) + enter + text.slice(body),
    ...new Set(structs.map(declareStruct)),
    ...bindings.map(
      ([space, name, type], i) => `@group(0) @binding(${firstBinding + i}) var<${space}> ${name}: ${type};`,
    ),
    'fn gpumem_param(i: u32) -> u32 { return gpumem_params[i / 4][i % 4]; }',
    canFault(args) ? CLAIM : '',
    // Naming each binding keeps it in the pipeline's layout.
    `fn gpumem_enter() { ${bindings.map(([, name]) => `_ = &${name};`).join(' ')} ${args.map(({ prologue }, i) => prologue?.(sites[i]!) ?? '').join(' ')} }`,
    ...args.flatMap(({ globals = '', accessors }, i) => [
      globals,
      ...accessors.map((accessor) => accessor.code(sites[i]!)),
    ]),
  ];
  return {
    text: linked.join('\n'),
    locate: ({ start, end }) =>
      original(end) <= source.length ? { start: original(start), end: original(end) } : undefined,
  };
}

/** True for the one access that gets to report its fault. The word that it claims is kept apart from the report. */
const CLAIM = /* wgsl */ `
fn gpumem_claim(form: u32, id: u32) -> bool {
  let first = atomicExchange(&gpumem_fault[arrayLength(&gpumem_fault) - 1], 1) == 0;
  if (first) { atomicStore(&gpumem_fault[0], form); atomicStore(&gpumem_fault[1], id); }
  return first;
}`;
