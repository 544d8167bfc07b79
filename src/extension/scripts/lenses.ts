import * as vscode from 'vscode';
import { counted, formatDuration } from '../../layout/units.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { Jobs } from '../jobs.ts';
import { SCRIPTS } from './documents.ts';
import type { ScriptRun } from './run.ts';

/** A script's last run that was not cancelled. */
export interface Ended {
  readonly run: ScriptRun;
  readonly outcome: Outcome<unknown>;
  readonly ms: number;
}

/** Over the first line of a script: Run Script, then Cancel or what the last run of this very text left. */
export function registerLenses(jobs: Jobs, ended: ReadonlyMap<string, Ended>): vscode.Disposable {
  function status(document: vscode.TextDocument): vscode.Command[] {
    const key = document.uri.toString();
    if (jobs.progressOf(key)) return [{ title: 'Cancel', command: 'gpuMemory.cancel', arguments: [key] }];
    const last = ended.get(key);
    if (last?.run.script.text !== document.getText()) return [];
    const { outcome, ms, run } = last;
    const { snapshots, allocations } = run.recording;
    const leaks = allocations.filter(({ leaked }) => leaked).length;
    const link = (count: number, title: string, command: string, ...args: unknown[]): vscode.Command[] =>
      count > 0 ? [{ title, command, arguments: args }] : [];
    return [
      {
        title: outcome.status === 'failed' ? '$(error) Failed' : `Done in ${formatDuration(ms)}`,
        tooltip: outcome.status === 'failed' ? outcome.message : 'Show the output',
        command: 'gpuMemory.showScriptOutput',
      },
      ...link(snapshots.length, counted(snapshots.length, 'snapshot'), 'gpuMemory.showSnapshots', key),
      ...link(run.measured.length, counted(run.measured.length, 'result'), 'gpuMemory.showRun', run.measured.at(-1)),
      ...link(run.traced.length, counted(run.traced.length, 'trace'), 'gpuMemory.showTrace', run.traced.at(-1)),
      ...link(leaks, `$(warning) ${leaks} never freed`, 'workbench.actions.view.problems'),
    ];
  }

  return vscode.languages.registerCodeLensProvider(SCRIPTS, {
    onDidChangeCodeLenses: jobs.onDidChange,
    provideCodeLenses: (document) =>
      [
        {
          title: '$(play) Run Script',
          tooltip: 'Run it on the GPU',
          command: 'gpuMemory.runScript',
          arguments: [document.uri],
        },
        ...status(document),
      ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)),
  });
}
