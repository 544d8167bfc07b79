// WESL's `@if`, `@elif`, `@else` and `import`. They are read from the words alone: what a condition rules out need not parse.
import type { Span } from '../layout/errors.ts';
import { pattern } from './code.ts';
import { holds } from './condition.ts';
import type { Context } from './context.ts';
import { FileError } from './errors.ts';
import { type Import, readImports } from './imports.ts';
import type { Macros } from './macros.ts';
import { type MappedText, type Replacement, spanOfMatch } from './text.ts';

const ATTRIBUTE = /@\s*(\w+)\s*/y;
const ENDS_WITH_BLOCK = /\{|(?:fn|struct|if|else|for|while|loop|switch|case|default|continuing)\b/y;
const MEMBER_OR_PARAMETER = pattern(/NAME\s*:(?!:)/y);
/** No WGSL has this: `import` is a reserved word. */
const IMPORT = /(?<!\p{XID_Continue})import\s([\p{XID_Continue}\s:,{}]*);?/gu;

/** Leaves out what the conditions rule out. */
export function applyConditions(text: MappedText, macros: Macros, context: Context): MappedText {
  if (!/@\s*(?:if|elif|else)\b/.test(text.code)) return text;
  const code = new Brackets(text.code);
  const cuts: Replacement[] = [];
  const cut = (start: number, end: number, by = ''): number => cuts.push({ start, end, by });
  /** By the offset at which a chain of conditions could go on: whether one of its arms was taken. */
  const chains = new Map<number, boolean>();
  /** The braces of the module, and of the groups of declarations in it. */
  const moduleLevels = new Set([-1]);

  for (let start = code.next('@', 0), at; start >= 0; start = code.next('@', Math.max(at, start + 1))) {
    let condition: (Span & { keyword: string; open: number }) | undefined;
    at = start;
    for (let attribute; (attribute = code.match(ATTRIBUTE, at));) {
      const open = at + attribute[0].length;
      const end = text.code[open] === '(' ? code.after(open) : open;
      if (/^(?:if|elif|else)$/.test(attribute[1]!)) condition = { keyword: attribute[1]!, start: at, open, end };
      at = code.skipSpaces(end);
    }
    if (!condition) continue;

    const settled = condition.keyword === 'if' ? false : chains.get(start);
    if (settled === undefined) throw FileError.at(text.locate(condition), `this @${condition.keyword} follows no @if`);
    const test = text.slice(condition.open, condition.end).replaceAll(/,(?=\s*\)$)/g, () => '');
    let taken = !settled;
    const gap = context.markingGap(() => (taken &&= condition.keyword === 'else' || holds(test, macros, context)));
    const end = code.endOfItem(at);
    if (condition.keyword !== 'else') chains.set(code.skipSpaces(end), settled || taken);
    if (!taken) {
      context.noteSkipped(text.code.slice(at, end), settled ? '' : test.code);
      cut(start, (at = end), gap);
      continue;
    }
    cut(condition.start, condition.end);
    if (text.code[at] === '{' && moduleLevels.has(code.enclosing(at))) {
      moduleLevels.add(at);
      cut(at, at + 1);
      if (text.code[end - 1] === '}') cut(end - 1, end);
    }
  }
  return text.replace(cuts.sort((a, b) => a.start - b.start));
}

export function takeImports(text: MappedText): { text: MappedText; imports: Import[] } {
  const statements = text.code.includes('import') ? [...text.code.matchAll(IMPORT)] : [];
  return {
    text: text.replace(statements.map((match) => ({ ...spanOfMatch(match), by: '' }))),
    imports: statements.flatMap((match) => {
      const place = text.locate(spanOfMatch(match));
      if (match[0].endsWith(';')) return readImports(match[1]!, place);
      throw FileError.at(place, 'an import is a path that ends with a semicolon, as in `import package::a::b;`');
    }),
  };
}

/** Code with its round and curly brackets paired. */
class Brackets {
  readonly #pairs = new Map<number, { enclosing: number; after: number }>();

  constructor(private readonly code: string) {
    const open: number[] = [];
    for (const { 0: bracket, index } of code.matchAll(/[(){}]/g)) {
      if (bracket === '(' || bracket === '{') {
        this.#pairs.set(index, { enclosing: open.at(-1) ?? -1, after: code.length });
        open.push(index);
      } else if (open.length > 0) this.#pairs.get(open.pop()!)!.after = index + 1;
    }
  }

  /** Past the partner of the bracket at `open`. */
  after(open: number): number {
    return this.#pairs.get(open)!.after;
  }

  enclosing(open: number): number {
    return this.#pairs.get(open)!.enclosing;
  }

  next(text: string, from: number): number {
    return this.code.indexOf(text, from);
  }

  match(sticky: RegExp, at: number): RegExpExecArray | null {
    sticky.lastIndex = at;
    return sticky.exec(this.code);
  }

  skipSpaces(at: number): number {
    return at + this.match(/\s*/y, at)![0].length;
  }

  /** Past the declaration, statement, member or parameter at `start`. It cannot reach into another condition. */
  endOfItem(start: number): number {
    const { code } = this;
    const hasBlock = this.match(ENDS_WITH_BLOCK, start)?.[0];
    const isListed = !hasBlock && this.match(MEMBER_OR_PARAMETER, start);
    let angles = 0;
    for (let at = start; at < code.length;) {
      const character = code[at]!;
      if (character === ')' || character === '}' || (character === '@' && !hasBlock)) return at;
      at = character === '(' || character === '{' ? this.after(at) : at + 1;
      angles += Number(character === '<') - Number(character === '>');
      if (character === ';' || (character === ',' && isListed && angles === 0)) return at;
      if (character === '{' && hasBlock && !this.match(/\s*else\b/y, at)) return at;
    }
    return code.length;
  }
}
