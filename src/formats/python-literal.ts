import { GpuMemoryError } from '../layout/errors.ts';

/** Tuples and lists are both arrays, and a dict is a Map. */
export type Literal = string | number | boolean | Literal[] | Map<Literal, Literal>;

const MAX_DEPTH = 64;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const TOKEN = /\s*(u?'(?:[^'\\]|\\.)*'|u?"(?:[^"\\]|\\.)*"|\w+|\S)/gy;

/** Reads what Python's `repr` writes of strings, whole numbers, booleans and collections of them. It runs nothing. */
export function parseLiteral(text: string): Literal {
  const tokens = Array.from(text.matchAll(TOKEN), (match) => match[1]!).reverse();
  const unexpected = (token: string | undefined): Error =>
    new GpuMemoryError(
      `its header is malformed at ${token === undefined ? 'its end' : JSON.stringify(token.slice(0, 20))}`,
    );
  const take = (wanted: string): boolean => tokens.at(-1) === wanted && tokens.pop() !== undefined;

  function read(depth: number): Literal {
    const token = tokens.pop();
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
      if (token === '{' && !take(':')) throw unexpected(tokens.at(-1));
      entries.push([key, token === '{' ? read(depth + 1) : key]);
      if (!take(',') && tokens.at(-1) !== closer) throw unexpected(tokens.at(-1));
    }
    return token === '{' ? new Map(entries) : entries.map(([item]) => item);
  }

  const value = read(0);
  if (tokens.length > 0) throw unexpected(tokens.at(-1));
  return value;
}
