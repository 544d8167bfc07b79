// Activation only wires these together. The parser loads with the first shader, and the GPU starts with the first job.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import { Commands } from './commands.ts';
import { registerDiagnostics } from './diagnostics.ts';
import { openExample } from './examples.ts';
import { Jobs } from './jobs.ts';
import { registerLenses } from './lenses.ts';
import { Panel } from './panel.ts';
import { Results } from './results.ts';
import { Runtimes } from './runtimes.ts';
import { registerStatus, selectRuntime } from './status.ts';
import { inert } from './text.ts';

/** Shows a mistake that the user can fix as a plain message, where VS Code would report a failed command. */
function explaining<Args extends unknown[]>(action: (...args: Args) => unknown): (...args: Args) => unknown {
  return async (...args) => {
    try {
      return await action(...args);
    } catch (error) {
      if (!(error instanceof GpuMemoryError)) throw error;
      void vscode.window.showErrorMessage(inert(error.message));
    }
  };
}

export function activate(context: vscode.ExtensionContext): void {
  const measureBandwidth = explaining(() => commands.measureBandwidth());
  const example = explaining(() => openExample(context.asAbsolutePath('examples')));

  const results = new Results();
  const panel: Panel = new Panel(context.extensionUri, {
    cancel: () => jobs.cancel(),
    reveal: explaining((id) => commands.revealRun(id)),
    rerun: explaining((id) => commands.rerun(id)),
    forget: (id) => results.forget(id),
    measureBandwidth,
    openExample: example,
  });
  const runtimes = new Runtimes(context, panel);
  const jobs = new Jobs(
    () => runtimes.engine(),
    () => panel.isVisible,
  );
  const commands = new Commands(jobs, results, panel);

  const handlers = {
    openInspector: () => commands.openInspector(),
    // The title button's second argument is its editor group.
    benchmark: explaining((uri?: vscode.Uri, entry?: unknown) =>
      commands.benchmark(uri, typeof entry === 'string' ? entry : undefined),
    ),
    inspectLayout: explaining(() => commands.inspectLayout()),
    measureBandwidth,
    selectRuntime: () => selectRuntime(runtimes),
    openExample: example,
    // Only lenses call these two.
    showRun: (id: string) => commands.showRun(id),
    cancel: (key?: string) => jobs.cancel(key),
  };
  const publish = (): void =>
    panel.update({ runs: results.runs, bandwidth: results.bandwidth, activity: jobs.activity });

  context.subscriptions.push(
    jobs,
    runtimes,
    panel,
    results,
    ...[results.onDidChange, jobs.onDidChange, jobs.onDidProgress].map((event) => event(publish)),
    ...Object.entries(handlers).map(([name, handler]) => vscode.commands.registerCommand(`gpuMemory.${name}`, handler)),
    registerLenses(jobs, results),
    registerDiagnostics(results),
    registerStatus(runtimes),
  );
}
