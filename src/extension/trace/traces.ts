import * as vscode from 'vscode';
import type { Span } from '../../layout/errors.ts';
import type { AdapterReport } from '../../protocol/results.ts';
import { type Quote, quoteKey, type TraceRun } from '../../protocol/trace-panel.ts';
import type { TraceResult } from '../../protocol/trace.ts';
import { nameOf, type Place, positionOf, type SourceFile } from '../../source/files.ts';
import type { Panel } from '../panel.ts';
import { documentAt, pathOf } from '../places.ts';

const MAX_QUOTE = 120;

/** The latest trace of one kernel, from a shader or from a script. */
export interface Trace {
  /** For a shader's entry point, its `kernelId`. */
  readonly id: string;
  /** The document that the kernel is in, and its name for people. */
  readonly uri: vscode.Uri;
  readonly file: string;
  /** The expanded WGSL that was traced. */
  readonly source?: string;
  readonly adapter: AdapterReport;
  readonly result: TraceResult;
  /** Where a span of the result was written. */
  readonly locate: (span: Span) => Place;
  readonly rerun: () => unknown;
}

const spansOf = ({ sites, findings, untraced }: TraceResult): Span[] => [
  ...sites,
  ...findings.flatMap((finding) => [finding, finding.other ?? finding]),
  ...untraced,
];

/** Keeps the traces, and the inspector in step with them. */
export class Traces implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  /** A trace has come or gone, or an edit has made it old or true again. */
  readonly onDidChange = this.#changed.event;
  readonly #traces = new Map<string, { trace: Trace; files: Set<SourceFile>; isOld: boolean }>();
  #shown?: Trace;
  readonly #watcher = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.#compare(document)),
    vscode.workspace.onDidOpenTextDocument((document) => this.#compare(document)),
    vscode.workspace.onDidCloseTextDocument((document) => this.#compare(document)),
  );

  constructor(private readonly panel: Panel) {}

  /** Those whose files are as they were traced. An edit hides a trace's marks, and undoing it brings them back. */
  get current(): Trace[] {
    return [...this.#traces.values()].filter(({ isOld }) => !isOld).map(({ trace }) => trace);
  }

  get shown(): Trace | undefined {
    return this.#shown;
  }

  find(id: string): Trace | undefined {
    return this.#traces.get(id)?.trace;
  }

  add(trace: Trace): void {
    const files = new Set(spansOf(trace.result).map((span) => trace.locate(span).file));
    this.#traces.set(trace.id, { trace, files, isOld: hasChanged(files) });
    const traces = Array.from(this.#traces.values(), ({ trace: { id, file, result } }) => ({
      id,
      file,
      entry: result.entry,
    }));
    this.panel.update({ traces });
    if ((this.#shown ?? trace).id === trace.id) this.point(trace.id);
    this.#changed.fire();
  }

  /** Turns the inspector to a trace, and to one of its sites. */
  show(id: string, site?: number): void {
    this.point(id, site);
    this.panel.show({ kind: 'access' });
  }

  /** The same, but leaves the inspector on the tab where it is. */
  point(id: string, index?: number): void {
    const found = this.#traces.get(id);
    if (!found) return;
    const pointedSite = index === undefined ? null : { index };
    this.panel.update({
      ...(found.trace !== this.#shown && { trace: runOf(found.trace) }),
      traceIsOld: found.isOld,
      pointedSite,
    });
    this.#shown = found.trace;
  }

  clear(): void {
    this.#traces.clear();
    this.#shown = undefined;
    this.panel.update({ traces: [], trace: null });
    this.#changed.fire();
  }

  dispose(): void {
    this.#watcher.dispose();
    this.#changed.dispose();
  }

  #compare({ uri }: vscode.TextDocument): void {
    for (const held of this.#traces.values()) {
      if (![...held.files].some(({ path }) => path === pathOf(uri)) || held.isOld === hasChanged(held.files)) continue;
      held.isOld = !held.isOld;
      if (held.trace === this.#shown) this.panel.update({ traceIsOld: held.isOld });
      this.#changed.fire();
    }
  }
}

/** A closed file is taken to be as it was, but a closed tab that had no file is gone. */
const hasChanged = (files: ReadonlySet<SourceFile>): boolean =>
  [...files].some(({ path, text }) => {
    const document = documentAt(path);
    return document ? document.getText() !== text : path.startsWith('untitled:');
  });

function runOf({ id, uri, file, adapter, result, locate }: Trace): TraceRun {
  const quote = (span: Span): Quote => {
    const place = locate(span);
    const { path, text } = place.file;
    return {
      line: positionOf(place).line,
      text: text.slice(place.start, Math.min(place.end, place.start + MAX_QUOTE)).replace(/\s+/g, ' '),
      file: path === pathOf(uri) ? undefined : nameOf(path),
    };
  };
  const quotes = Object.fromEntries(spansOf(result).map((span) => [quoteKey(span), quote(span)]));
  return { id, entry: result.entry, file, adapter, result, quotes };
}
