// What callers pass in. A script runs with its types stripped, so no compiler has checked it.
import { ArgumentError } from './errors.ts';

/** Written as a literal, and not made by a class. */
export function isPlainObject(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A value as it follows "not" in an error. */
export function describeGiven(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (isPlainObject(value)) return 'an object';
  return value instanceof Object ? `an instance of ${value.constructor.name}` : String(value);
}

/** An option that is misspelt or out of place must not be ignored: `reduce(x, 'max')` would give the sum. */
export function requireOptions(owner: string, options: unknown, keys: readonly string[]): void {
  if (options === undefined) return;
  const stray = isPlainObject(options) ? Object.keys(options).find((key) => !keys.includes(key)) : null;
  if (stray === undefined) return;
  const given = stray === null ? describeGiven(options) : JSON.stringify(stray);
  throw new ArgumentError(`${owner} takes ${keys.length > 0 ? `{ ${keys.join(', ')} }` : 'no options'}, not ${given}`);
}
