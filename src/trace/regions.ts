import { roundUp } from '../layout/arithmetic.ts';
import { SPENT_WORD } from './rewrite/frame.ts';

/** Some words of the records. */
export interface Region {
  readonly at: number;
  readonly words: number;
}

/** Data that shares the records' binding follows them, and keeps the alignment that it had. */
const ALIGNMENT = 256;

/** Shares out the one buffer that an instrumented kernel writes its records in. */
export class Regions {
  #words = SPENT_WORD + 1;

  take(words: number): Region {
    const at = roundUp(this.#words, 4);
    this.#words = at + words;
    return { at, words };
  }

  get bytes(): number {
    return roundUp(this.#words * 4, ALIGNMENT);
  }
}

/** A count of two words, as `$add` keeps it. */
export const countAt = (words: Uint32Array, at: number): number => words[at]! + words[at + 1]! * 2 ** 32;
