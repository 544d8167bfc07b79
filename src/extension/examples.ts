import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { newScript } from './scripts/documents.ts';
import { newShader, showShader } from './shaders.ts';

interface Example extends vscode.QuickPickItem {
  readonly source: string;
}

/** Opens an example as a new, unsaved document, so that the installed copy stays as it was shipped. */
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
  if (picked?.label.endsWith('.ts')) await newScript(picked.label, picked.source);
  else if (picked) await showShader(await newShader(picked.source));
}
