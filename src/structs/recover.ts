// The parser skips to the end of a broken declaration, and an unclosed brace takes all that follows with it.
// Parsing what it skipped a declaration at a time gets that back.
import type { Problem, Span } from '../layout/errors.ts';
import { blank, withoutComments } from '../source/code.ts';
import { Shader } from '../wgsl/shader.ts';
import { childrenOf, parse } from '../wgsl/syntax.ts';

/** What can only start a declaration of the module, or with `const`, may. */
const START =
  /@(?:group|binding|compute|vertex|fragment|workgroup_size|id|must_use)\b|(?<!\p{XID_Continue})(?:(?:struct|alias|fn|override)\s|var\s*<\s*(?:storage|uniform|immediate|workgroup|private))|^([ \t]*)const\s/gmu;

/** A text with more is not a shader being typed. */
const MAX_ERRORS = 1000;

export interface Recovered {
  /** Its spans are those of the original. */
  readonly shader: Shader;
  /** In source order. */
  readonly errors: readonly Problem[];
}

export function recover(shader: Shader): Recovered {
  const { length } = shader.syntaxErrors;
  if (length === 0 || length > MAX_ERRORS) return { shader, errors: shader.syntaxErrors };
  const code = `${withoutComments(shader.source)} `;
  const margin = /^[ \t]*(?=@|(?:struct|fn|const)\s)/m.exec(code)?.[0];
  const unfinished: Problem[] = [];
  let mended = '';
  let regained = false;
  for (const { start, end } of [...childrenOf(shader.module), { start: code.length, end: code.length }]) {
    for (const piece of split(code.slice(mended.length, start), margin)) {
      const { text, problems } = mend(piece);
      for (const problem of problems) unfinished.push({ ...problem, ...shift(problem, mended.length) });
      regained ||= text.trim() !== '';
      mended += text;
    }
    mended += code.slice(start, end);
  }
  if (!regained) return { shader, errors: shader.syntaxErrors };
  const whole = new Shader(mended);
  const errors = [...unfinished, ...whole.syntaxErrors].sort((a, b) => a.start - b.start);
  return { shader: whole, errors: errors.length > 0 ? errors : shader.syntaxErrors };
}

function isFinished(piece: string): boolean {
  let depth = 0;
  for (const [bracket] of piece.matchAll(/[(){}]/g)) depth += '({'.includes(bracket) ? 1 : -1;
  return depth === 0 && /^[;}]?$/.test(piece.trimEnd().slice(-1));
}

const shift = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });

/** @param margin the indentation of the module's own declarations, which tells its constants from a function's */
function split(code: string, margin = ''): string[] {
  const starts = [0];
  let afterAttribute = false;
  for (const { 0: word, 1: indent = margin, index } of code.matchAll(START)) {
    if (indent !== margin) continue;
    if (!afterAttribute || /struct|alias|const/.test(word)) starts.push(index);
    afterAttribute = word.startsWith('@');
  }
  return starts.map((start, i) => code.slice(start, starts[i + 1]));
}

/** Text of the same length that leaves nothing open. An unclosed struct keeps the members that it has so far. */
function mend(piece: string): { text: string; problems: readonly Problem[] } {
  if (isFinished(piece)) return { text: piece, problems: [] };
  const { moduleElem, diagnostics } = parse(piece);
  const problems = diagnostics.slice(0, 1).map(({ start, end, message }) => ({ start, end, message }));
  const end = childrenOf(moduleElem).at(-1)?.end ?? 0;
  if (end > 0 || !/^struct\s[^}]*\s$/.test(piece))
    return { text: piece.slice(0, end) + blank(piece.slice(end)), problems };
  const closed = `${piece.slice(0, -1)}}`;
  if (childrenOf(parse(closed).moduleElem).length === 0) return { text: blank(piece), problems };
  const at = Math.min(problems[0]!.start, piece.trimEnd().length);
  return { text: closed, problems: [{ ...problems[0]!, start: at, end: at }] };
}
