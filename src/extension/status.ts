// The status bar: passing messages, the runtime, and the picker behind it.
import * as vscode from 'vscode';
import type { Preference } from './choice.ts';
import type { Runtimes } from './runtimes.ts';
import { isScript } from './scripts/documents.ts';
import { settings } from './settings.ts';
import { mayHoldShader } from './shaders.ts';
import { describeRuntime, inert, RUNTIME_NAMES } from './text.ts';

const NAMES: Record<Preference, string> = { auto: 'Automatic', ...RUNTIME_NAMES };

const ANNOUNCEMENT_MS = 5000;

/** Tells of something done that leaves nothing to see. */
export function announce(message: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${inert(message)}`, ANNOUNCEMENT_MS);
}

export function registerStatus(runtimes: Runtimes): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('gpuMemory.runtime', vscode.StatusBarAlignment.Right);
  item.name = 'GPU Runtime';
  item.command = 'gpuMemory.selectRuntime';

  function update(): void {
    const { adapter } = runtimes;
    item.text = `$(chip) ${adapter ? inert(describeRuntime(adapter)) : `GPU: ${NAMES[settings.runtime]}`}`;
    item.tooltip = [
      adapter?.software && 'A CPU is standing in for a GPU, so these timings say little about real hardware.',
      !adapter && 'The GPU starts with the first job.',
      'Click to select the GPU runtime.',
    ]
      .filter(Boolean)
      .join('\n');
    const isRunnable = ({ document }: vscode.TextEditor): boolean => isScript(document) || mayHoldShader(document);
    if (adapter || vscode.window.visibleTextEditors.some(isRunnable)) item.show();
    else item.hide();
  }

  update();
  return vscode.Disposable.from(
    item,
    runtimes.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    // A change of language reopens the document.
    vscode.workspace.onDidOpenTextDocument(update),
  );
}

export async function selectRuntime(runtimes: Runtimes): Promise<void> {
  const remote = vscode.env.remoteName !== undefined;
  const details: Record<Preference, string> = {
    auto: remote ? "Prefers real hardware, the remote machine's first" : 'Prefers real hardware',
    webview: "This computer's GPU, through VS Code's own WebGPU",
    dawn: `${remote ? "The remote machine's" : "This computer's"} GPU, from a separate Node.js process`,
  };
  const items = (['auto', 'webview', 'dawn'] as const).map((preference) => ({
    preference,
    label: NAMES[preference],
    description: preference === settings.runtime ? 'selected' : undefined,
    detail: details[preference],
  }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: 'Where should kernels run?' });
  if (!picked) return;
  // Picking the same one again starts over, as after installing a driver.
  if (picked.preference === settings.runtime) runtimes.reset();
  else await settings.setRuntime(picked.preference);
}
