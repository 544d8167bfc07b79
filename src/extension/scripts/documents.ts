import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import * as vscode from 'vscode';
import { Disk } from '../../host/disk.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import type { Files, SourceFile } from '../../source/files.ts';
import { filesFor, showShader } from '../shaders.ts';

const ENDING = '.gpu.ts';

export const SCRIPTS: vscode.DocumentSelector = { pattern: `**/*${ENDING}` };

export const isScript = ({ uri }: vscode.TextDocument): boolean => uri.path.endsWith(ENDING);

const workspaceFolders = (): string[] =>
  vscode.workspace.workspaceFolders?.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])) ?? [];

/** A script as it is now, saved or not, and the files that it may import. */
export function readScript(document: vscode.TextDocument): { script: SourceFile; files: Files } {
  return {
    script: { path: resolve(document.uri.fsPath), text: document.getText() },
    files: filesFor(document, 0) ?? new Disk({ roots: workspaceFolders() }),
  };
}

/** The active script, or the one beside the inspector. */
export function shownScript(): vscode.TextDocument {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const document = [activeTextEditor ?? [], visibleTextEditors]
    .flat()
    .map((editor) => editor.document)
    .find(isScript);
  if (!document) throw new GpuMemoryError(`Open a *${ENDING} file first, or try "GPU Memory: New Script".`);
  return document;
}

/** Opens an unsaved script that already has its name, by which it gets its lens, its types and its relative imports. */
export async function newScript(name: string, text: string): Promise<void> {
  const folder = workspaceFolders()[0] ?? homedir();
  const stem = posix.basename(name, ENDING);
  const isOpen = (uri: vscode.Uri): boolean =>
    vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
  for (let n = 1; ; n++) {
    const path = join(folder, `${stem}${n > 1 ? `-${n}` : ''}${ENDING}`);
    const uri = vscode.Uri.file(path).with({ scheme: 'untitled' });
    if (existsSync(path) || isOpen(uri)) continue;
    const editor = await showShader(await vscode.workspace.openTextDocument(uri));
    const start = new vscode.Position(0, 0);
    await editor.edit((edit) => edit.insert(start, text));
    editor.selection = new vscode.Selection(start, start);
    return editor.revealRange(editor.selection);
  }
}
