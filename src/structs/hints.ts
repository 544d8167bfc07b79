import type { StructElem } from 'wesl/core';
import type { Span } from '../layout/errors.ts';
import { attributeOf } from '../wgsl/syntax.ts';
import type { Declaration, Survey, Target } from './survey.ts';
import { hintOf } from './wording.ts';

export interface Hint {
  /** In the shader's own file. */
  readonly offset: number;
  readonly label: string;
  readonly target: Target;
}

/** A struct that passes values between stages lies in no buffer. */
export const isStageInterface = ({ node }: Declaration): boolean =>
  node.kind === 'struct' &&
  node.members.some(
    (member) =>
      attributeOf(member, 'location') ?? member.attributes?.some(({ attribute }) => attribute.kind === '@builtin'),
  );

/** The hints in a range of the shader's own file. */
export function hintsOf(survey: Survey, range: Span = survey.open.place): Hint[] {
  const { open, declarations } = survey;
  const { path, text } = open.place.file;
  // A file that is included twice, or a macro, may put several declarations at one place.
  const hints = new Map<number, Hint>();

  /** @param punctuation what the hint follows, where that comes next */
  function add(after: Span, punctuation: RegExp, target: Target, label: string): void {
    const { file, end } = open.locate({ start: after.end - 1, end: after.end });
    const offset = end + (punctuation.exec(text.slice(end, end + 8))?.[0].length ?? 0);
    const isShown = file.path === path && range.start <= offset && offset <= range.end;
    if (isShown && open.place.start <= end && end <= open.place.end) hints.set(offset, { offset, label, target });
  }

  function addMembers(declaration: Declaration, { members, name }: StructElem): void {
    const shareLine = (a?: Span, b?: Span): boolean => !!a && !!b && !open.wgsl.slice(a.end, b.start).includes('\n');
    for (const [member, node] of members.entries()) {
      const target = { declaration, member };
      const known = declaration.members[member];
      const isCrowded = shareLine(members[member - 1] ?? name, node) || shareLine(node, members[member + 1]);
      if (isCrowded) {
        if (known) add(node, /^/, target, `@${known.offset}`);
      } else if (known) add(node, /^ *,/, target, hintOf(target));
      else if (member === declaration.members.length) add(node, /^ *,/, target, 'unknown');
    }
  }

  for (const declaration of declarations) {
    const { node, span, space } = declaration;
    if (space === 'private' || isStageInterface(declaration)) continue;
    const label = hintOf({ declaration });
    if (node.kind !== 'struct') add(node, /^/, { declaration }, label);
    else {
      const isOneLine = !open.wgsl.slice(node.start, node.end).includes('\n');
      add(span, isOneLine ? /^/ : /^ *\{/, { declaration }, isOneLine ? label.split(',')[0]! : label);
      addMembers(declaration, node);
    }
  }
  return [...hints.values()];
}
