import * as vscode from 'vscode';
import type { Mark } from './language/marks.ts';
import { editOf, pathOf } from './places.ts';
import type { Results } from './results.ts';
import { dependsOn, mayHoldShader, SHADERS, snapshots } from './shaders.ts';

/** A pause in typing: long enough not to flag a half-typed key. */
const PAUSE_MS = 300;

/** Marks a shader's gaps and mistakes as they are typed, and what the last run of this very text found. */
export function registerDiagnostics(results: Results): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('gpuMemory');
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const checked = new Map<vscode.TextDocument, { readonly marks: Mark[]; readonly version: number }>();

  async function check(document: vscode.TextDocument): Promise<void> {
    const { marksOf } = await import('./language/marks.ts');
    const shaders = await snapshots(document);
    const marks = shaders.flatMap((snapshot) => marksOf(snapshot, [...results.failuresOf(snapshot).values()]));
    if (!document.isClosed) checked.set(document, { marks, version: document.version });
    publish();
  }

  function publish(): void {
    const distinct = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const { uri, diagnostic } of [...checked.values()].flatMap(({ marks }) => marks)) {
      distinct.set(JSON.stringify([uri.toString(), diagnostic.range, diagnostic.message]), [uri, [diagnostic]]);
    }
    const stale: [vscode.Uri, undefined][] = [];
    collection.forEach((uri) => stale.push([uri, undefined]));
    collection.set([...stale, ...distinct.values()]);
  }

  /** The fixes for the marks at the cursor. A mark in an included file may have its fix in the shader's own. */
  function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const actions = new Map<string, vscode.CodeAction>();
    for (const [owner, { marks, version }] of checked) {
      for (const { uri, diagnostic, remedies } of version === owner.version ? marks : []) {
        if (pathOf(uri) !== pathOf(document.uri) || !diagnostic.range.intersection(range)) continue;
        for (const { title, edits } of remedies()) {
          const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
          action.diagnostics = [diagnostic];
          if (typeof edits === 'string') action.disabled = { reason: edits };
          else action.edit = editOf(owner.uri, edits);
          actions.set(title, action);
        }
      }
    }
    return [...actions.values()];
  }

  function schedule(document: vscode.TextDocument, delayMs = 0): void {
    if (!checked.has(document) && !mayHoldShader(document)) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => void check(document), delayMs),
    );
  }

  /** A file's own shaders, and those that include it. */
  function scheduleAround(changed: vscode.TextDocument, delayMs = 0): void {
    if (!changed.isClosed) schedule(changed, delayMs);
    for (const document of checked.keys()) if (dependsOn(document, changed.uri)) schedule(document, delayMs);
  }

  const scheduleAll = (): void => vscode.workspace.textDocuments.forEach((document) => schedule(document));
  scheduleAll();

  return vscode.Disposable.from(
    { dispose: () => timers.forEach(clearTimeout) },
    collection,
    vscode.languages.registerCodeActionsProvider(
      SHADERS,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    results.onDidChange(scheduleAll),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('gpuMemory') && scheduleAll()),
    vscode.workspace.onDidOpenTextDocument((document) => scheduleAround(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => scheduleAround(document, PAUSE_MS)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      clearTimeout(timers.get(document));
      timers.delete(document);
      if (checked.delete(document)) publish();
      scheduleAround(document);
    }),
  );
}
