import * as vscode from 'vscode';
import type { Results } from './results.ts';
import { isShader, rangeOf, snapshot } from './shaders.ts';

/** A pause in typing: long enough not to flag a half-typed key. */
const PAUSE_MS = 300;

/** Marks run-block mistakes as they are typed, and what the last run of this very text found. */
export function registerDiagnostics(results: Results): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('gpuMemory');
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();

  async function check(document: vscode.TextDocument): Promise<void> {
    const { checkRunBlock } = await import('../plan/inspect.ts');
    if (document.isClosed) return;
    const shader = snapshot(document);
    const fromRuns = [...results.failuresOf(shader).values()].flatMap(({ problems }) => problems);
    const problems = [...checkRunBlock(shader.source), ...fromRuns];
    const distinct = new Map(problems.map((problem) => [`${problem.start} ${problem.message}`, problem]));
    const diagnostics = [...distinct.values()].map((problem) =>
      Object.assign(new vscode.Diagnostic(rangeOf(document, problem), problem.message), { source: 'gpumem' }),
    );
    collection.set(document.uri, diagnostics);
  }

  function schedule(document: vscode.TextDocument, delayMs = 0): void {
    if (!isShader(document) && !document.isUntitled) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => void check(document), delayMs),
    );
  }

  const scheduleAll = (): void => vscode.workspace.textDocuments.forEach((document) => schedule(document));
  scheduleAll();

  return vscode.Disposable.from(
    { dispose: () => timers.forEach(clearTimeout) },
    collection,
    results.onDidChange(scheduleAll),
    vscode.workspace.onDidOpenTextDocument((document) => schedule(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => schedule(document, PAUSE_MS)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      clearTimeout(timers.get(document));
      timers.delete(document);
      collection.delete(document.uri);
    }),
  );
}
