import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Origins } from '../../host/script/origins.ts';
import type { Span } from '../../layout/errors.ts';
import type { EngineClient, JobOptions } from '../../protocol/client.ts';
import type { Failure, Outcome } from '../../protocol/engine.ts';
import type { AdapterReport, BenchResult } from '../../protocol/results.ts';
import { describeRecording } from '../../protocol/script-summary.ts';
import type { Position, ScriptError, ScriptNews } from '../../protocol/script.ts';
import type { Recording, SourceLine } from '../../protocol/snapshots.ts';
import { verdict } from '../../protocol/summary.ts';
import { traceVerdict } from '../../protocol/trace-summary.ts';
import type { TraceResult } from '../../protocol/trace.ts';
import { FileError } from '../../source/errors.ts';
import { type FileProblem, type Files, type Place, positionOf, type SourceFile } from '../../source/files.ts';
import type { Services } from '../feature.ts';
import { fileNameOf, pathOf, rangeOf, showDocument } from '../places.ts';
import { settings } from '../settings.ts';
import { describeProblems } from '../text.ts';
import { readScript } from './documents.ts';

export interface ScriptReport extends Recording {
  readonly adapter: AdapterReport;
  readonly output: readonly string[];
  readonly results: readonly BenchResult[];
}

/** Something to mark in one of a script's files. */
export interface Mark {
  readonly uri: vscode.Uri;
  readonly problem: FileProblem;
  readonly severity: vscode.DiagnosticSeverity;
}

/** They are the same in both homes. */
let exports: string[] | undefined;

/** One run of a script, which passes on what it hears to the output channel and the inspector. */
export class ScriptRun {
  readonly uri: vscode.Uri;
  readonly name: string;
  readonly script: SourceFile;
  readonly marks: Mark[] = [];
  /** The ids of its results in the Throughput view. */
  readonly measured: string[] = [];
  /** And of its traces. */
  readonly traced: string[] = [];
  recording: Recording = { snapshots: [], allocations: [] };
  readonly #document: SourceFile;
  readonly #files: Files;
  readonly #output: string[] = [];
  readonly #results: BenchResult[] = [];

  constructor(
    document: vscode.TextDocument,
    private readonly services: Services,
    private readonly channel: vscode.OutputChannel,
    private readonly again: () => unknown,
  ) {
    this.uri = document.uri;
    this.name = fileNameOf(this.uri);
    ({ script: this.script, files: this.#files } = readScript(document));
    this.#document = { ...this.script, path: pathOf(this.uri) };
  }

  async on(engine: EngineClient, options: JobOptions): Promise<Outcome<ScriptReport>> {
    const adapter = this.services.runtimes.adapter!;
    if (!exports) {
      const listed = await engine.run('scriptExports', null, options);
      if (listed.status !== 'done') return listed;
      exports = listed.value;
    }
    const { bundleScript } = await import('../../host/script/bundle.ts');
    const bundle = await bundleScript(this.script, { files: this.#files, exports }).catch((error: Error) => {
      if (error instanceof FileError) return error;
      throw error;
    });
    if (bundle instanceof FileError) return this.#fail(bundle.problems);

    const { job, origins } = bundle;
    options.onProgress?.({ message: 'Running', fraction: 0 });
    const onNews = (news: ScriptNews): void => this.#hear(news, origins, adapter);
    const outcome = await engine.run('script', { ...job, model: settings.accessModel }, { ...options, onNews });
    if (outcome.status !== 'done') return outcome;
    if (outcome.value) return this.#threw(outcome.value, origins);
    return { status: 'done', value: { adapter, output: this.#output, results: this.#results, ...this.recording } };
  }

  #hear(news: ScriptNews, origins: Origins, adapter: AdapterReport): void {
    switch (news.kind) {
      case 'output':
        if (this.#output.length === 0) this.channel.show(true);
        for (const { text } of news.lines) this.#output.push(text);
        return this.channel.appendLine(news.lines.map(({ text }) => text).join('\n'));
      case 'bench':
        return this.#measured(news.result, adapter, origins.placeOf(news.at));
      case 'trace':
        return this.#traced(news.result, adapter, origins.locator(news.source, news.at));
      case 'recording':
        return this.#recorded(news.recording, origins);
    }
  }

  #measured(result: BenchResult, adapter: AdapterReport, place: Place): void {
    const { results, panel } = this.services;
    const twins = this.#results.filter(({ name }) => name === result.name).length;
    const id = `${this.uri.toString()}#${result.name}/${twins}`;
    const reveal = (): unknown => showDocument(this.#uriOf(place.file.path), rangeOf(place));
    this.#results.push(result);
    this.measured.push(id);
    const file = `${basename(place.file.path)}:${positionOf(place).line}`;
    results.addRun({ id, file, adapter, result }, { reveal, rerun: this.again });
    panel.show({ kind: 'run', id });
    this.channel.appendLine(verdict(result, adapter));
  }

  #traced(result: TraceResult, adapter: AdapterReport, locate: (span: Span) => Place): void {
    const { uri, name: file, again: rerun } = this;
    const id = `${uri.toString()}#${this.traced.length}`;
    this.traced.push(id);
    const inEditor = (span: Span): Place => {
      const place = locate(span);
      // An unsaved script is bundled under the path that it would have, which is not yet the name of its document.
      return place.file.path === this.script.path ? { ...place, file: this.#document } : place;
    };
    this.services.traces.add({ id, uri, file, adapter, result, locate: inEditor, rerun });
    this.services.traces.show(id);
    this.channel.appendLine(traceVerdict(result));
  }

  #recorded(recording: Recording, origins: Origins): void {
    const text = describeRecording(recording, ({ file, line }) => `${basename(file)}:${line}`);
    if (text) this.channel.appendLine(`\n${text}`);
    const leaks = new Map(
      recording.allocations.flatMap(({ leaked, madeAt, name }) =>
        leaked && madeAt ? [[JSON.stringify(madeAt), { name, at: madeAt as Position }] as const] : [],
      ),
    );
    for (const { name, at } of leaks.values()) {
      const message = `"${name}" was never freed. Declare it with \`using\`, or free it before the script ends.`;
      this.#mark({ ...origins.placeOf(at), message }, vscode.DiagnosticSeverity.Warning);
    }

    const inEditor = (at?: SourceLine): SourceLine | undefined =>
      at && { file: this.#uriOf(at.file).toString(), line: at.line };
    this.recording = {
      allocations: recording.allocations.map((each) => ({ ...each, madeAt: inEditor(each.madeAt) })),
      snapshots: recording.snapshots.map((each) => ({ ...each, takenAt: inEditor(each.takenAt) })),
    };
  }

  #threw(error: ScriptError, origins: Origins): Failure {
    const failure = this.#fail(origins.explain(error));
    for (const { file, line, column } of origins.callersOf(error)) {
      this.channel.appendLine(`  called from ${file}:${line}:${column}`);
    }
    return failure;
  }

  #fail(problems: readonly FileProblem[]): Failure {
    for (const problem of problems) {
      const { line, column } = positionOf(problem);
      this.#mark(problem, vscode.DiagnosticSeverity.Error);
      // The output channel makes a link of a whole path.
      this.channel.appendLine(`\n${problem.file.path}:${line}:${column}: ${problem.message}`);
    }
    return { status: 'failed', message: describeProblems(problems, this.script), problems };
  }

  #mark(problem: FileProblem, severity: vscode.DiagnosticSeverity): void {
    this.marks.push({ uri: this.#uriOf(problem.file.path), problem, severity });
  }

  #uriOf(path: string): vscode.Uri {
    return path === this.script.path ? this.uri : vscode.Uri.file(path);
  }
}
