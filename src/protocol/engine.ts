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
}

/** A job never rejects: an Error would lose its class and its spans between threads. */
export type Outcome<T> = { readonly status: 'done'; readonly value: T } | { readonly status: 'cancelled' } | Failure;

/** With `deviceLost`, the engine can run nothing more, however the job went. */
export type Reply<T> = Outcome<T> & { readonly deviceLost?: boolean };

/** What a door asks of the engine. The door numbers its jobs, and the engine runs them one at a time, in order. */
export interface EngineApi {
  /** Opens the device and proves it with a read-back. Null where this home has no adapter. */
  open(): Promise<Reply<AdapterReport | null>>;
  run<Name extends JobName>(id: number, name: Name, input: InputOf<Name>): Promise<Reply<OutputOf<Name>>>;
  /** Answers at once, and takes effect between two submissions: nothing stops a running dispatch. */
  cancel(id: number): void;
}

/** What the engine tells a door. */
export interface DoorApi {
  progress(id: number, progress: Progress): void;
  /** The device was lost between jobs. */
  lost(message: string): void;
  news(id: number, news: unknown): void;
}
