import { once } from 'node:events';
import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { EngineClient, JobOptions } from '../protocol/client.ts';
import type { Outcome, Progress } from '../protocol/engine.ts';
import type { Activity } from '../protocol/panel.ts';
import type { OpenShader } from '../source/open.ts';
import type { Panel } from './panel.ts';
import { settings } from './settings.ts';
import { describeFailure, inert } from './text.ts';

export interface Job<T> {
  /** Jobs with one key do the same thing, so only the latest is worth running. */
  readonly key: string;
  readonly title: string;
  /** What the job reads, and what its problems point into. */
  readonly shader?: OpenShader;
  /** A request for the same text joins the job under way. By default, the shader's. */
  readonly source?: string;
  run(engine: EngineClient, options: JobOptions): Promise<Outcome<T>>;
  /** Called once, however many requests the job answers. */
  finish?(outcome: Outcome<T>): void;
}

interface Ticket {
  readonly source?: string;
  readonly controller: AbortController;
  readonly outcome: Promise<Outcome<unknown>>;
}

const WAITING: Progress = { message: 'Waiting for the GPU', fraction: 0 };
const STARTING: Progress = { message: 'Starting the GPU runtime', fraction: 0 };
const CANCELLED = { status: 'cancelled' } as const;

/** Runs GPU jobs one at a time, since two at once would time each other. */
export class Jobs implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #progressed = new vscode.EventEmitter<void>();
  /** A job has been queued or has ended. */
  readonly onDidChange = this.#changed.event;
  readonly onDidProgress = this.#progressed.event;
  readonly #tickets = new Map<string, Ticket>();
  #queue: Promise<unknown> = Promise.resolve();
  #running?: { readonly key: string; readonly activity: Activity & Progress };
  #failed?: Activity;
  #lull = new AbortController();

  constructor(
    private readonly engine: () => Promise<EngineClient>,
    private readonly panel: Panel,
  ) {}

  /** The job under way, or else the last one if it failed. */
  get activity(): Activity | undefined {
    return this.#running?.activity ?? this.#failed;
  }

  /** For work that nobody waits for: it is aborted when the next job is asked for. */
  get untilNextJob(): AbortSignal {
    return this.#lull.signal;
  }

  /** Undefined unless a job with this key is running or waiting. */
  progressOf(key: string): Progress | undefined {
    if (!this.#tickets.has(key)) return undefined;
    return this.#running?.key === key ? this.#running.activity : WAITING;
  }

  /** Asking again for a job under way joins it, unless its text has changed: then the new job replaces it. */
  submit<T>(job: Job<T>): Promise<Outcome<T>> {
    // Every job passes through here, so that none can run in an untrusted workspace.
    if (!vscode.workspace.isTrusted) {
      throw new GpuMemoryError('Nothing runs on the GPU in Restricted Mode. Trust this workspace first.');
    }
    this.panel.reveal();
    const { source = job.shader?.wgsl } = job;
    const earlier = this.#tickets.get(job.key);
    if (earlier && earlier.source === source) return earlier.outcome as Promise<Outcome<T>>;
    earlier?.controller.abort();
    this.#lull.abort();
    this.#lull = new AbortController();
    const controller = new AbortController();
    const outcome = this.#queue
      .then(() => (controller.signal.aborted ? CANCELLED : this.#execute(job, controller.signal)))
      .finally(() => {
        if (this.#tickets.get(job.key)?.controller === controller) this.#tickets.delete(job.key);
        this.#running = undefined;
        this.#changed.fire();
      });
    this.#queue = Promise.allSettled([outcome]);
    this.#tickets.set(job.key, { source, controller, outcome });
    this.#changed.fire();
    return outcome;
  }

  /** Cancels the job with this key, or with none every job. */
  cancel(key?: string): void {
    for (const [each, { controller }] of this.#tickets) {
      if (key !== undefined && each !== key) continue;
      this.#tickets.delete(each);
      controller.abort();
    }
    this.#changed.fire();
  }

  /** Forgets the last failure. */
  dismiss(): void {
    this.#failed = undefined;
    this.#changed.fire();
  }

  dispose(): void {
    this.cancel();
    this.#changed.dispose();
    this.#progressed.dispose();
  }

  async #execute<T>(job: Job<T>, signal: AbortSignal): Promise<Outcome<T>> {
    const { key, title } = job;
    this.#failed = undefined;
    const options = { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true };
    const outcome = await vscode.window.withProgress(options, (notification, token) => {
      token.onCancellationRequested(() => this.cancel());
      const onProgress = ({ message, fraction }: Progress): void => {
        const increment = (fraction - (this.#running?.activity.fraction ?? 0)) * 100;
        notification.report({ message: inert(message), increment });
        this.#running = { key, activity: { status: 'running', title, message, fraction } };
        this.#progressed.fire();
      };
      onProgress(STARTING);
      return this.#attempt(job, signal, onProgress);
    });
    if (outcome.status === 'failed') {
      const message = describeFailure(outcome, job.shader);
      this.#failed = { status: 'failed', title, message };
      // A mistake in the source is already marked there and spelled out in the inspector.
      if (outcome.problems.length === 0 || !this.panel.isVisible) void vscode.window.showErrorMessage(inert(message));
    }
    job.finish?.(outcome);
    return outcome;
  }

  async #attempt<T>(job: Job<T>, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<Outcome<T>> {
    try {
      // A cancelled job leaves the runtime to finish starting, for the next one.
      const engine = await Promise.race([this.engine(), once(signal, 'abort').then(() => undefined)]);
      return engine ? await job.run(engine, { signal, onProgress, timeoutMs: settings.timeoutMs }) : CANCELLED;
    } catch (error) {
      return { status: 'failed', message: (error as Error).message, problems: [] };
    }
  }
}
