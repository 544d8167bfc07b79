import { SourceError } from '../../src/layout/errors.ts';

/** The first problem that `work` finds in `source`: its message, its line and the text that it marks. */
export async function problemIn(source: string, work: (source: string) => unknown) {
  try {
    await work(source);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const { start, end, message } = error.problems[0];
    return { message, line: source.slice(0, start).split('\n').length, text: source.slice(start, end) };
  }
  throw new Error('no problem was found');
}
