import type { Comparable } from './comparison.ts';
import type { Progress } from './engine.ts';
import type { MemoryRequests, MemoryState, MemorySubject } from './memory.ts';
import type { AdapterReport, BandwidthReport, BenchResult, BufferReport, Setting } from './results.ts';
import type { StructRequests, StructState, StructSubject } from './structs.ts';
import type { SuiteRequests, SuiteState, SuiteSubject } from './suite.ts';
import type { TraceRequests, TraceState, TraceSubject } from './trace-panel.ts';
import type { Totals } from './trace.ts';

/** The latest result of one entry point. */
export interface KernelRun {
  /** The same for every run of one entry point in one file. */
  readonly id: string;
  /** The file's name, for people. */
  readonly file: string;
  readonly adapter: AdapterReport;
  readonly result: BenchResult;
  /** A shader's run can be changed and kept. A script's can be run again. A saved one can only be looked at. */
  readonly origin?: 'shader' | 'saved';
  /** The same for the passes of one pipeline. */
  readonly pipeline?: string;
  /** The values that the user has put in place of guesses. */
  readonly edits?: readonly Setting[];
  /** The baseline, or else the run before. */
  readonly before?: Comparable & { readonly label: string; readonly time: number; readonly isBaseline: boolean };
  /** This run is the baseline. */
  readonly isPinned?: boolean;
  /** The recent runs of the same job on the same adapter, this one last. */
  readonly history?: readonly { readonly time: number; readonly medianMs: number }[];
  /** The traced counters before and now, once they are known. */
  readonly counters?: readonly [before: Totals, now: Totals];
}

export type Activity =
  | ({ readonly status: 'running'; readonly title: string } & Progress)
  | { readonly status: 'failed'; readonly title: string; readonly message: string };

/** The extension owns this, so that results outlive the panel. */
export interface PanelState extends MemoryState, StructState, SuiteState, TraceState {
  readonly runs: readonly KernelRun[];
  readonly bandwidth?: BandwidthReport;
  readonly activity?: Activity | null;
}

/** What the user asked to see. */
export type Subject =
  | { readonly kind: 'calculator' }
  | { readonly kind: 'buffers'; readonly title: string; readonly buffers: readonly BufferReport[] }
  | { readonly kind: 'run'; readonly id: string }
  | { readonly kind: 'bandwidth' }
  | MemorySubject
  | StructSubject
  | SuiteSubject
  | TraceSubject;

/** What the extension asks of the inspector. */
export interface PanelApi {
  /** Null clears a key: undefined would not survive the trip. */
  update(changed: Partial<PanelState>): void;
  show(subject: Subject): void;
}

export interface ShellRequests {
  cancel(): void;
  dismissFailure(): void;
  openExample(): unknown;
}

export interface BenchRequests {
  /** Opens a run's entry point in the editor. */
  reveal(id: string): unknown;
  rerun(id: string): unknown;
  /** Takes a run off the chart. */
  forget(id: string): void;
  measureBandwidth(): unknown;
  /** Runs again with these in place of guesses. */
  rerunWith(id: string, edits: readonly Setting[]): unknown;
  /** Writes a run's guesses and edits into its shader's run block. */
  writeGuesses(id: string): unknown;
  /** Writes one point of a run's sweep into its shader. */
  writePoint(id: string, point: number): unknown;
  setBaseline(id: string, isPinned: boolean): unknown;
  /** Opens the Memory view on the first cell that differs, in one of a run's checks or at a point of its sweep. */
  showDifference(id: string, where: { readonly check: number } | { readonly point: number }): unknown;
  saveResults(ids: readonly string[], format: 'json' | 'csv'): unknown;
  saveChart(name: string, png: ArrayBuffer): unknown;
  openResults(): unknown;
}

/** What the inspector asks of the extension. */
export type HostApi = ShellRequests & BenchRequests & MemoryRequests & StructRequests & SuiteRequests & TraceRequests;
