// What the strings of every host language come to.
import type { Span } from '../../layout/errors.ts';
import { withoutComments } from '../code.ts';
import { type Context, MAX_DEPTH } from '../context.ts';
import { FileError } from '../errors.ts';
import type { SourceFile } from '../files.ts';
import { MappedText } from '../text.ts';

/** The characters between a string's quotes and holes. */
export interface Characters extends Span {
  readonly raw: boolean;
  /** In Rust's `format!`, where a brace is written twice. */
  readonly doubledBraces?: boolean;
}

/** A place that the host fills at run time. */
export interface Hole extends Span {
  /** Its key under `defines:`: the expression, as written. */
  readonly name: string;
  /** The literal that the name surely stands for, if it does. */
  readonly constant?: () => Literal | string | undefined;
}

export interface Literal extends Span {
  readonly parts: (Characters | Hole)[];
}

const ESCAPE = /\\(?:\r?\n|x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|([^]))/gi;
const CONTROLS: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** An expression that can be a key under `defines:`: short, and with nothing that means something to YAML or a host. */
export const isKey = (text: string): boolean =>
  /^[\p{XID_Continue}](?:[\p{XID_Continue} .+*()[\]-]| \/ ){0,59}$/u.test(text);

/** @param numbered the holes whose expressions cannot be keys, which go by `expression1`, `expression2` and so on */
export function readLiteral(
  file: SourceFile,
  literal: Literal,
  context: Context,
  depth = 0,
  numbered = new Map<string, string>(),
): MappedText {
  const parts = literal.parts.map((part) => {
    if ('raw' in part) return readCharacters(file, part, context);
    const place = { file, start: part.start, end: part.end };
    if (depth > MAX_DEPTH) throw FileError.at(place, `strings are nested past the limit of ${MAX_DEPTH} levels`);
    if (!isKey(part.name) && !numbered.has(part.name)) numbered.set(part.name, `expression${numbered.size + 1}`);
    const key = numbered.get(part.name) ?? part.name;
    const value = context.value(key) ?? part.constant?.() ?? context.standIn(key, place);
    context.spend(place, typeof value === 'string' ? value.length : value.end - value.start);
    return typeof value === 'string'
      ? MappedText.standingFor(place, value)
      : readLiteral(file, value, context, depth + 1, numbered);
  });
  return MappedText.join(parts);
}

function readCharacters(
  file: SourceFile,
  { start, end, raw, doubledBraces }: Characters,
  context: Context,
): MappedText {
  const written = MappedText.of(file, { start, end });
  const text = raw
    ? written
    : written.replaceAll(ESCAPE, ([, byte, unit, point, character = '']) => {
        context.spend({ file, start, end: start }, 0);
        const digits = byte ?? unit ?? point;
        return digits ? String.fromCodePoint(parseInt(digits, 16)) : (CONTROLS[character] ?? character);
      });
  return doubledBraces ? text.replaceAll(/\{\{|\}\}/g, ([pair]) => pair[0]) : text;
}

/** Joins the strings that the host adds together, as in `"a" + "b"` and `"a" + n + "b"`. */
export function joinSums(
  text: string,
  literals: readonly Literal[],
  hole: (span: Span, name: string) => Hole,
  adjacent: (gap: string, before: Literal) => boolean = () => false,
): Literal[] {
  const joined: Literal[] = [];
  for (const literal of literals) {
    const before = joined.at(-1);
    const between = before ? withoutComments(text.slice(before.end, literal.start)) : '';
    const gap = between.trim();
    const term = /^\+[^;,+\n]+\+$/.test(gap) ? gap.slice(1, -1).trim() : undefined;
    if (before && before.end <= literal.start && (gap === '+' || term || adjacent(gap, before))) {
      if (term) {
        const start = before.end + between.indexOf(term);
        before.parts.push(hole({ start, end: start + term.length }, term));
      }
      for (const part of literal.parts) before.parts.push(part);
      joined[joined.length - 1] = { ...before, end: literal.end };
    } else joined.push({ ...literal, parts: [...literal.parts] });
  }
  return joined;
}
