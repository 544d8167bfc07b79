import type { Failure } from '../protocol/engine.ts';
import type { AdapterReport, Runtime } from '../protocol/results.ts';

/**
 * Keeps text from becoming markup. Lenses, pickers and the status bar draw `$(name)` as an icon, and notifications
 * make `[text](command:…)` a link. An invisible word joiner before the bracket stops both.
 */
export const inert = (text: string): string => text.replace(/(?<=[$\]])\(/g, '\u2060(');

export const RUNTIME_NAMES: Record<Runtime, string> = { webview: 'Webview', dawn: 'Dawn' };

export const describeRuntime = ({ name, software, runtime }: AdapterReport): string =>
  `${name}${software ? ' (software)' : ''} · ${RUNTIME_NAMES[runtime]}`;

/** A failure's message, with the line of `source` that each problem is on. */
export function describeFailure({ message, problems }: Pick<Failure, 'message' | 'problems'>, source = ''): string {
  const lineAt = (offset: number): number => source.slice(0, offset).split('\n').length;
  return problems.map((problem) => `Line ${lineAt(problem.start)}: ${problem.message}`).join('\n') || message;
}
