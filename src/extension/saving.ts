import * as vscode from 'vscode';
import { fileNameOf } from './places.ts';
import { announce } from './status.ts';

const FORMATS = {
  json: { ending: 'gpumem.json', kind: 'Benchmark results' },
  csv: { ending: 'csv', kind: 'CSV' },
  npy: { ending: 'npy', kind: 'NumPy array' },
  png: { ending: 'png', kind: 'PNG image' },
};

export type Format = keyof typeof FORMATS;

export const filterFor = (format: Format): Record<string, string[]> => ({ [FORMATS[format].kind]: [format] });

/** Undefined if the user declines. */
export async function askWhereToSave(name: string, format: Format): Promise<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const stem = name.replace(/[^\p{L}\p{N}_-]+/gu, '-');
  const defaultUri = folder && vscode.Uri.joinPath(folder, `${stem}.${FORMATS[format].ending}`);
  return vscode.window.showSaveDialog({ defaultUri, filters: filterFor(format) });
}

export async function save(uri: vscode.Uri, bytes: Uint8Array): Promise<void> {
  await vscode.workspace.fs.writeFile(uri, bytes);
  announce(`Saved ${fileNameOf(uri)}`);
}
