import type { Problem } from '../layout/errors.ts';
import type { InputOf, JobName, OutputOf } from './jobs.ts';
import type { AdapterReport } from './results.ts';

export interface Progress {
  readonly message: string;
  /** From 0 to 1, over the whole job. */
  readonly fraction: number;
}

export interface Failure {
  readonly status: 'failed';
  readonly message: string;
  /** Empty where the cause has no place in the source. */
  readonly problems: readonly Problem[];
  /** This engine can run nothing more. */
  readonly deviceLost?: boolean;
}

/** A job never rejects: an Error would lose its class and its spans between threads. */
export type Outcome<T> = { readonly status: 'done'; readonly value: T } | { readonly status: 'cancelled' } | Failure;

/** What a door asks of the engine. The door numbers its jobs, and the engine runs them one at a time, in order. */
export interface EngineApi {
  /** Opens the device and proves it with a read-back. Null where this home has no adapter. */
  open(): Promise<Outcome<AdapterReport | null>>;
  run<Name extends JobName>(id: number, name: Name, input: InputOf<Name>): Promise<Outcome<OutputOf<Name>>>;
  /** Answers at once, and takes effect between two submissions: nothing stops a running dispatch. */
  cancel(id: number): void;
}

/** What the engine tells a door. */
export interface DoorApi {
  progress(id: number, progress: Progress): void;
  news(id: number, news: unknown): void;
}
