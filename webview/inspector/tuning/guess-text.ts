// A guess as the form shows it, and what the user types in its place.
import { GpuMemoryError } from '../../../src/layout/errors.ts';
import type { Guess } from '../../../src/protocol/results.ts';

type Value = Guess['value'];

export const textOf = (value: Value): string =>
  typeof value === 'number' ? String(value) : 'min' in value ? `${value.min} to ${value.max}` : value.join(', ');

/** @param like the value that it replaces, whose form it takes */
export function parseGuess(text: string, path: Guess['path'], like: Value): Value {
  const words = text
    .replaceAll('−', '-')
    .split(/\s*(?:[,;×[\]]|\sx\s|\sto\s|\s)\s*/)
    .filter(Boolean);
  const numbers = words.map(Number);
  const stray = words.find((_, i) => !Number.isFinite(numbers[i]));
  if (stray !== undefined) throw new GpuMemoryError(`"${stray}" is not a number`);
  const [first, second] = numbers;
  if (first === undefined) throw new GpuMemoryError('type a number');
  if (Array.isArray(like)) return numbers;
  if (numbers.length === 1) return first;
  if (path[2] !== 'fill') throw new GpuMemoryError('type one number, with no separators');
  if (numbers.length > 2) throw new GpuMemoryError('type one number, or a range such as 0 to 15');
  return { min: first, max: second! };
}
