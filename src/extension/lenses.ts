import * as vscode from 'vscode';
import { summarize } from '../protocol/summary.ts';
import type { Failure } from '../protocol/engine.ts';
import type { Jobs } from './jobs.ts';
import type { Results } from './results.ts';
import { kernelId, kernelsOf, pathOf, rangeOf, SHADERS, type Snapshot, snapshots } from './shaders.ts';
import { describeRuntime, describeFailure, inert } from './text.ts';

/** VS Code redraws lenses only after 250 ms without a change, so more frequent progress would never show. */
const PROGRESS_INTERVAL_MS = 600;

/** Over each compute entry point: Benchmark, then its progress, its failure or its result. */
export function registerLenses(jobs: Jobs, results: Results): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let refreshed = 0;
  const refresh = (): void => {
    refreshed = performance.now();
    changed.fire();
  };

  function status(shader: Snapshot, entry: string, failures: Map<string, Failure>): vscode.Command[] {
    const id = kernelId(shader, entry);
    const wholeFile = kernelId(shader);
    for (const key of [id, wholeFile]) {
      const progress = jobs.progressOf(key);
      if (!progress) continue;
      return [
        // Cancel comes first, where the changing text beside it cannot move it from under the pointer.
        { title: 'Cancel', command: 'gpuMemory.cancel', arguments: [key] },
        { title: `${inert(progress.message)}… ${Math.floor(progress.fraction * 100)}%`, command: '' },
      ];
    }
    const failure = failures.get(id) ?? failures.get(wholeFile);
    if (failure) {
      const command = failure.problems.length > 0 ? 'workbench.actions.view.problems' : 'gpuMemory.openInspector';
      return [{ title: '$(error) Failed', tooltip: describeFailure(failure, shader.shader), command }];
    }
    const last = results.find(id);
    if (!last) return [];
    const summary = inert(summarize(last.run.result, last.run.adapter));
    return [
      {
        title: last.shader.source === shader.source ? summary : `$(history) Before your edit: ${summary}`,
        tooltip: `Measured on ${describeRuntime(last.run.adapter)}. Click to see it in the inspector.`,
        command: 'gpuMemory.showRun',
        arguments: [id],
      },
    ];
  }

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    return kernelsOf(await snapshots(document)).flatMap(({ name, declaration, snapshot: shader }) => {
      const failures = results.failuresOf(shader);
      // An entry point in an included file has its lens at the top of the shader that includes it.
      const { start } = rangeOf(declaration.file.path === pathOf(shader.uri) ? declaration : shader.shader.place);
      const range = new vscode.Range(start, start);
      const benchmark = {
        title: '$(play) Benchmark',
        tooltip: `Time ${name} on the GPU`,
        command: 'gpuMemory.benchmark',
        arguments: [shader.uri, name, shader.shader.name],
      };
      return [benchmark, ...status(shader, name, failures)].map((command) => new vscode.CodeLens(range, command));
    });
  }

  return vscode.Disposable.from(
    changed,
    vscode.languages.registerCodeLensProvider(SHADERS, { onDidChangeCodeLenses: changed.event, provideCodeLenses }),
    results.onDidChange(refresh),
    jobs.onDidChange(refresh),
    jobs.onDidProgress(() => performance.now() - refreshed > PROGRESS_INTERVAL_MS && refresh()),
  );
}
