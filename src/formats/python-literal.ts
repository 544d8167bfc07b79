import { GpuMemoryError } from '../layout/errors.ts';

/** Tuples and lists are both arrays, and a dict is a Map. */
export type Literal = string | number | boolean | Literal[] | Map<Literal, Literal>;

const MAX_DEPTH = 64;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const TOKEN = /\s*(u?'(?:[^'\\]|\\.)*'|u?"(?:[^"\\]|\\.)*"|\w+|\S)/gy;

/** Reads what Python's `repr` writes of strings, whole numbers, booleans and collections of them. It runs nothing. */
export function parseLiteral(text: string): Literal {
  // One at a time, so that the first mistake ends the reading.
  const tokens = text.matchAll(TOKEN);
  let next: string | undefined;
  const advance = (): string | undefined => {
    const token = next;
    next = tokens.next().value?.[1];
    return token;
  };
  const unexpected = (token: string | undefined): Error =>
    new GpuMemoryError(
      `its header is malformed at ${token === undefined ? 'its end' : JSON.stringify(token.slice(0, 20))}`,
    );
  const take = (wanted: string): boolean => next === wanted && advance() !== undefined;

  function read(depth: number): Literal {
    const token = advance();
    if (token === undefined || depth > MAX_DEPTH) throw unexpected(token);
    if (token === 'True' || token === 'False') return token === 'True';
    // Python 2 ends a long in L.
    if (/^\d+L?$/.test(token)) return parseInt(token);
    if (/^u?['"]./.test(token)) return token.replace(/^u?.|.$/g, '').replace(/\\(['"\\])/g, '$1');
    const closer = CLOSERS[token];
    if (typeof closer !== 'string') throw unexpected(token);
    const entries: [Literal, Literal][] = [];
    while (!take(closer)) {
      const key = read(depth + 1);
      if (token === '{' && !take(':')) throw unexpected(next);
      entries.push([key, token === '{' ? read(depth + 1) : key]);
      if (!take(',') && next !== closer) throw unexpected(next);
    }
    return token === '{' ? new Map(entries) : entries.map(([item]) => item);
  }

  advance();
  const value = read(0);
  if (next !== undefined) throw unexpected(next);
  return value;
}
