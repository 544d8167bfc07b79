import { SourceError, type Span } from '../layout/errors.ts';
import { withoutComments } from './code.ts';
import { FileError } from './errors.ts';
import { lastAtOrBefore, type Place, type SourceFile } from './files.ts';

/** A run of text that starts at `at` and came from one place: copied from it, or else standing for all of it. */
interface Piece extends Place {
  readonly at: number;
  readonly copied: boolean;
}

export interface Replacement extends Span {
  readonly by: MappedText | string;
}

/** Text that knows where each of its characters came from, however it is cut and joined. */
export class MappedText {
  #code?: string;

  private constructor(
    readonly text: string,
    private readonly pieces: readonly Piece[],
  ) {}

  static of(file: SourceFile, { start, end }: Span = { start: 0, end: file.text.length }): MappedText {
    return new MappedText(file.text.slice(start, end), [{ at: 0, file, start, end, copied: true }]);
  }

  /** Text that stands for what is at `place`, as a macro's body does for its use. */
  static standingFor({ file, start, end }: Place, text: string): MappedText {
    return new MappedText(text, [{ at: 0, file, start, end, copied: false }]);
  }

  /** @param parts at least one */
  static join(parts: readonly MappedText[]): MappedText {
    let text = '';
    const pieces: Piece[] = [];
    for (const part of parts) {
      if (part.text === '') continue;
      for (const piece of part.pieces) pieces.push({ ...piece, at: piece.at + text.length });
      text += part.text;
    }
    return text === '' ? parts[0]! : new MappedText(text, pieces);
  }

  /** The text with spaces in place of its comments. */
  get code(): string {
    return (this.#code ??= withoutComments(this.text));
  }

  slice(start: number, end = this.text.length): MappedText {
    const pieces = this.pieces.slice(this.#indexAt(start), this.#indexAt(Math.max(start, end - 1)) + 1);
    return new MappedText(
      this.text.slice(start, end),
      pieces.map((piece) => ({
        ...piece,
        at: Math.max(0, piece.at - start),
        ...(piece.copied && {
          start: piece.start + Math.max(0, start - piece.at),
          end: Math.min(piece.end, piece.start + end - piece.at),
        }),
      })),
    );
  }

  /** Without the spaces and comments at either end. */
  trim(): MappedText {
    const end = this.code.trimEnd().length;
    return this.slice(end - this.code.trim().length, end);
  }

  /** @param replacements in order, none overlapping */
  replace(replacements: readonly Replacement[]): MappedText {
    if (replacements.length === 0) return this;
    let done = 0;
    const parts = replacements.flatMap(({ start, end, by }) => {
      const kept = this.slice(done, start);
      done = end;
      return [kept, typeof by === 'string' ? MappedText.standingFor(this.locate({ start, end }), by) : by];
    });
    return MappedText.join([...parts, this.slice(done)]);
  }

  /** Replaces each match in the text, but for those that `by` leaves undefined. */
  replaceAll(pattern: RegExp, by: (match: RegExpExecArray, span: Span) => MappedText | string | undefined): MappedText {
    const replacements: Replacement[] = [];
    for (const match of this.text.matchAll(pattern)) {
      const span = spanOfMatch(match);
      const replacement = by(match, span);
      if (replacement !== undefined) replacements.push({ ...span, by: replacement });
    }
    return this.replace(replacements);
  }

  /** Where a span came from. One that runs on into another file, or backwards, is cut short. */
  locate(span: Span = { start: 0, end: this.text.length }): Place {
    const first = this.pieces[this.#indexAt(span.start)]!;
    const last = this.pieces[this.#indexAt(Math.max(span.start, span.end - 1))]!;
    const within = (piece: Piece, offset: number): number => Math.min(piece.end, piece.start + offset - piece.at);
    const start = first.copied ? within(first, span.start) : first.start;
    const end = last.copied ? within(last, span.end) : last.end;
    return { file: first.file, start, end: last.file.path === first.file.path && end >= start ? end : first.end };
  }

  /** Where a character of a user's file first went, or the start of what stands for it. Undefined if it was left out. */
  offsetOf(path: string, offset: number): number | undefined {
    const holders = this.pieces.filter(({ file, start, end }) => start <= offset && offset < end && file.path === path);
    const piece = holders.find(({ copied }) => copied) ?? holders[0];
    return piece && piece.at + (piece.copied ? offset - piece.start : 0);
  }

  /** Does some work on the text, and throws its mistakes at their places in the user's files. */
  refusing<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof SourceError ? FileError.at(this.locate(error.problems[0]), error.message) : error;
    }
  }

  #indexAt(offset: number): number {
    return lastAtOrBefore(this.pieces.length, (i) => this.pieces[i]!.at, offset);
  }
}

export const spanOfMatch = (match: RegExpExecArray): Span => ({
  start: match.index,
  end: match.index + match[0].length,
});
