import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { Disk } from '../../host/disk.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import type { Files, SourceFile } from '../../source/files.ts';
import { workspaceFolders } from '../places.ts';
import { filesFor, SCRIPT_ENDING } from '../shaders.ts';

export const SCRIPTS: vscode.DocumentSelector = { pattern: `**/*${SCRIPT_ENDING}` };

export const isScript = ({ uri }: vscode.TextDocument): boolean => uri.path.endsWith(SCRIPT_ENDING);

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
  if (!document) throw new GpuMemoryError(`Open a *${SCRIPT_ENDING} file first, or try "GPU Memory: New Script".`);
  return document;
}
