// A shader's benchmarks: running them, and holding each against the history of its kernel.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { History, Past, PastRun } from '../../host/history.ts';
import { type BenchJob, type Earlier, replayOf, type RunJob } from '../../protocol/bench.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { BenchReport, Setting } from '../../protocol/results.ts';
import type { Services } from '../feature.ts';
import { findShader, runnable } from '../runnable.ts';
import { settings } from '../settings.ts';
import {
  kernelId,
  kernelsOf,
  mayHoldShader,
  rangeOf,
  reopen,
  showShader,
  type Snapshot,
  snapshots,
  uriOf,
} from '../shaders.ts';
import { inert } from '../text.ts';
import { compareCounters } from './counters.ts';
import { earlierRunOf, labelOf, presentRun } from './past.ts';

export class Benchmarks implements vscode.Disposable {
  readonly #subscriptions: vscode.Disposable;
  /** By document: what saving it runs again. */
  readonly #latest = new Map<string, () => unknown>();
  readonly #unreadable = new Set<string>();

  constructor(private readonly services: Services) {
    const restore = (document: vscode.TextDocument): void => void this.#restore(document);
    vscode.workspace.textDocuments.forEach(restore);
    this.#subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(restore),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => settings.rerunOnSave && this.#latest.get(uri.toString())?.()),
      // The next new tab takes the same name.
      vscode.workspace.onDidCloseTextDocument(
        async ({ uri }) => uri.scheme === 'untitled' && (await this.#history(uri)).clear(),
      ),
    );
  }

  /** @param edits by the name of a kernel: values in place of its guesses, where those are to change */
  async run(shader: Snapshot, entry?: string, edits: RunJob['settings'] = {}): Promise<Outcome<BenchReport>> {
    const { jobs, results, panel } = this.services;
    const gathered = await runnable(shader);
    if ('status' in gathered) return gathered;
    const history = await this.#history(shader.uri);
    const { isInGroup } = await import('../../plan/inspect.ts');
    const mine = results.runs.filter(({ id }) => id.startsWith(kernelId(shader)));
    const job: RunJob = {
      ...gathered,
      // Variants and passes are there to be seen side by side.
      entry: entry && isInGroup(gathered, entry) ? undefined : entry,
      settings: { ...Object.fromEntries(mine.map(({ result, edits = [] }) => [result.name, edits])), ...edits },
    };
    const rerun = async (): Promise<unknown> => this.run(await this.#now(shader, entry), entry);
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
    const history = await this.#history(shader.uri);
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
    const pipeline = `${kernelId(shader)} passes`;
    if (report.results.some(({ pass }) => pass !== undefined)) {
      for (const run of results.runs) if (run.pipeline === pipeline) results.forget(run.id);
    }
    results.setFailure(kernelId(shader), shader, undefined);
    for (const result of report.results) {
      const id = kernelId(shader, result.name);
      const run: PastRun = { id, time, shader: shader.shader.name, adapter, result, job: replayOf(job, result) };
      const { runs = [], baseline } = pasts.get(id) ?? {};
      results.setFailure(kernelId(shader, result.entry), shader, undefined);
      this.#present(shader, { runs: [...runs, run], baseline }, job.files);
      await history.add(run).catch((error: Error) => this.#warn(`The result could not be kept: ${error.message}`));
      void compareCounters(this.services, id);
    }
    for (const { entry, ...failure } of failures) {
      results.setFailure(kernelId(shader, entry), shader, { status: 'failed', ...failure });
    }
  }

  /** Lists the last of a kernel's runs. */
  #present(shader: Snapshot, past: Past, files?: RunJob['files']): void {
    const last = past.runs.at(-1);
    if (!last) return;
    const { entry, pass } = last.result;
    const home = (): Promise<Snapshot> => this.#now({ ...shader, source: last.job.source }, entry);
    const before = earlierRunOf(past, last)?.job;
    this.services.results.addRun(
      {
        ...presentRun(past, last),
        file: shader.name,
        pipeline: pass === undefined ? undefined : `${kernelId(shader)} passes`,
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

  async #now(shader: Snapshot, entry?: string): Promise<Snapshot> {
    return findShader(await reopen(shader), entry, shader.shader.name);
  }

  async #restore(document: vscode.TextDocument): Promise<void> {
    if (!mayHoldShader(document)) return;
    const pasts = await (await this.#history(document.uri)).load();
    for (const [id, past] of pasts) {
      const shader = (await snapshots(document)).find(({ shader }) => shader.name === past.runs.at(-1)?.shader);
      const isThere = shader?.shader.entries.some(({ name }) => name === past.runs.at(-1)!.result.entry);
      if (isThere && !this.services.results.hasHad(id)) this.#present(shader!, past);
    }
  }

  async #history(uri: vscode.Uri): Promise<History> {
    const { History } = await import('../../host/history.ts');
    const root = join(this.services.context.globalStorageUri.fsPath, 'history');
    const document = uri.scheme === 'untitled' ? `${uri.toString()} ${vscode.env.sessionId}` : uri.toString();
    return new History(root, document, (message) => this.#warn(`${message} It is left as it is.`));
  }

  #warn(message: string): void {
    if (!this.#unreadable.has(message)) void vscode.window.showWarningMessage(inert(message));
    this.#unreadable.add(message);
  }
}

function withEarlier(job: RunJob, shader: Snapshot, pasts: ReadonlyMap<string, Past>): BenchJob {
  const earlier = [...pasts].flatMap(([id, past]): [string, Earlier][] => {
    const run = id.startsWith(kernelId(shader)) && earlierRunOf(past);
    if (!run) return [];
    const { name, inputs, outputs } = run.result;
    return [[name, { label: labelOf(past, run), job: run.job, inputs, outputs }]];
  });
  return { ...job, earlier: Object.fromEntries(earlier) };
}

async function reveal(shader: Snapshot, entry: string): Promise<void> {
  const kernel = kernelsOf([shader]).find(({ name }) => name === entry);
  const document = await vscode.workspace.openTextDocument(kernel ? uriOf(shader, kernel.place) : shader.uri);
  await showShader(document, kernel && rangeOf(kernel.place));
}
