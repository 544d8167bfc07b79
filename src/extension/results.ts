import * as vscode from 'vscode';
import type { Failure } from '../protocol/engine.ts';
import type { KernelRun } from '../protocol/panel.ts';
import type { BandwidthReport, BenchReport } from '../protocol/results.ts';
import { kernelId, type Snapshot } from './shaders.ts';

/** What was measured or went wrong, with the text that it was true of. */
export class Results implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #runs = new Map<string, { readonly shader: Snapshot; readonly run: KernelRun }>();
  readonly #failures = new Map<string, { readonly shader: Snapshot; readonly failure: Failure }>();
  #bandwidth?: BandwidthReport;

  get runs(): KernelRun[] {
    return [...this.#runs.values()].map(({ run }) => run);
  }

  get bandwidth(): BandwidthReport | undefined {
    return this.#bandwidth;
  }

  find(id: string): { readonly shader: Snapshot; readonly run: KernelRun } | undefined {
    return this.#runs.get(id);
  }

  /** The failures that are still true of a document, by kernel id: an edit hides them, and undoing it brings them back. */
  failuresOf(now: Snapshot): Map<string, Failure> {
    const current = [...this.#failures].filter(
      ([, { shader }]) => kernelId(shader) === kernelId(now) && shader.source === now.source,
    );
    return new Map(current.map(([id, { failure }]) => [id, failure]));
  }

  addReport(shader: Snapshot, { adapter, results }: BenchReport): void {
    this.#failures.delete(kernelId(shader));
    for (const result of results) {
      const id = kernelId(shader, result.entry);
      this.#failures.delete(id);
      this.#runs.set(id, { shader, run: { id, file: shader.name, adapter, result } });
    }
    this.#changed.fire();
  }

  addFailure(shader: Snapshot, entry: string | undefined, failure: Failure): void {
    this.#failures.set(kernelId(shader, entry), { shader, failure });
    this.#changed.fire();
  }

  setBandwidth(report: BandwidthReport): void {
    this.#bandwidth = report;
    this.#changed.fire();
  }

  forget(id: string): void {
    this.#runs.delete(id);
    this.#changed.fire();
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
