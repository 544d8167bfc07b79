import { isAbsolute, relative, resolve } from 'node:path';
import { Disk, readText } from '../host/disk.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { type FileProblem, type Place, positionOf, type SourceFile } from '../source/files.ts';
import { type OpenShader, openShaders } from '../source/open.ts';
import { NOT_TEXT } from '../wgsl/syntax.ts';

/** The options of every command that reads a shader. */
export interface ShaderFlags {
  readonly shader?: string;
  readonly config?: string;
  readonly define?: readonly string[];
}

/** A longer line, such as a minified one, would fill the terminal. */
const MAX_QUOTED_LINE = 200;
/** More than any real shader lacks. */
const MAX_PROBLEMS = 100;

const readFile = (path: string): SourceFile => ({ path: resolve(path), text: readText(path) });

/** The shaders in a file, or the one that `--shader` names. */
export function readShaders(path: string, flags: ShaderFlags): OpenShader[] {
  const file = readFile(path);
  const all = openShaders(file, {
    files: new Disk(),
    config: flags.config === undefined ? undefined : readFile(flags.config),
    defines: Object.fromEntries((flags.define ?? []).map(parseDefine)),
  });
  if (all.length === 0)
    throw new GpuMemoryError(`${path} has ${file.text.includes('\0') ? NOT_TEXT : 'no string of WGSL'}`);
  const chosen = all.filter(({ name }) => flags.shader === undefined || name === flags.shader);
  if (chosen.length > 0) return chosen;
  const names = all.map(({ name }) => name).join(', ');
  throw new GpuMemoryError(
    `${path} has no shader "${flags.shader}"; ${names ? `it has ${names}` : 'it is one shader'}`,
  );
}

/** Those of a file's shaders that have something to run. Refuses with all that any of them lacks. */
export function readRunnable(path: string, flags: ShaderFlags & { readonly entry?: string }): OpenShader[] {
  const all = readShaders(path, flags);
  const wanted = ({ name }: { name: string }): boolean => flags.entry === undefined || name === flags.entry;
  // Of a lone shader, the engine says better why it has nothing to run.
  const chosen = all.length === 1 ? all : all.filter(({ entries }) => entries.some(wanted));
  if (chosen.length === 0) {
    throw new GpuMemoryError(
      `no shader in ${path} has a @compute entry point${flags.entry ? ` "${flags.entry}"` : ''}`,
    );
  }
  const problems = chosen.flatMap((shader) => shader.problems);
  if (problems.length > 0) throw new GpuMemoryError(describeProblems(problems));
  return chosen;
}

function parseDefine(text: string): [string, string] {
  const [, name, value = 'true'] = /^\s*([^=]*[^=\s])\s*(?:=(.*))?$/s.exec(text) ?? [];
  if (name === undefined) throw new GpuMemoryError(`--define takes NAME or NAME=VALUE, not "${text}"`);
  return [name, value.trim()];
}

/** `file:line:column`, from the working folder where the file is under it. */
export function describePlace(place: Place): string {
  const { line, column } = positionOf(place);
  const near = relative('.', place.file.path);
  return `${near.startsWith('..') || isAbsolute(near) ? place.file.path : near}:${line}:${column}`;
}

/** Each message after its place, over the line with the place marked. */
export function describeProblems(problems: readonly FileProblem[]): string {
  const described = problems.slice(0, MAX_PROBLEMS).map((problem) => {
    const { file, start, end, message } = problem;
    const heading = `${describePlace(problem)}: ${message}`;
    const lead = file.text.slice(start + 1 - positionOf(problem).column, start);
    const rest = /^.*/.exec(file.text.slice(start))![0];
    if (end === start || lead.length + rest.length > MAX_QUOTED_LINE) return heading;
    return `${heading}\n  ${lead}${rest}\n  ${lead.replace(/[^\t]/g, ' ')}${'^'.repeat(Math.min(end - start, rest.length))}`;
  });
  const more = problems.length - described.length;
  return [...described, ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}
