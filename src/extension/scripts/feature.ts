import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { formatDuration } from '../../layout/units.ts';
import type { Outcome } from '../../protocol/engine.ts';
import { openUnsaved } from '../examples.ts';
import type { Feature, Services } from '../feature.ts';
import { diagnosticOf, documentAt, pathOf } from '../places.ts';
import { describeRuntime } from '../text.ts';
import { shownScript } from './documents.ts';
import { type Ended, registerLenses } from './lenses.ts';
import { type ScriptReport, ScriptRun } from './run.ts';

const STARTER = 'examples/starter.gpu.ts';

export function scriptFeature(services: Services): Feature {
  const { context, jobs, captures, runtimes } = services;
  const diagnostics = vscode.languages.createDiagnosticCollection('gpuMemory.scripts');
  const ended = new Map<string, Ended>();
  let channel: vscode.OutputChannel | undefined;
  const output = (): vscode.OutputChannel => (channel ??= vscode.window.createOutputChannel('GPU Memory'));

  /** Marks each script's last run, in those files that still have the text that it ran. */
  function mark(): void {
    const current = [...ended.values()]
      .flatMap(({ run }) => run.marks)
      .filter(({ uri, problem }) => (documentAt(pathOf(uri))?.getText() ?? problem.file.text) === problem.file.text);
    diagnostics.clear();
    diagnostics.set(current.map(({ uri, problem, severity }) => [uri, [diagnosticOf(problem, severity)]]));
  }

  async function runScript(uri?: vscode.Uri): Promise<Outcome<ScriptReport>> {
    const document = uri ? await vscode.workspace.openTextDocument(uri) : shownScript();
    const key = document.uri.toString();
    const again = (): Promise<unknown> => runScript(document.uri);
    const run = new ScriptRun(document, services, output(), again);
    let start: number | undefined;
    return jobs.submit({
      key,
      title: run.name,
      source: run.script.text,
      run(engine, options) {
        output().replace(`${run.name} on ${describeRuntime(runtimes.adapter!)}\n\n`);
        start = performance.now();
        return run.on(engine, options);
      },
      finish(outcome) {
        const ms = performance.now() - (start ?? performance.now());
        const { recording, measured, traced, marks } = run;
        if (outcome.status === 'done') output().appendLine(`\nDone in ${formatDuration(ms)}.`);
        else if (outcome.status === 'failed' && marks.length === 0) output().appendLine(`\n${outcome.message}`);
        else if (outcome.status === 'cancelled' && start !== undefined) output().appendLine('\nCancelled.');
        // A failure with nothing to show leaves the earlier snapshots in place.
        if (recording.snapshots.length > 0 || (outcome.status === 'done' && recording.allocations.length > 0)) {
          captures.put({ id: key, title: run.name, origin: 'script', ...recording }, again);
          if (measured.length + traced.length === 0) captures.show(key);
        }
        if (outcome.status !== 'cancelled') ended.set(key, { run, outcome, ms });
        mark();
      },
    });
  }

  return {
    commands: {
      runScript,
      newScript: async () => openUnsaved('script.gpu.ts', await readFile(context.asAbsolutePath(STARTER), 'utf8')),
      showScriptOutput: () => output().show(true),
      showSnapshots(id: string) {
        captures.show(id);
        services.panel.reveal();
      },
    },
    host: {},
    subscriptions: [
      diagnostics,
      { dispose: () => channel?.dispose() },
      registerLenses(jobs, ended),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const isMarked = ({ run }: Ended): boolean =>
          run.marks.some(({ uri }) => uri.toString() === document.uri.toString());
        if ([...ended.values()].some(isMarked)) mark();
      }),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri, isUntitled }) => isUntitled && ended.delete(uri.toString()) && mark(),
      ),
    ],
  };
}
