import * as vscode from 'vscode';
import type { RunJob } from '../protocol/bench.ts';
import type { Failure } from '../protocol/engine.ts';
import type { KernelRun } from '../protocol/panel.ts';
import type { BandwidthReport } from '../protocol/results.ts';
import { kernelId, type Snapshot } from './shaders.ts';

/** Where a run came from. One from a saved file has none of these. */
export interface Origin {
  readonly reveal?: () => unknown;
  readonly rerun?: () => unknown;
  /** For a shader's run: its shader as it is now, and the jobs that make this run and the one before it again. */
  readonly home?: () => Promise<Snapshot>;
  readonly replay?: RunJob;
  readonly before?: RunJob;
}

export interface Recorded extends Origin {
  readonly run: KernelRun;
}

/** What was measured or went wrong, with the text that it was true of. */
export class Results implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #runs = new Map<string, Recorded>();
  readonly #failures = new Map<string, { readonly shader: Snapshot; readonly failure: Failure }>();
  readonly #forgotten = new Set<string>();
  #bandwidth?: BandwidthReport;

  get runs(): KernelRun[] {
    return [...this.#runs.values()].map(({ run }) => run);
  }

  get bandwidth(): BandwidthReport | undefined {
    return this.#bandwidth;
  }

  find(id: string): Recorded | undefined {
    return this.#runs.get(id);
  }

  /** Whether a run of this id is listed, or has been taken off the list. */
  hasHad(id: string): boolean {
    return this.#runs.has(id) || this.#forgotten.has(id);
  }

  /** The failures that are still true of a document, by kernel id: an edit hides them, and undoing it brings them back. */
  failuresOf(now: Snapshot): Map<string, Failure> {
    const current = [...this.#failures].filter(
      ([, { shader }]) => kernelId(shader) === kernelId(now) && shader.source === now.source,
    );
    return new Map(current.map(([id, { failure }]) => [id, failure]));
  }

  /** By the name of each of a shader's kernels: what the user has typed over its guesses. */
  editsOf(shader: Snapshot): RunJob['settings'] {
    const own = this.runs.filter(({ id }) => id.startsWith(kernelId(shader)));
    return Object.fromEntries(own.map(({ result, edits = [] }) => [result.name, edits]));
  }

  addRun(run: KernelRun, origin: Origin): void {
    this.#runs.set(run.id, { ...origin, run });
    this.#changed.fire();
  }

  /** @param key of the job */
  setFailure(key: string, shader: Snapshot, failure: Failure | undefined): void {
    if (failure) this.#failures.set(key, { shader, failure });
    else if (!this.#failures.delete(key)) return;
    this.#changed.fire();
  }

  setBandwidth(report: BandwidthReport): void {
    this.#bandwidth = report;
    this.#changed.fire();
  }

  forget(id: string): void {
    this.#runs.delete(id);
    this.#forgotten.add(id);
    this.#changed.fire();
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
