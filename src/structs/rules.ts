// What WGSL and WebGPU ask of the types in each address space.
import { declsOfKind, type StructElem } from 'wesl/core';
import { KiB, roundUp, sum } from '../layout/arithmetic.ts';
import { SourceError, type Span } from '../layout/errors.ts';
import { type ElementType, runtimeArrayOf } from '../layout/types.ts';
import { formatNumber } from '../layout/units.ts';
import type { FileProblem, Fix } from '../source/files.ts';
import { addDirective } from '../source/fixes.ts';
import type { EntryPoint } from '../wgsl/shader.ts';
import { attempt, attributeOf } from '../wgsl/syntax.ts';
import { BOOL, partsOf } from '../wgsl/types.ts';
import { innermost } from './outline.ts';
import type { Declaration, Survey } from './survey.ts';
import { bytesText } from './wording.ts';

/** `maxComputeWorkgroupStorageSize` of a device that asks for no more. */
export const DEFAULT_WORKGROUP_LIMIT = 16 * KiB;

const STANDARD_LAYOUT = 'uniform_buffer_standard_layout';

export interface Breach extends FileProblem {
  /** An error fails everywhere, and a warning on some devices or browsers. */
  readonly severity: 'error' | 'warning';
  readonly fixes: readonly Fix[];
  readonly about?: Declaration;
}

export const checkLayouts = (survey: Survey, workgroupLimit = DEFAULT_WORKGROUP_LIMIT): Breach[] => [
  ...checkBuffers(survey),
  ...checkWorkgroupMemory(survey, workgroupLimit),
];

export const requiresStandardLayout = ({ shader }: Survey): boolean =>
  declsOfKind(shader.module, 'directive').some(
    ({ directive }) =>
      directive.kind === 'requires' && directive.extensions.some(({ name }) => name === STANDARD_LAYOUT),
  );

/** Some types and all inside them, each once. */
export function withParts(types: readonly ElementType[]): Set<ElementType> {
  const all = new Set(types);
  for (const type of all) for (const part of partsOf(type)) all.add(part);
  return all;
}

export const typesIn = ({ declarations }: Survey, space: string): ElementType[] =>
  declarations.flatMap((declaration) => (declaration.space === space && declaration.type) || []);

/** A rule that only uniform buffers have, broken by the member at `index`. */
interface Misfit {
  readonly index: number;
  readonly message: string;
  /** Whether `@align(16)` on that member settles it. */
  readonly wantsAlign?: boolean;
}

function strideMisfit(type: ElementType): string | undefined {
  if (type.kind !== 'array' || type.length === undefined) return undefined;
  if (type.stride % 16 === 0) return strideMisfit(type.element);
  return `${type.name} has a stride of ${type.stride}, and an array in a uniform buffer needs a multiple of 16`;
}

/** How a struct's own members break the rules that the standard layout lifts. */
export function uniformMisfits(type: ElementType): Misfit[] {
  if (type.kind !== 'struct') return [];
  return type.members.flatMap(({ name, type: own, offset }, index): Misfit[] => {
    const before = type.members[index - 1];
    const room = before?.type.kind === 'struct' ? roundUp(before.type.size, 16) : 0;
    const stride = strideMisfit(own);
    let placement: string | undefined;
    if ((own.kind === 'struct' || own.kind === 'array') && offset % 16 !== 0) {
      const what = own.kind === 'array' ? 'an array' : 'a struct';
      placement = `${name} is at offset ${offset}, and ${what} in a uniform buffer must be at a multiple of 16`;
    } else if (before && offset - before.offset < room) {
      placement = `${name} starts ${bytesText(offset - before.offset)} after the struct ${before.name}, and a uniform buffer needs ${room}`;
    }
    return [
      ...(stride ? [{ index, message: stride }] : []),
      ...(placement ? [{ index, message: placement, wantsAlign: true }] : []),
    ];
  });
}

/** What no buffer of the space can hold, whatever the browser. A struct inside the type answers for itself. */
function forbidden(type: ElementType, space: string): string | undefined {
  if (innermost(type) === BOOL) return `a ${space} buffer cannot hold a bool: use u32`;
  if (space !== 'uniform') return undefined;
  if (innermost(type).kind === 'atomic') return 'a uniform buffer cannot hold an atomic: use var<storage, read_write>';
  if (type.kind !== 'array' || !runtimeArrayOf(type)) return undefined;
  return 'a uniform buffer cannot hold a runtime-sized array: give it a length, or use var<storage>';
}

export const checkBuffers = (survey: Survey): Breach[] =>
  ['uniform', 'storage'].flatMap((space) => checkSpace(survey, space));

function checkSpace(survey: Survey, space: string): Breach[] {
  const { open, declarations } = survey;
  const isStrict = space === 'uniform' && !requiresStandardLayout(survey);
  const breaches: Breach[] = [];
  let directive: Fix | undefined;

  function fail(about: Declaration, span: Span, message?: string): void {
    if (message) breaches.push({ ...open.locate(span), message, severity: 'error', fixes: [], about });
  }

  function warn(about: Declaration, span: Span, rule?: string, ...fixes: Fix[]): void {
    if (!isStrict || !rule) return;
    directive ??= addDirective(open.source, `requires ${STANDARD_LAYOUT};`);
    const message = `${rule}. It compiles only where WGSL has ${STANDARD_LAYOUT}.`;
    breaches.push({ ...open.locate(span), message, severity: 'warning', fixes: [...fixes, directive], about });
  }

  for (const variable of declarations) {
    if (variable.space !== space || !variable.type) continue;
    fail(variable, variable.span, forbidden(variable.type, space));
    warn(variable, variable.span, strideMisfit(variable.type));
  }
  for (const type of withParts(typesIn(survey, space))) {
    const struct = survey.structOf(type);
    if (!struct) continue;
    const nodes = (struct.node as StructElem).members;
    for (const [i, { name, type: own, align }] of struct.members.entries()) {
      const loose = `${name} has @align(${align}), and ${own.name} needs a multiple of ${own.align}`;
      fail(struct, nodes[i]!.name, forbidden(own, space) ?? (align < own.align ? loose : undefined));
    }
    for (const { index, message, wantsAlign } of uniformMisfits(type)) {
      const node = nodes[index]!;
      const at = open.locate({ start: node.start, end: node.start });
      const align = { title: 'Add `@align(16)` (host code must follow)', at, text: '@align(16) ' };
      const canAlign = wantsAlign && !attributeOf(node, 'align') && at.start === at.end;
      warn(struct, node.name, message, ...(canAlign ? [align] : []));
    }
  }
  return breaches;
}

export interface WorkgroupMemory {
  readonly entry: string;
  readonly span: Span;
  /** Each variable that the entry point reaches, with its size rounded up to 16 as WebGPU counts it. */
  readonly variables: readonly { readonly name: string; readonly bytes?: number }[];
  /** Of the variables whose size is known. */
  readonly bytes: number;
}

export function workgroupMemoryOf(survey: Survey, entry: EntryPoint): WorkgroupMemory {
  const types = survey.typesFor(entry.name);
  const variables = entry.declarations.flatMap((node) => {
    if (node.kind !== 'gvar' || node.template?.[0]?.name !== 'workgroup' || !node.name.typeRef) return [];
    const type = attempt(() => types.read(node.name.typeRef!));
    return {
      name: node.name.decl.ident.originalName,
      bytes: type instanceof SourceError ? undefined : roundUp(type.size, 16),
    };
  });
  return { entry: entry.name, span: entry.span, variables, bytes: sum(variables.map(({ bytes }) => bytes ?? 0)) };
}

export function describeWorkgroupMemory({ entry, variables, bytes }: WorkgroupMemory): string {
  const least = variables.some((variable) => variable.bytes === undefined) ? 'at least ' : '';
  const parts = variables.map(({ name, bytes }) => `${name} ${bytes === undefined ? 'unknown' : formatNumber(bytes)}`);
  return `${entry} uses ${least}${bytesText(bytes)} of workgroup memory (${parts.join('; ')})`;
}

function checkWorkgroupMemory(survey: Survey, limit: number): Breach[] {
  if (!survey.declarations.some(({ space }) => space === 'workgroup')) return [];
  return survey.shader.entryPoints
    .map((entry) => workgroupMemoryOf(survey, entry))
    .filter(({ bytes }) => bytes > limit)
    .map((memory) => ({
      ...survey.open.locate(memory.span),
      message: `${describeWorkgroupMemory(memory)}, over the limit of ${formatNumber(limit)}. It runs only on a device that asks for a higher maxComputeWorkgroupStorageSize.`,
      severity: 'warning',
      fixes: [],
    }));
}
