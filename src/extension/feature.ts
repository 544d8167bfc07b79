import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { HostApi } from '../protocol/panel.ts';
import type { Jobs } from './jobs.ts';
import type { Captures } from './memory/captures.ts';
import type { Panel } from './panel.ts';
import type { Results } from './results.ts';
import type { Runtimes } from './runtimes.ts';
import { inert } from './text.ts';
import type { Traces } from './trace/traces.ts';

/** What every feature of the extension builds on. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly captures: Captures;
  readonly jobs: Jobs;
  readonly panel: Panel;
  readonly results: Results;
  readonly runtimes: Runtimes;
  readonly traces: Traces;
}

export interface Feature<Host extends Partial<HostApi> = object> {
  /** By their names after `gpuMemory.`. */
  readonly commands: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** Its share of what the inspector can ask for. */
  readonly host: Host;
  readonly subscriptions: readonly vscode.Disposable[];
}

/** Shows a mistake that the user can fix as a plain message, where VS Code would report a failed command. */
export const explaining =
  <Args extends unknown[]>(action: (...args: Args) => unknown) =>
  async (...args: Args): Promise<unknown> => {
    try {
      return await action(...args);
    } catch (error) {
      if (!(error instanceof GpuMemoryError)) throw error;
      void vscode.window.showErrorMessage(inert(error.message));
    }
  };
