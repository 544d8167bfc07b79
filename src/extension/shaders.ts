// Finding the shader and the entry point that the user means.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { GpuMemoryError, type Span } from '../layout/errors.ts';
import type { EntrySummary } from '../wgsl/entries.ts';

/** The pattern keeps the lenses where another extension has given .wgsl files a language id of its own. */
export const SHADERS: vscode.DocumentSelector = [{ language: 'wgsl' }, { pattern: '**/*.wgsl' }];

export const isShader = (document: vscode.TextDocument): boolean => vscode.languages.match(SHADERS, document) > 0;

/** A document's text at one moment, saved or not. */
export interface Snapshot {
  readonly uri: vscode.Uri;
  readonly name: string;
  readonly source: string;
}

export const snapshot = (document: vscode.TextDocument): Snapshot => ({
  uri: document.uri,
  name: posix.basename(document.uri.path),
  source: document.getText(),
});

/** Names one entry point of a document, or with no `entry` the whole document. */
export const kernelId = (uri: vscode.Uri, entry = ''): string => `${uri.toString()}#${entry}`;

export const rangeOf = (document: vscode.TextDocument, { start, end }: Span): vscode.Range =>
  new vscode.Range(document.positionAt(start), document.positionAt(end));

export async function entriesOf(source: string): Promise<EntrySummary[]> {
  const { listEntries } = await import('../wgsl/entries.ts');
  return listEntries(source);
}

/** The active shader, or the one beside the inspector. Text pasted into a new tab counts, whatever its language. */
export function shaderEditor(): vscode.TextEditor {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = activeTextEditor ? [activeTextEditor, ...visibleTextEditors] : visibleTextEditors;
  const editor = editors.find(({ document }) => isShader(document) || document.isUntitled);
  if (!editor) throw new GpuMemoryError('Open a WGSL shader first, or try "GPU Memory: Open Example".');
  return editor;
}

/** The only entry point, or else the user's pick, with the one at the cursor first. Undefined if the user declines. */
export async function pickEntry({ document, selection }: vscode.TextEditor): Promise<string | undefined> {
  const { name, source } = snapshot(document);
  const entries = await entriesOf(source);
  if (entries.length === 0) throw new GpuMemoryError(`${name} has no @compute entry point.`);
  if (entries.length === 1) return entries[0]!.name;
  const nearest = entries.findLast(({ declarationStart }) => declarationStart <= document.offsetAt(selection.active));
  const names = new Set([nearest ?? [], entries].flat().map((entry) => entry.name));
  return vscode.window.showQuickPick([...names], { placeHolder: 'Which entry point?' });
}

/** Shows a document where it is already open, or else in the first column, so that it does not cover the inspector. */
export function showShader(document: vscode.TextDocument, selection?: vscode.Range): Thenable<vscode.TextEditor> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  return vscode.window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection,
  });
}

/** A snapshot's document as it is now. Where that has been closed unsaved or deleted, a new one with the old text. */
export async function reopen({ uri, source }: Snapshot): Promise<vscode.TextDocument> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (open) return open;
  return uri.scheme === 'untitled'
    ? newShader(source)
    : vscode.workspace.openTextDocument(uri).then(undefined, () => newShader(source));
}

export const newShader = (content: string): Thenable<vscode.TextDocument> =>
  vscode.workspace.openTextDocument({ language: 'wgsl', content });
