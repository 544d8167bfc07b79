import { pattern } from '../code.ts';
import type { Context } from '../context.ts';
import type { Place, SourceFile } from '../files.ts';
import { MappedText } from '../text.ts';
import { type Host, hostOf, mayBeWgsl } from './languages.ts';
import { type Literal, readLiteral } from './literal.ts';
import { cppLiterals, rustLiterals } from './native.ts';
import { scriptLiterals } from './script.ts';

/** A shader as it stands in a user's file. */
export interface WrittenShader {
  readonly name: string;
  readonly place: Place;
  read(context: Context): MappedText;
}

const READERS: Record<Host, (text: string) => Literal[]> = {
  script: (text) => scriptLiterals(text, { start: 0, end: text.length }),
  page: pageLiterals,
  rust: rustLiterals,
  cpp: cppLiterals,
};

/** The variable of `name = `, `name: Type = ` or `name[] = `, with perhaps a tag, a comment or a call after it. */
const ASSIGNED = pattern(
  /(?<!\p{XID_Continue})(NAME)(?:\[\]|\s*:[^=;:\n]{1,40})?\s*=\s*(?:\/\*[^*]*\*\/\s*|[\w.]+!?\(?\s*)?$/u,
);
/** Enough to see that. */
const LOOK_BEHIND = 120;

export function findShaders(file: SourceFile): WrittenShader[] {
  const { path, text } = file;
  const host = hostOf(path);
  if (!host) {
    const whole = MappedText.of(file);
    return [{ name: '', place: whole.locate(), read: () => whole }];
  }
  if (!mayBeWgsl(text, host)) return [];
  const shaders = READERS[host](text).filter(({ parts }) => {
    const characters = parts.map((part) => ('raw' in part ? text.slice(part.start, part.end) : 'x')).join('');
    return mayBeWgsl(characters) && /(?:\b|\\n)(?:fn|var|struct)\b/.test(characters);
  });
  const names = shaders.map(({ start }) => ASSIGNED.exec(text.slice(Math.max(0, start - LOOK_BEHIND), start))?.[1]);
  const uses = new Map<string | undefined, number>();
  for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  return shaders.map((literal, i) => ({
    name: (uses.get(names[i]) === 1 && names[i]) || String(i + 1),
    place: { file, start: literal.start, end: literal.end },
    read: (context) => readLiteral(file, literal, context),
  }));
}

/** The strings of a page's scripts. A script of a type that browsers do not run is itself one. */
function pageLiterals(text: string): Literal[] {
  const scripts = text.matchAll(/<!--[^]*?(?:-->|$)|<script\b([^<>]*)>([^]*?)(?:<\/script|$)/dgi);
  return [...scripts].flatMap(({ 1: attributes, indices }) => {
    if (attributes === undefined) return [];
    const [start, end] = indices![2]!;
    const isData = /\btype\s*=\s*["']?(?!["']|module|[\w/]*(?:script|babel))/i.test(
      attributes.replace(/=\s*["']/g, '='),
    );
    return isData ? { start, end, parts: [{ start, end, raw: true }] } : scriptLiterals(text, { start, end });
  });
}
