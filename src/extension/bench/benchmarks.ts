// A shader's benchmarks: running them, and holding each against the history of its kernel.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { History, Past, PastRun } from '../../host/history.ts';
import { type BenchJob, type Earlier, replayOf, type RunJob } from '../../protocol/bench.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { BenchReport, Setting } from '../../protocol/results.ts';
import { explaining, type Services } from '../feature.ts';
import { documentId, showPlace } from '../places.ts';
import { refind, runnable } from '../runnable.ts';
import { settings } from '../settings.ts';
import { kernelId, kernelsOf, mayHoldShader, type Snapshot, snapshots } from '../shaders.ts';
import { inert } from '../text.ts';
import { compareCounters } from './counters.ts';
import { earlierRunOf, labelOf, presentRun } from './past.ts';

export class Benchmarks implements vscode.Disposable {
  readonly #subscriptions: vscode.Disposable;
  /** By document: what saving it runs again. */
  readonly #latest = new Map<string, () => unknown>();
  readonly #warned = new Set<string>();

  constructor(private readonly services: Services) {
    const restore = (document: vscode.TextDocument): void => void this.#restore(document);
    vscode.workspace.textDocuments.forEach(restore);
    this.#subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(restore),
      vscode.workspace.onDidSaveTextDocument(explaining((document) => this.#saved(document))),
      vscode.workspace.onDidCloseTextDocument((document) => this.#closed(document)),
    );
  }

  /** @param edits by the name of a kernel: values in place of its guesses, where those are to change */
  async run(shader: Snapshot, entry?: string, edits: RunJob['settings'] = {}): Promise<Outcome<BenchReport>> {
    const { jobs, results, panel } = this.services;
    const gathered = await runnable(shader);
    if ('status' in gathered) return gathered;
    const history = await this.#history(shader.document);
    const { isInGroup } = await import('../../plan/inspect.ts');
    const job: RunJob = {
      ...gathered,
      // Variants and passes are there to be seen side by side.
      entry: entry && isInGroup(gathered, entry) ? undefined : entry,
      settings: { ...results.editsOf(shader), ...edits },
    };
    const rerun = async (): Promise<unknown> => this.run(await refind(shader, entry), entry);
    this.#latest.set(shader.uri.toString(), rerun);

    return jobs.submit({
      key: kernelId(shader, entry),
      title: `Benchmark of ${entry ?? shader.name}`,
      shader: shader.shader,
      source: JSON.stringify(job),
      run: async (engine, options) => {
        // Read only now, since the job before this one, or another window, may have added to it.
        const pasts = await history.load();
        const outcome = await engine.run('bench', withEarlier(job, shader, pasts), options);
        if (outcome.status === 'done') await this.#record(shader, job, outcome.value, history, pasts);
        return outcome;
      },
      finish(outcome) {
        if (outcome.status === 'failed') results.setFailure(kernelId(shader, entry), shader, outcome);
        if (outcome.status !== 'done') return;
        const { results: all } = outcome.value;
        panel.show({
          kind: 'run',
          id: kernelId(shader, (all.find((result) => result.entry === entry) ?? all[0])!.name),
        });
      },
    });
  }

  async rerunWith(id: string, edits: readonly Setting[]): Promise<unknown> {
    const { run, home } = this.services.results.find(id) ?? {};
    return run && home && this.run(await home(), run.result.entry, { [run.result.name]: edits });
  }

  async setBaseline(id: string, isPinned: boolean): Promise<void> {
    const { home, replay } = this.services.results.find(id) ?? {};
    if (!home) return;
    const shader = await home();
    const history = await this.#history(shader.document);
    const latest = (await history.load()).get(id)?.runs.at(-1);
    await (isPinned && latest ? history.pin(latest) : history.unpin(id));
    const past = (await history.load()).get(id);
    if (past) this.#present(shader, past, replay?.files);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #record(
    shader: Snapshot,
    job: RunJob,
    report: BenchReport,
    history: History,
    pasts: Map<string, Past>,
  ): Promise<void> {
    const { results } = this.services;
    const { adapter, failures } = report;
    const time = Date.now();
    if (report.results.some(({ pass }) => pass !== undefined)) {
      for (const run of results.runs) if (run.pipeline === pipelineId(shader)) results.forget(run.id);
    }
    results.setFailure(kernelId(shader), shader, undefined);
    const latest = report.results.map((result): PastRun => ({
      id: kernelId(shader, result.name),
      time,
      shader: shader.shader.name,
      adapter,
      result,
      job: replayOf(job, result),
    }));
    for (const run of latest) {
      const { runs = [], baseline } = pasts.get(run.id) ?? {};
      results.setFailure(kernelId(shader, run.result.entry), shader, undefined);
      this.#present(shader, { runs: [...runs, run], baseline }, job.files);
    }
    for (const { entry, ...failure } of failures) {
      results.setFailure(kernelId(shader, entry), shader, { status: 'failed', ...failure });
    }
    await history.add(...latest).catch((error: Error) => this.#warn(`The result could not be kept: ${error.message}`));
    for (const { id } of latest) void compareCounters(this.services, id);
  }

  /** Lists the last of a kernel's runs. */
  #present(shader: Snapshot, past: Past, files?: RunJob['files']): void {
    const last = past.runs.at(-1);
    if (!last) return;
    const { entry, pass } = last.result;
    const home = (): Promise<Snapshot> => refind({ ...shader, source: last.job.source }, entry);
    const before = earlierRunOf(past, last)?.job;
    this.services.results.addRun(
      {
        ...presentRun(past, last),
        file: shader.name,
        pipeline: pass === undefined ? undefined : pipelineId(shader),
      },
      {
        home,
        replay: { ...last.job, files },
        before: before && { ...before, files },
        rerun: async () => this.run(await home(), entry),
        reveal: async () => reveal(await home(), entry),
      },
    );
  }

  #saved({ uri }: vscode.TextDocument): unknown {
    return settings.rerunOnSave && this.#latest.get(uri.toString())?.();
  }

  async #closed(document: vscode.TextDocument): Promise<void> {
    // A change of language fires the same event.
    if (!document.isClosed) return;
    this.#latest.delete(document.uri.toString());
    if (document.isUntitled) await (await this.#history(document)).clear();
  }

  async #restore(document: vscode.TextDocument): Promise<void> {
    if (!mayHoldShader(document)) return;
    const pasts = await (await this.#history(document)).load();
    const kernels = pasts.size > 0 ? kernelsOf(await snapshots(document)) : [];
    for (const [id, past] of pasts) {
      const last = past.runs.at(-1);
      const kernel = kernels.find(
        ({ name, snapshot }) => name === last?.result.entry && snapshot.shader.name === last.shader,
      );
      if (kernel && !this.services.results.hasHad(id)) this.#present(kernel.snapshot, past);
    }
  }

  async #history(document: vscode.TextDocument): Promise<History> {
    const { History } = await import('../../host/history.ts');
    const root = join(this.services.context.globalStorageUri.fsPath, 'history');
    return new History(root, documentId(document), (message) => this.#warn(`${message} It is left as it is.`));
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) void vscode.window.showWarningMessage(inert(message));
    this.#warned.add(message);
  }
}

const pipelineId = (shader: Snapshot): string => `${kernelId(shader)} passes`;

function withEarlier(job: RunJob, shader: Snapshot, pasts: ReadonlyMap<string, Past>): BenchJob {
  const earlier = [...pasts].flatMap(([id, past]): [string, Earlier][] => {
    const run = id.startsWith(kernelId(shader)) && earlierRunOf(past);
    if (!run) return [];
    const { name, inputs, outputs } = run.result;
    return [[name, { label: labelOf(past, run), job: run.job, inputs, outputs }]];
  });
  return { ...job, earlier: Object.fromEntries(earlier) };
}

const reveal = (shader: Snapshot, entry: string): Promise<unknown> =>
  showPlace(shader.uri, kernelsOf([shader]).find(({ name }) => name === entry)?.place);
