import * as vscode from 'vscode';
import type { FileProblem, Fix } from '../source/files.ts';
import type { Results } from './results.ts';
import { dependsOn, mayHoldShader, pathOf, rangeOf, SHADERS, type Snapshot, snapshots, uriOf } from './shaders.ts';

/** A pause in typing: long enough not to flag a half-typed key. */
const PAUSE_MS = 300;

/** A problem in a document's shader. It may lie in a file that the shader includes. */
interface Mark {
  readonly uri: vscode.Uri;
  readonly diagnostic: vscode.Diagnostic;
  readonly fix?: Fix;
}

export function editOf(uri: vscode.Uri, { at, text }: Fix): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(uri, rangeOf(at).start, text);
  return edit;
}

/** Marks what a shader lacks and run-block mistakes as they are typed, and what the last run of this very text found. */
export function registerDiagnostics(results: Results): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('gpuMemory');
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const checked = new Map<vscode.TextDocument, Mark[]>();

  async function marksOf(snapshot: Snapshot): Promise<Mark[]> {
    const { checkRunBlock } = await import('../plan/inspect.ts');
    const { shader, source } = snapshot;
    const fromRuns = [...results.failuresOf(snapshot).values()].flatMap(({ problems }) => shader.explain(problems));
    const inRunBlock = shader.problems.length > 0 ? [] : checkRunBlock(source);
    const problems: FileProblem[] = [
      // A file with no kernel is a part of some other shader, which may well supply what it lacks.
      ...(shader.entries.length > 0 || source.includes('gpumem') ? shader.problems : []),
      ...inRunBlock.map((problem) => ({ ...shader.locate(problem), message: problem.message })),
      ...fromRuns,
    ];
    const { definesFix } = shader;
    return problems.map((problem) => {
      // A value that the host supplies is no mistake: it only keeps us from running the shader.
      const isGap = problem.missing !== undefined && !fromRuns.includes(problem);
      const severity = isGap ? vscode.DiagnosticSeverity.Information : vscode.DiagnosticSeverity.Error;
      const diagnostic = new vscode.Diagnostic(rangeOf(problem), problem.message, severity);
      diagnostic.source = 'gpumem';
      return { uri: uriOf(snapshot, problem), diagnostic, fix: isGap ? definesFix : problem.fix };
    });
  }

  async function check(document: vscode.TextDocument): Promise<void> {
    const marks = await Promise.all((await snapshots(document)).map(marksOf));
    if (!document.isClosed) checked.set(document, marks.flat());
    publish();
  }

  function publish(): void {
    const distinct = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const { uri, diagnostic } of [...checked.values()].flat()) {
      distinct.set(JSON.stringify([uri.toString(), diagnostic.range, diagnostic.message]), [uri, [diagnostic]]);
    }
    const stale: [vscode.Uri, undefined][] = [];
    collection.forEach((uri) => stale.push([uri, undefined]));
    collection.set([...stale, ...distinct.values()]);
  }

  /** The fixes for the marks at the cursor. Each edits the shader's own document, wherever its mark lies. */
  function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const actions = new Map<Fix, vscode.CodeAction>();
    for (const [owner, marks] of checked) {
      for (const { uri, diagnostic, fix } of marks) {
        if (!fix || pathOf(uri) !== pathOf(document.uri) || !diagnostic.range.intersection(range)) continue;
        if (fix.at.file.text !== owner.getText()) continue;
        const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
        actions.set(
          fix,
          Object.assign(action, { edit: editOf(owner.uri, fix), diagnostics: [diagnostic], isPreferred: true }),
        );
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
