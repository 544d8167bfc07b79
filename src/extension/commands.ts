import * as vscode from 'vscode';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { Outcome } from '../protocol/engine.ts';
import type { BandwidthReport, BenchReport } from '../protocol/results.ts';
import type { Job, Jobs } from './jobs.ts';
import type { Panel } from './panel.ts';
import type { Results } from './results.ts';
import { entriesOf, kernelId, pickEntry, rangeOf, reopen, shaderEditor, showShader, snapshot } from './shaders.ts';
import { describeFailure } from './text.ts';

/** What the user can ask for, from the palette, a lens or the inspector. */
export class Commands {
  constructor(
    private readonly jobs: Jobs,
    private readonly results: Results,
    private readonly panel: Panel,
  ) {}

  /**
   * A lens names a document and an entry point. The title button names only the document, and so runs the entry points
   * that its run block names, or else all. The palette names neither.
   */
  async benchmark(uri?: vscode.Uri, entry?: string): Promise<Outcome<BenchReport> | undefined> {
    if (uri) return this.#benchmark(await vscode.workspace.openTextDocument(uri), entry);
    const editor = shaderEditor();
    const picked = await pickEntry(editor);
    return picked === undefined ? undefined : this.#benchmark(editor.document, picked);
  }

  measureBandwidth(): Promise<Outcome<BandwidthReport>> {
    return this.#submit({
      key: 'bandwidth',
      title: 'Device bandwidth',
      run: (engine, options) => engine.bandwidth(options),
      finish: (outcome) => {
        if (outcome.status !== 'done') return;
        this.results.setBandwidth(outcome.value);
        this.panel.show({ kind: 'bandwidth' });
      },
    });
  }

  /** Needs no GPU, so it works in an untrusted workspace. */
  async inspectLayout(): Promise<void> {
    const editor = shaderEditor();
    const entry = await pickEntry(editor);
    if (entry === undefined) return;
    const { describeBuffers } = await import('../plan/inspect.ts');
    const { name, source } = snapshot(editor.document);
    try {
      this.panel.show({ kind: 'buffers', title: `${entry} · ${name}`, buffers: describeBuffers(source, entry) });
    } catch (error) {
      throw error instanceof SourceError ? new GpuMemoryError(describeFailure(error, source)) : error;
    }
    this.panel.reveal();
  }

  openInspector(): void {
    if (!this.panel.isOpen) this.panel.show({ kind: 'calculator' });
    this.panel.reveal({ focus: true });
  }

  showRun(id: string): void {
    this.panel.show({ kind: 'run', id });
    this.panel.reveal();
  }

  async revealRun(id: string): Promise<void> {
    const found = this.results.find(id);
    if (!found) return;
    const document = await reopen(found.shader);
    const entry = (await entriesOf(document.getText())).find(({ name }) => name === found.run.result.entry);
    await showShader(document, entry && rangeOf(document, entry));
  }

  async rerun(id: string): Promise<void> {
    const found = this.results.find(id);
    if (found) await this.#benchmark(await reopen(found.shader), found.run.result.entry);
  }

  #benchmark(document: vscode.TextDocument, entry?: string): Promise<Outcome<BenchReport>> {
    const shader = snapshot(document);
    const { uri, name, source } = shader;
    return this.#submit({
      key: kernelId(uri, entry),
      title: `Benchmark of ${entry ?? name}`,
      source,
      run: (engine, options) => engine.bench({ source, entry }, options),
      finish: (outcome) => {
        if (outcome.status === 'failed') this.results.addFailure(shader, entry, outcome);
        if (outcome.status !== 'done') return;
        this.results.addReport(shader, outcome.value);
        this.panel.show({ kind: 'run', id: kernelId(uri, outcome.value.results[0]?.entry) });
      },
    });
  }

  /** Every job passes through here, so that none can run in an untrusted workspace. */
  #submit<T>(job: Job<T>): Promise<Outcome<T>> {
    if (!vscode.workspace.isTrusted) {
      throw new GpuMemoryError('Nothing runs on the GPU in Restricted Mode. Trust this workspace first.');
    }
    this.panel.reveal();
    return this.jobs.submit(job);
  }
}
