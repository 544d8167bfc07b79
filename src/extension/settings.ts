import * as vscode from 'vscode';
import type { AccessModel } from '../protocol/trace.ts';
import type { Preference } from './choice.ts';

const section = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('gpuMemory');

/** A timer that is set for longer than this, about 24 days, fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const settings = {
  get runtime(): Preference {
    const value = section().get('runtime');
    return value === 'webview' || value === 'dawn' ? value : 'auto';
  },

  setRuntime: (value: Preference) => section().update('runtime', value, vscode.ConfigurationTarget.Global),

  get rerunOnSave(): boolean {
    return section().get('rerunOnSave', false);
  },

  get nodePath(): string {
    return section().get('nodePath', '');
  },

  get accessModel(): Partial<AccessModel> {
    return { ...section().get<Partial<AccessModel>>('trace.modelChanges'), name: section().get('trace.model') };
  },

  /** Undefined for no limit. */
  get timeoutMs(): number | undefined {
    const ms = section().get('timeoutSeconds', 0) * 1000;
    return ms > 0 ? Math.min(ms, LONGEST_TIMER_MS) : undefined;
  },

  onDidChangeRuntime: (listener: () => void): vscode.Disposable =>
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (['runtime', 'nodePath'].some((key) => event.affectsConfiguration(`gpuMemory.${key}`))) listener();
    }),
};
