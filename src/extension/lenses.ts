import * as vscode from 'vscode';
import type { Jobs } from './jobs.ts';
import { pathOf, rangeOf } from './places.ts';
import type { Results } from './results.ts';
import { kernelId, kernelsOf, SHADERS, type Snapshot, snapshots } from './shaders.ts';
import { describeFailure, inert } from './text.ts';

/**
 * VS Code asks for lenses only after a lull, of 250 ms or as long as they last took, and each change starts the lull
 * again. So progress waits until it has asked, and then this long for it to draw them.
 */
const PROGRESS_INTERVAL_MS = 600;

/** Something to do to an entry point, with a lens to start it and another for how it went. */
export interface Tool {
  /** Its command is given the document, the entry point and the name of the shader. */
  readonly start: (entry: string) => vscode.Command;
  /** Of its job and of its failure. With no entry point, of a job on the whole shader. */
  readonly keyOf: (shader: Snapshot, entry?: string) => string;
  /** Its last result, and the text that it was true of. */
  readonly last: (id: string) => (vscode.Command & { readonly source?: string }) | undefined;
  readonly onDidChange: vscode.Event<void>;
}

/** Over each compute entry point: each tool, then the progress, the failure or the result of each. */
export function registerLenses(jobs: Jobs, results: Results, tools: readonly Tool[]): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let providedAt = Infinity;
  const refresh = (): void => {
    providedAt = Infinity;
    changed.fire();
  };

  function status(tool: Tool, shader: Snapshot, entry: string): vscode.Command[] {
    const keys = [tool.keyOf(shader, entry), tool.keyOf(shader)];
    for (const key of keys) {
      const progress = jobs.progressOf(key);
      if (!progress) continue;
      return [
        // Cancel comes first, where the changing text beside it cannot move it from under the pointer.
        { title: 'Cancel', command: 'gpuMemory.cancel', arguments: [key] },
        { title: `${inert(progress.message)}… ${Math.floor(progress.fraction * 100)}%`, command: '' },
      ];
    }
    const [failure] = keys.flatMap((key) => results.failuresOf(shader).get(key) ?? []);
    if (failure) {
      const command = failure.problems.length > 0 ? 'workbench.actions.view.problems' : 'gpuMemory.openInspector';
      return [{ title: '$(error) Failed', tooltip: describeFailure(failure, shader.shader), command }];
    }
    const id = kernelId(shader, entry);
    const last = tool.last(id);
    if (!last) return [];
    const { source, title, tooltip, command } = last;
    const age = source === shader.source ? '' : '$(history) Before your edit: ';
    return [{ title: age + inert(title), tooltip, command, arguments: [id] }];
  }

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const kernels = kernelsOf(await snapshots(document));
    providedAt = performance.now();
    return kernels.flatMap(({ name, declaration, snapshot: shader }) => {
      // An entry point in an included file has its lens at the top of the shader that includes it.
      const { start } = rangeOf(declaration.file.path === pathOf(shader.uri) ? declaration : shader.shader.place);
      return [
        ...tools.map((tool) => ({ ...tool.start(name), arguments: [shader.uri, name, shader.shader.name] })),
        ...tools.flatMap((tool) => status(tool, shader, name)),
      ].map((command) => new vscode.CodeLens(new vscode.Range(start, start), command));
    });
  }

  return vscode.Disposable.from(
    changed,
    vscode.languages.registerCodeLensProvider(SHADERS, { onDidChangeCodeLenses: changed.event, provideCodeLenses }),
    ...tools.map((tool) => tool.onDidChange(refresh)),
    jobs.onDidChange(refresh),
    jobs.onDidProgress(() => performance.now() - providedAt > PROGRESS_INTERVAL_MS && refresh()),
  );
}
