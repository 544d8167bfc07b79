import * as vscode from 'vscode';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { Failure, Outcome } from '../protocol/engine.ts';
import type { BandwidthReport, BenchReport } from '../protocol/results.ts';
import type { Job, Jobs } from './jobs.ts';
import type { Panel } from './panel.ts';
import type { Results } from './results.ts';
import { editOf } from './diagnostics.ts';
import {
  filesFor,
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
import { describeFailure, describeProblems, inert } from './text.ts';

/** What the user can ask for, from the palette, a lens or the inspector. */
export class Commands {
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
      this.#submit({
        key: kernelId(shader, entry),
        title: `Benchmark of ${entry ?? shader.name}`,
        shader: shader.shader,
        run: (engine, options) => engine.bench({ ...shader.shader.job(), entry }, options),
        finish: (outcome) => {
          if (outcome.status === 'failed') this.results.addFailure(shader, entry, outcome);
          if (outcome.status !== 'done') return;
          this.results.addReport(shader, outcome.value);
          this.panel.show({ kind: 'run', id: kernelId(shader, outcome.value.results[0]?.entry) });
        },
      })
    );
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

/** The shader of that name, or else the first with the entry point. */
async function findShader(document: vscode.TextDocument, entry?: string, name?: string): Promise<Snapshot> {
  const all = await snapshots(document, filesFor(document, 0));
  const found =
    all.find(({ shader }) => shader.name === (name ?? '') || shader.name === '') ??
    (name === undefined
      ? kernelsOf(all).find((kernel) => (entry ?? kernel.name) === kernel.name)?.snapshot
      : undefined);
  if (!found) throw new GpuMemoryError('That shader is no longer in this file.');
  return found;
}

/** Says all that a shader lacks, with no GPU started, and offers the edit that helps. Undefined if it lacks nothing. */
function refuse(snapshot: Snapshot): Failure | undefined {
  const { shader } = snapshot;
  if (shader.problems.length === 0) return undefined;
  const message = describeProblems(shader.problems, shader);
  const fix = shader.definesFix ?? shader.problems.find((problem) => problem.fix)?.fix;
  void vscode.window.showErrorMessage(inert(message), ...(fix ? [inert(fix.title)] : [])).then(async (chosen) => {
    const document = chosen && (await vscode.workspace.openTextDocument(snapshot.uri));
    if (!fix || !document || document.getText() !== fix.at.file.text) return;
    await vscode.workspace.applyEdit(editOf(snapshot.uri, fix));
    await showShader(document, rangeOf(fix.at));
  });
  return { status: 'failed', message, problems: [] };
}
