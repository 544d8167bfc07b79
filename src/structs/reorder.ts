// The edit that reorders a struct's members, with their comments and the arguments of its constructors.
import { type FunctionCallExpression, refDecl, type StructElem } from 'wesl/core';
import { SourceError, type Span } from '../layout/errors.ts';
import type { ElementType, StructType } from '../layout/types.ts';
import { NAMES, withoutComments } from '../source/code.ts';
import { type Edit, lineBreakOf, type Place } from '../source/files.ts';
import { mayWrite } from '../wgsl/effects.ts';
import { attempt, calleeOf, descendantsOf, type Node } from '../wgsl/syntax.ts';
import { partsOf } from '../wgsl/types.ts';
import { isStageInterface } from './hints.ts';
import { fixedSize } from './outline.ts';
import { pack } from './pack.ts';
import { requiresStandardLayout, typesIn, uniformMisfits, withParts } from './rules.ts';
import type { Declaration, Survey } from './survey.ts';
import { bytesText } from './wording.ts';

export interface Reordering {
  readonly declaration: Declaration;
  readonly saving: number;
  /** The old index of each member, in the new order. */
  readonly order: readonly number[];
}

/** The structs that another order makes smaller, and leaves fit for the uniform buffers that hold them. */
export function findReorderings(survey: Survey, among = survey.declarations): Reordering[] {
  const uniform = withParts(requiresStandardLayout(survey) ? [] : typesIn(survey, 'uniform'));
  const nested = new Set([...uniform].flatMap(partsOf));
  return among.flatMap((declaration) => {
    const { node, type } = declaration;
    if (node.kind !== 'struct' || type?.kind !== 'struct' || isStageInterface(declaration)) return [];
    const packed = pack(type);
    const saving = fixedSize(type) - fixedSize(packed);
    if (saving <= 0 || (uniform.has(type) && uniformMisfits(packed).length > 0) || (nested.has(type) && saving % 16))
      return [];
    const indices = new Map(type.members.map(({ name }, i) => [name, i]));
    return { declaration, saving, order: packed.members.map(({ name }) => indices.get(name)!) };
  });
}

export const describeReordering = ({ declaration: { name, type }, saving, order }: Reordering): string =>
  `${name} would take ${bytesText(fixedSize(type!) - saving)} and not ${fixedSize(type!)} in the order ${order
    .map((i) => (type as StructType).members[i]!.name)
    .join(', ')}`;

/** All in the struct's own file. A string says why no edit is safe. */
export function reorderEdits(survey: Survey, { declaration, order }: Reordering): Edit[] | string {
  const { open } = survey;
  const node = declaration.node as StructElem;
  if (survey.syntaxErrors.length > 0) return 'the shader has syntax errors, which may hide its constructors';
  const whole = open.locate(node);
  if (whole.file.path !== open.place.file.path) return 'it is declared in another file';
  const members = moveMembers(
    whole,
    node.members.map((member) => open.locate(member)),
    order,
  );
  if (!members) return 'its members are written with conditions or host code between them';

  const calls = constructorsOf(survey, declaration.type!);
  const written = new Set(calls.map((call) => open.locate(call).start));
  if (mentionedCalls(survey, declaration).some((start) => !written.has(start))) {
    return 'it is constructed in a macro, or in code that a condition rules out';
  }
  const edits = [members];
  for (const call of calls.filter((each) => each.arguments.length > 0)) {
    const places = call.arguments.map((argument) => open.locate(argument));
    if (places.length !== order.length || !isPlainList(places, whole)) return 'a constructor of it cannot be rewritten';
    if (call.arguments.some((argument) => mayHaveEffects(survey, argument))) {
      return "the order of a constructor's arguments may matter: they call a function that writes to memory";
    }
    edits.push(...places.map((at, i) => ({ at, text: textOf(places[order[i]!]!) })));
  }
  edits.sort((a, b) => a.at.start - b.at.start);
  return edits.some(({ at }, i) => i > 0 && at.start < edits[i - 1]!.at.end) ? 'its constructors are nested' : edits;
}

const textOf = ({ file, start, end }: Place): string => file.text.slice(start, end);

/** Whether places lie in one file, with a comma and nothing else from each to the next. */
const isPlainList = (places: readonly Place[], { file }: Place): boolean =>
  places.every(
    (place, i) =>
      place.file.path === file.path &&
      (i === 0 || withoutComments(file.text.slice(places[i - 1]!.end, place.start)).trim() === ','),
  );

/** A comment goes with the member whose line it ends, or else with the next. */
function moveMembers(struct: Place, members: readonly Place[], order: readonly number[]): Edit | undefined {
  if (!isPlainList(members, struct)) return undefined;
  const { text } = struct.file;
  const opening = /^\s*struct\s+[^\s{]+\s*\{([ \t]*\r?\n|)\s*$/.exec(
    codeOf({ start: struct.start, end: members[0]!.start }),
  );
  if (!opening || !/^\s*,?\s*\}$/.test(codeOf({ start: members.at(-1)!.end, end: struct.end }))) return undefined;

  function codeOf({ start, end }: Span): string {
    return withoutComments(text.slice(start, end));
  }

  /** Where the comments that end a line stop, in the text from `start` up to the next member. */
  function endOfLine(start: number, next: number): number {
    const gap = codeOf({ start, end: next });
    const comma = gap.indexOf(',') + 1;
    const lineEnd = gap.slice(comma).search(/[\r\n]/);
    const cut = start + comma + Math.max(0, lineEnd);
    // A block comment that runs on to another line is not cut in two.
    return withoutComments(`${text.slice(start, cut)}\n;`).endsWith(';') ? cut : start + comma;
  }

  const brace = struct.start + opening[0].indexOf('{') + 1;
  const cuts = [brace, ...members.map(({ end }) => end)].map((end, i) =>
    endOfLine(end, members[i]?.start ?? struct.end - 1),
  );
  const moved = order.map((from, to) => {
    const { end } = members[from]!;
    const comma = codeOf({ start: end, end: cuts[from + 1]! }).indexOf(',');
    const tail = text.slice(end, end + Math.max(0, comma)) + text.slice(end + comma + 1, cuts[from + 1]);
    const hadComma = codeOf({ start: members[to]!.end, end: cuts[to + 1]! }).includes(',');
    return `${text.slice(cuts[from], end)}${hadComma ? ',' : ''}${tail}`;
  });
  // Where members share lines, a line comment must not swallow what now follows it.
  const follows = [...moved.slice(1), text.slice(cuts.at(-1), struct.end)];
  const lineBreak = lineBreakOf(struct.file);
  const guarded = [text.slice(brace, cuts[0]), ...moved].map((piece, i) => {
    const isOpen = !withoutComments(`${piece};`).endsWith(';');
    return isOpen && !/^[\r\n]/.test(i === 0 ? moved[0]! : follows[i - 1]!) ? piece + lineBreak : piece;
  });
  return { at: { ...struct, start: brace, end: cuts.at(-1)! }, text: guarded.join('') };
}

function constructorsOf({ shader, types }: Survey, type: ElementType): FunctionCallExpression[] {
  return descendantsOf(shader.module)
    .filter((node) => node.kind === 'call-expression')
    .filter((call) => {
      const callee = refDecl(calleeOf(call), shader.context.bindings);
      const named = callee && callee.declElem?.kind !== 'fn' && attempt(() => types.named(callee));
      return !(named instanceof SourceError) && named === type;
    });
}

/** Where the file, as written, has the struct's name or an alias of it before a bracket. */
function mentionedCalls({ open: { source }, declarations }: Survey, { type }: Declaration): number[] {
  const names = new Set(declarations.filter((each) => each.type === type && !each.space).map(({ name }) => name));
  return [...source.code.matchAll(new RegExp(String.raw`(${NAMES.source})\s*\(`, 'gu'))]
    .filter(([, name]) => names.has(name!))
    .map(({ index }) => source.locate({ start: index, end: index }).start);
}

const mayHaveEffects = ({ shader }: Survey, argument: Node): boolean =>
  descendantsOf(argument).some((node) => node.kind === 'call-expression' && mayWrite(shader, node));
