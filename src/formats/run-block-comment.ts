import { SourceError, type Span } from '../layout/errors.ts';

/** A block comment that starts with `gpumem`, or a run of line comments whose first is `// gpumem`. */
const COMMENT =
  /^[ \t]*\/\*+\s*(?:\* *)?gpumem:?(?=\s|\*\/)[^]*?(?:\*\/|$(?![^]))|^[ \t]*\/\/+ *gpumem:?[ \t]*$(?:\r?\n[ \t]*\/\/.*)*/gm;

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

export interface RunBlockComment extends Span {
  /** The comment with its markers turned into spaces, so that an offset in it is one from `start`. */
  readonly yaml: string;
}

export function findRunBlock(source: string): RunBlockComment | undefined {
  if (!source.includes('gpumem')) return undefined;
  const [block, second] = source.matchAll(COMMENT);
  if (!block) return undefined;
  if (second) {
    const start = second.index + second[0].indexOf('gpumem');
    throw SourceError.at(
      { start, end: start + 6 },
      'a shader has one run block; put each kernel under `entries:` in it',
    );
  }
  const [comment] = block;
  const body = comment.replace(/^[^]*?gpumem:?/, blank);
  const yaml = comment.trimStart().startsWith('//')
    ? body.replace(/^[ \t]*\/\/+/gm, blank)
    : // Editors start each line of a block comment with a star.
      body.replace(/\*+\/$/, blank).replace(/^[ \t]*\*(?=\s)/gm, blank);
  return { start: block.index, end: block.index + comment.length, yaml };
}
