// What the cases do in the editor.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';

export const execute = vscode.commands.executeCommand;
export const extension = vscode.extensions.getExtension('gpu-memory-explorer.gpu-memory-explorer');
export const lenses = ({ uri }) => execute('vscode.executeCodeLensProvider', uri);
export const configure = (key, value) => vscode.workspace.getConfiguration('gpuMemory').update(key, value, true);

export async function replace(document, text, replacement) {
  const start = document.getText().indexOf(text);
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
  edit.replace(document.uri, range, replacement);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Mocha's time-out ends a wait that is never met. */
export async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}
