/** Insertions into a source text, at offsets in the original. Those at one offset keep the order they were made in. */
export class Edits {
  readonly #edits: { start: number; end: number; text: string }[] = [];

  constructor(private readonly source: string) {}

  insert(offset: number, text: string): void {
    this.#edits.push({ start: offset, end: offset, text });
  }

  toString(): string {
    let done = 0;
    let result = '';
    for (const { start, end, text } of this.#edits.toSorted((a, b) => a.start - b.start)) {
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
