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
  readonly activity?: Activity;
}

/** What the user asked to see. */
export type Subject =
  | { readonly kind: 'calculator' }
  | { readonly kind: 'buffers'; readonly title: string; readonly buffers: readonly BufferReport[] }
  | { readonly kind: 'run'; readonly id: string }
  | { readonly kind: 'bandwidth' };

/** What the extension asks of the inspector. */
export interface PanelApi {
  update(state: PanelState): void;
  show(subject: Subject): void;
}

/** What the inspector asks of the extension. */
export interface HostApi {
  cancel(): void;
  /** Opens a run's entry point in the editor. */
  reveal(id: string): void;
  rerun(id: string): void;
  /** Takes a run off the chart. */
  forget(id: string): void;
  measureBandwidth(): void;
  openExample(): void;
}
