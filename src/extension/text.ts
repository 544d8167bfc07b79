import type { Failure } from '../protocol/engine.ts';
import type { AdapterReport, Runtime } from '../protocol/results.ts';
import { type FileProblem, nameOf, positionOf, type SourceFile } from '../source/files.ts';
import type { OpenShader } from '../source/open.ts';

/**
 * Keeps text from becoming markup. Lenses, pickers and the status bar draw `$(name)` as an icon, and notifications
 * make `[text](command:…)` a link. An invisible word joiner before the bracket stops both.
 */
export const inert = (text: string): string => text.replace(/(?<=[$\]])\(/g, '\u2060(');

/** The same in Markdown. VS Code's `appendText` would also join the words with no-break spaces. */
export const escapeMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** A Markdown link that runs one of our commands. */
export function commandLink(title: string, command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args)).replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${title}](command:gpuMemory.${command}?${query})`;
}

export const RUNTIME_NAMES: Record<Runtime, string> = { webview: 'Webview', dawn: 'Dawn' };

export const describeRuntime = ({ name, software, runtime }: AdapterReport): string =>
  `${name}${software ? ' (software)' : ''} · ${RUNTIME_NAMES[runtime]}`;

/** Each problem after its line, and after its file's name where that is not the shader's or the script's own. */
export const describeProblems = (problems: readonly FileProblem[], own: SourceFile): string =>
  problems
    .map((problem) => {
      const { path } = problem.file;
      const lead = path === own.path ? 'Line' : `${nameOf(path)}, line`;
      return `${lead} ${positionOf(problem).line}: ${problem.message}`;
    })
    .join('\n');

export const describeFailure = (
  { message, problems }: Pick<Failure, 'message' | 'problems'>,
  shader?: OpenShader,
): string => (shader && describeProblems(shader.explain(problems), shader.place.file)) || message;
