// The strings of Rust and C++.
import type { Span } from '../../layout/errors.ts';
import { type Characters, type Hole, joinSums, type Literal } from './literal.ts';

/** Comments and characters are matched only so that a quote inside one starts nothing. */
const SKIPPED = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
const RUST = new RegExp(
  String.raw`${SKIPPED}|\b[bc]?r(#*)"(?<raw>[^]*?)(?:"\1|$)|"(?<cooked>(?:[^"\\]+|\\[^]?)*)"?`,
  'dg',
);
const CPP = new RegExp(
  String.raw`${SKIPPED}|\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\((?<raw>[^]*?)(?:\)\1"|$)|"(?<cooked>(?:[^"\\\n]+|\\\r?[^]?)*)"?`,
  'dg',
);

/** Enough to see the macro call that a string is the argument of. */
const LOOK_BEHIND = 200;
const FORMAT_CALL = /\b(?:format\w*!\s*[({]|write\w*!\s*\([^,()]+,)\s*$/;

function literalsIn(text: string, syntax: RegExp): Literal[] {
  return [...text.matchAll(syntax)].flatMap(({ 0: whole, index, indices }) => {
    const { raw, cooked } = indices!.groups!;
    const [start, end] = raw ?? cooked ?? [];
    if (start === undefined) return [];
    return { start: index, end: index + whole.length, parts: [{ start, end: end!, raw: raw !== undefined }] };
  });
}

export const cppLiterals = (text: string): Literal[] =>
  joinSums(
    text,
    literalsIn(text, CPP),
    (span, name) => ({ ...span, name }),
    (gap) => gap === '',
  );

export function rustLiterals(text: string): Literal[] {
  const lead = ({ start }: Span): string => text.slice(Math.max(0, start - LOOK_BEHIND), start);
  const hole = (span: Span, name: string): Hole => ({ ...span, name, constant: () => constantOf(name) });
  const literals: Literal[] = joinSums(
    text,
    literalsIn(text, RUST).map((literal) =>
      FORMAT_CALL.test(lead(literal))
        ? { ...literal, parts: splitFormat(text, literal.parts[0] as Characters, hole) }
        : literal,
    ),
    hole,
    (gap, before) => gap === ',' && /\bconcat!\s*\(\s*$/.test(lead(before)),
  );

  let bindings: Map<string, RegExpExecArray | undefined> | undefined;
  /** A `const` that is the only thing of its name in the file to be given a value. */
  function constantOf(name: string): Literal | string | undefined {
    if (!bindings) {
      bindings = new Map();
      for (const match of text.matchAll(/\b(?:const\s+(\w+)\s*:[^=;]{1,99}|(\w+)\s*)=(?!=)\s*/g)) {
        const key = (match[1] ?? match[2])!;
        bindings.set(key, match[1] && !bindings.has(key) ? match : undefined);
      }
    }
    const only = bindings.get(name);
    if (!only) return undefined;
    const at = only.index + only[0].length;
    const plain = /^(-?\d[\d_]*|true|false)(?:[iu](?:\d+|size))?\s*;/.exec(text.slice(at, at + 64))?.[1];
    if (plain) return plain.replaceAll('_', '');
    return literals.find(({ start, end }) => start === at && text[end] === ';');
  }
  return literals;
}

/** `{name}` is keyed by its name, and `{}` by its position, from 0. */
function splitFormat(text: string, all: Characters, hole: (span: Span, name: string) => Hole): Literal['parts'] {
  const parts: Literal['parts'] = [];
  let start = all.start;
  let position = 0;
  for (const { 0: whole, 1: name, 2: style, index } of text
    .slice(all.start, all.end)
    .matchAll(/\{\{|\{(\w*)(:[^{}]*)?\}/g)) {
    if (name === undefined) continue;
    const span = { start: all.start + index, end: all.start + index + whole.length };
    const key = name || String(position++);
    // A style, as in `{N:x}`, changes how a constant is written.
    parts.push(
      { ...all, start, end: span.start, doubledBraces: true },
      style ? { ...span, name: key } : hole(span, key),
    );
    start = span.end;
  }
  return [...parts, { ...all, start, doubledBraces: true }];
}
