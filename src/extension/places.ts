// From the engine's files and places to VS Code's documents and ranges.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { type Edit, type FileProblem, type Place, positionOf } from '../source/files.ts';

export const pathOf = (uri: vscode.Uri): string => (uri.scheme === 'file' ? uri.fsPath : uri.toString());

export const fileNameOf = (uri: vscode.Uri): string => posix.basename(uri.path);

export const workspaceFolders = (): string[] =>
  vscode.workspace.workspaceFolders?.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])) ?? [];

export const documentAt = (path: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => pathOf(uri) === path);

const untitledIds = new WeakMap<vscode.TextDocument, string>();

/** A new tab takes the URI of one that was closed unsaved, and must not take its results too. */
export function documentId(document: vscode.TextDocument): string {
  if (!document.isUntitled) return document.uri.toString();
  if (!untitledIds.has(document)) untitledIds.set(document, `${document.uri.toString()} ${randomUUID()}`);
  return untitledIds.get(document)!;
}

/** @param owner the document of the shader. It may have no file, unlike those that it includes. */
export const uriOf = (owner: vscode.Uri, { file }: Place): vscode.Uri =>
  file.path === pathOf(owner) ? owner : vscode.Uri.file(file.path);

export function rangeOf(place: Place): vscode.Range {
  const [start, end] = [positionOf(place), positionOf({ ...place, start: place.end })];
  return new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}

export function editOf(owner: vscode.Uri, edits: readonly Edit[]): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const { at, text } of edits) edit.replace(uriOf(owner, at), rangeOf(at), text);
  return edit;
}

export const diagnosticOf = (problem: FileProblem, severity: vscode.DiagnosticSeverity): vscode.Diagnostic =>
  Object.assign(new vscode.Diagnostic(rangeOf(problem), problem.message, severity), { source: 'gpumem' });

/** Shows a document where it is already open, or else in the first column, so that it does not cover the inspector. */
export async function showDocument(uri: vscode.Uri, selection?: vscode.Range): Promise<vscode.TextEditor> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => pathOf(document.uri) === pathOf(uri));
  return vscode.window.showTextDocument(uri, { viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One, selection });
}

/** With no place, shows the document as it was left. */
export const showPlace = (owner: vscode.Uri, place?: Place): Promise<unknown> =>
  place ? showDocument(uriOf(owner, place), rangeOf(place)) : showDocument(owner);
