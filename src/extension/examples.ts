// An example opens as a new, unsaved document, so that the installed copy stays as it was shipped.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { documentAt, pathOf, showDocument, workspaceFolders } from './places.ts';

interface Example extends vscode.QuickPickItem {
  readonly source: string;
}

export async function openExample(folder: string, name?: string): Promise<void> {
  const files = (await readdir(folder)).filter((file) => /\.(wgsl|gpu\.ts)$/.test(file));
  const examples = await Promise.all(
    files.map(async (label) => {
      const source = await readFile(join(folder, label), 'utf8');
      return { label, detail: /^\/\/ *(.*)/m.exec(source)?.[1], source };
    }),
  );
  const group = (label: string, ending: string): Example[] => [
    { label, kind: vscode.QuickPickItemKind.Separator, source: '' },
    ...examples.filter((example) => example.label.endsWith(ending)),
  ];
  const items = [...group('Shaders', '.wgsl'), ...group('Scripts', '.ts')];
  const picked =
    examples.find(({ label }) => label === name) ??
    (await vscode.window.showQuickPick(items, { placeHolder: 'Open a copy of an example', matchOnDetail: true }));
  if (picked) await openUnsaved(picked.label, picked.source);
}

/** The document has its name already, by which its results are listed and a script gets its lens, types and imports. */
export async function openUnsaved(name: string, text: string): Promise<void> {
  const editor = await showDocument(unusedUri(name));
  const start = new vscode.Position(0, 0);
  await editor.edit((edit) => edit.insert(start, text));
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection);
}

function unusedUri(name: string): vscode.Uri {
  const folder = workspaceFolders()[0] ?? homedir();
  for (let n = 1; ; n++) {
    const path = join(folder, n > 1 ? name.replace('.', `-${n}.`) : name);
    const uri = vscode.Uri.file(path).with({ scheme: 'untitled' });
    if (!existsSync(path) && !documentAt(pathOf(uri))) return uri;
  }
}
