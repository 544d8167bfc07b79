import type { Commands, Window } from './commands.ts';
import { copyBox } from './copy-box.ts';
import { type Address, windowOf } from './windows.ts';

/** The bits of a 32-bit value, or where on the device they will be when their turn comes. */
export type Word = number | Address;

/** Words for a kernel to read as a uniform. Those on the device are copied now, so the kernel may overwrite them. */
export function uniformOf(commands: Commands, words: readonly Word[]): Window {
  if (words.every((word) => typeof word === 'number')) return commands.constants(words.length > 0 ? words : [0]);
  const buffer = commands.scratch(4 * words.length);
  const put = (index: number, count: number, { buffer: from, offset }: Address): void => {
    const box = { shape: [], elementBytes: 4 * count };
    copyBox(commands, box, { buffer, offset: 4 * index, pitches: [] }, { buffer: from, offset, pitches: [] });
  };
  const known = words.map((word) => (typeof word === 'number' ? word : 0));
  if (words.some((word) => typeof word === 'number')) put(0, words.length, commands.constants(known));
  for (const [index, word] of words.entries()) if (typeof word !== 'number') put(index, 1, word);
  return windowOf(commands.device, { buffer, offset: 0 }, 4 * words.length, 16);
}
