import type { Span } from '../layout/errors.ts';

interface Edit extends Span {
  readonly text: string;
  /** Orders the edits at one offset. */
  readonly rank: readonly [phase: number, reach: number, turn: number];
}

/** Changes to a source text, at offsets in the original. */
export class Edits {
  readonly #edits: Edit[] = [];

  constructor(private readonly source: string) {}

  /** Insertions at one offset keep the order they were made in, and stay outside what is wrapped there. */
  insert(offset: number, text: string): void {
    this.#edits.push({ start: offset, end: offset, text, rank: [1, 0, this.#edits.length] });
  }

  /** Wrappings nest as their spans do. Of two around one span, the first is the outer. */
  wrap({ start, end }: Span, before: string, after: string): void {
    const turn = this.#edits.length;
    this.#edits.push({ start, end: start, text: before, rank: [2, -end, turn] });
    this.#edits.push({ start: end, end, text: after, rank: [0, -start, -turn] });
  }

  /** A replacement swallows the edits inside its span, and an earlier replacement of the same span. */
  replace({ start, end }: Span, text: string): void {
    this.#edits.push({ start, end, text, rank: [3, -end, -this.#edits.length] });
  }

  toString(): string {
    const inOrder = (a: Edit, b: Edit): number =>
      a.start - b.start || a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1] || a.rank[2] - b.rank[2];
    let done = 0;
    let result = '';
    for (const { start, end, text } of this.#edits.toSorted(inOrder)) {
      if (start < done) continue;
      result += this.source.slice(done, start) + text;
      done = end;
    }
    return result + this.source.slice(done);
  }
}

/** A prefix for generated names that none of the shader's own names can start with. */
export function freshPrefix(source: string): string {
  let prefix = 'gpumem_';
  for (let n = 0; source.includes(prefix); n++) prefix = `gpumem${n}_`;
  return prefix;
}
