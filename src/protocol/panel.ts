import type { Progress } from './engine.ts';
import type { AdapterReport, BandwidthReport, BenchResult, BufferReport } from './results.ts';

export type View = 'layout' | 'pointers' | 'throughput';

/** The latest result of one entry point. */
export interface KernelRun {
  /** The same for every run of one entry point in one file. */
  readonly id: string;
  /** The file's name, for people. */
  readonly file: string;
  readonly adapter: AdapterReport;
  readonly result: BenchResult;
}

export type Activity =
  | ({ readonly status: 'running'; readonly title: string } & Progress)
  | { readonly status: 'failed'; readonly title: string; readonly message: string };

/** The extension owns this, so that results outlive the panel. */
export interface PanelState {
  readonly runs: readonly KernelRun[];
  readonly bandwidth?: BandwidthReport;
  readonly activity?: Activity | null;
}

/** What the user asked to see. */
export type Subject =
  | { readonly kind: 'calculator' }
  | { readonly kind: 'buffers'; readonly title: string; readonly buffers: readonly BufferReport[] }
  | { readonly kind: 'run'; readonly id: string }
  | { readonly kind: 'bandwidth' };

/** What the extension asks of the inspector. */
export interface PanelApi {
  /** Null clears a key: undefined would not survive the trip. */
  update(changed: Partial<PanelState>): void;
  show(subject: Subject): void;
}

export interface ShellRequests {
  cancel(): void;
  openExample(): unknown;
}

export interface BenchRequests {
  /** Opens a run's entry point in the editor. */
  reveal(id: string): unknown;
  rerun(id: string): unknown;
  /** Takes a run off the chart. */
  forget(id: string): void;
  measureBandwidth(): unknown;
}

/** What the inspector asks of the extension. */
export type HostApi = ShellRequests & BenchRequests;
