import * as vscode from 'vscode';
import type { Problem, Span } from '../../layout/errors.ts';
import type { Finding } from '../../protocol/trace.ts';
import { rangeOf, uriOf } from '../places.ts';
import { SHADERS } from '../shaders.ts';
import type { Trace, Traces } from './traces.ts';

const SOURCE = 'gpumem trace';
const { Error, Warning, Information } = vscode.DiagnosticSeverity;

/** Puts findings, and whatever a trace could not follow, in Problems. */
export function registerProblems(traces: Traces): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('gpuMemoryTrace');
  const publish = (): void => {
    collection.clear();
    // Entries for one file are merged.
    collection.set(traces.current.flatMap(entriesOf));
  };
  return vscode.Disposable.from(
    collection,
    traces.onDidChange(publish),
    vscode.languages.registerCodeActionsProvider(
      SHADERS,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function entriesOf(trace: Trace): [vscode.Uri, vscode.Diagnostic[]][] {
  const locationOf = (span: Span): vscode.Location => {
    const place = trace.locate(span);
    return new vscode.Location(uriOf(trace.uri, place), rangeOf(place));
  };
  return [...trace.result.findings, ...trace.result.untraced].map((problem: Problem & Partial<Finding>) => {
    const { uri, range } = locationOf(problem);
    const severity = problem.severity === 'error' ? Error : problem.severity ? Warning : Information;
    const diagnostic = new vscode.Diagnostic(range, problem.message, severity);
    diagnostic.source = SOURCE;
    diagnostic.code = problem.kind;
    if (problem.other && problem.other.start !== problem.start) {
      diagnostic.relatedInformation = [{ location: locationOf(problem.other), message: 'The other access' }];
    }
    return [uri, [diagnostic]];
  });
}

function provideCodeActions(
  document: vscode.TextDocument,
  _: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
): vscode.CodeAction[] {
  return diagnostics.flatMap((diagnostic) => {
    const { source, code, range } = diagnostic;
    if (source !== SOURCE || typeof code !== 'string') return [];
    const action = new vscode.CodeAction(`Ignore ${code} on this line`, vscode.CodeActionKind.QuickFix);
    // A line of its own, since the end of this one may be host code.
    const { text, firstNonWhitespaceCharacterIndex: indent, range: line } = document.lineAt(range.start);
    action.edit = new vscode.WorkspaceEdit();
    action.edit.insert(document.uri, line.start, `${text.slice(0, indent)}// gpumem-ignore ${code}\n`);
    action.diagnostics = [diagnostic];
    return action;
  });
}
