import { readFile, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { MiB } from '../layout/arithmetic.ts';
import { GpuMemoryError, type Problem } from '../layout/errors.ts';

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

/** Above the limit of every reader, each of which tells its own. */
const MAX_FILE_BYTES = 64 * MiB;

export async function readText(path: string): Promise<TextFile> {
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new GpuMemoryError('it is past the limit of 64 MiB');
    return { path, text: new TextDecoder().decode(await readFile(path)) };
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new GpuMemoryError(`cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}

/** `file:line:column: message`, over the line with the place marked. */
export function describeProblem({ path, text }: TextFile, { start, end, message }: Problem): string {
  const before = text.slice(0, start).split(/\r\n?|\n/);
  const lead = before.at(-1)!;
  const rest = /^.*/.exec(text.slice(start))![0];
  const heading = `${path}:${before.length}:${lead.length + 1}: ${message}`;
  if (end === start || lead.length + rest.length > 200) return heading;
  return `${heading}\n  ${lead}${rest}\n  ${lead.replace(/[^\t]/g, ' ')}${'^'.repeat(Math.min(end - start, rest.length))}`;
}
