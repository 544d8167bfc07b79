import * as vscode from 'vscode';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { Outcome } from '../protocol/engine.ts';
import type { BenchRequests } from '../protocol/panel.ts';
import type { BandwidthReport, BenchReport } from '../protocol/results.ts';
import type { Feature, Services } from './feature.ts';
import type { Jobs } from './jobs.ts';
import { registerLenses } from './lenses.ts';
import type { Panel } from './panel.ts';
import type { Results } from './results.ts';
import { findShader, refuse } from './runnable.ts';
import {
  kernelId,
  kernelsOf,
  pickKernel,
  rangeOf,
  reopen,
  shaderEditor,
  showShader,
  type Snapshot,
  snapshots,
  uriOf,
} from './shaders.ts';
import { describeFailure } from './text.ts';

export function benchFeature({ jobs, results, panel }: Services): Feature<BenchRequests> {
  const commands = new Commands(jobs, results, panel);
  const measureBandwidth = (): Promise<unknown> => commands.measureBandwidth();
  return {
    commands: {
      // The title button's second argument is its editor group.
      benchmark: (uri?: vscode.Uri, entry?: unknown, shader?: string) =>
        commands.benchmark(uri, typeof entry === 'string' ? entry : undefined, shader),
      inspectLayout: () => commands.inspectLayout(),
      measureBandwidth,
      showRun: (id: string) => commands.showRun(id),
    },
    host: {
      reveal: (id) => commands.revealRun(id),
      rerun: (id) => commands.rerun(id),
      forget: (id) => results.forget(id),
      measureBandwidth,
    },
    subscriptions: [
      results.onDidChange(() => panel.update({ runs: results.runs, bandwidth: results.bandwidth })),
      registerLenses(jobs, results),
    ],
  };
}

/** What the user can ask for, from the palette, a lens or the inspector. */
class Commands {
  constructor(
    private readonly jobs: Jobs,
    private readonly results: Results,
    private readonly panel: Panel,
  ) {}

  /**
   * A lens names a document, an entry point and, in host code, the shader that has it.
   * The title button names only the document, and so runs the entry points
   * that its run block names, or else all. The palette names neither.
   */
  async benchmark(uri?: vscode.Uri, entry?: string, name?: string): Promise<Outcome<BenchReport> | undefined> {
    if (uri) return this.#benchmark(await findShader(await vscode.workspace.openTextDocument(uri), entry, name), entry);
    const picked = await pickKernel(shaderEditor());
    return picked && this.#benchmark(picked.snapshot, picked.name);
  }

  measureBandwidth(): Promise<Outcome<BandwidthReport>> {
    return this.jobs.submit({
      key: 'bandwidth',
      title: 'Device bandwidth',
      run: (engine, options) => engine.run('bandwidth', null, options),
      finish: (outcome) => {
        if (outcome.status !== 'done') return;
        this.results.setBandwidth(outcome.value);
        this.panel.show({ kind: 'bandwidth' });
      },
    });
  }

  /** Needs no GPU, so it works in an untrusted workspace. */
  async inspectLayout(): Promise<void> {
    const picked = await pickKernel(shaderEditor());
    if (!picked || refuse(picked.snapshot)) return;
    const { describeBuffers } = await import('../plan/inspect.ts');
    const { name: entry, snapshot } = picked;
    const { name, source, shader } = snapshot;
    try {
      this.panel.show({ kind: 'buffers', title: `${entry} · ${name}`, buffers: describeBuffers(source, entry) });
    } catch (error) {
      throw error instanceof SourceError ? new GpuMemoryError(describeFailure(error, shader)) : error;
    }
    this.panel.reveal();
  }

  showRun(id: string): void {
    this.panel.show({ kind: 'run', id });
    this.panel.reveal();
  }

  async revealRun(id: string): Promise<void> {
    const found = this.results.find(id);
    if (!found) return;
    const document = await reopen(found.shader);
    const kernels = kernelsOf(await snapshots(document)).filter(({ name }) => name === found.run.result.entry);
    const kernel = kernels.find(({ name, snapshot }) => kernelId(snapshot, name) === id) ?? kernels[0];
    const holder = kernel ? await vscode.workspace.openTextDocument(uriOf(kernel.snapshot, kernel.place)) : document;
    await showShader(holder, kernel && rangeOf(kernel.place));
  }

  async rerun(id: string): Promise<void> {
    const found = this.results.find(id);
    if (!found) return;
    const { entry } = found.run.result;
    await this.#benchmark(await findShader(await reopen(found.shader), entry, found.shader.shader.name), entry);
  }

  async #benchmark(shader: Snapshot, entry?: string): Promise<Outcome<BenchReport>> {
    return (
      refuse(shader) ??
      this.jobs.submit({
        key: kernelId(shader, entry),
        title: `Benchmark of ${entry ?? shader.name}`,
        shader: shader.shader,
        run: (engine, options) => engine.run('bench', { ...shader.shader.job(), entry }, options),
        finish: (outcome) => {
          if (outcome.status === 'failed') this.results.addFailure(shader, entry, outcome);
          if (outcome.status !== 'done') return;
          this.results.addReport(shader, outcome.value);
          this.panel.show({ kind: 'run', id: kernelId(shader, outcome.value.results[0]?.entry) });
        },
      })
    );
  }
}
