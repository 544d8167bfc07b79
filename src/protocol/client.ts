import { type BirpcReturn, createBirpc } from 'birpc';
import type { DoorApi, EngineApi, Outcome, Progress, Reply } from './engine.ts';
import type { InputOf, JobName, OutputOf } from './jobs.ts';
import type { AdapterReport } from './results.ts';

/** A two-way pipe for structured-cloneable messages. */
export interface Channel {
  readonly post: (message: unknown) => void;
  readonly on: (listener: (message: unknown) => void) => void;
}

export interface JobOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Gets what the job tells before its outcome. The job's own protocol says what that is. */
  readonly onNews?: (news: never) => void;
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  /** Nobody waits for it, so a cancelled one may take its time. */
  readonly background?: boolean;
}

/** How long a cancelled job has to reach the gap between two submissions before its home counts as stuck. */
const CANCEL_GRACE_MS = 3000;
/** A home that takes longer even to hear of a cancellation is in a loop of JavaScript, and its GPU is not to blame. */
const ANSWER_MS = 1000;

/**
 * A door's end of the protocol, in either home. Every job settles: where the home is stuck or has gone,
 * the client closes, and the door starts another for its next job.
 */
export class EngineClient {
  readonly #rpc: BirpcReturn<EngineApi, DoorApi>;
  readonly #listeners = new Map<number, JobOptions>();
  #nextId = 0;
  /** Why it closed. */
  #closed?: string;

  /** @param endHome ends the worker or the process; `stuck` says that a dispatch may still be running there. */
  constructor(
    channel: Channel,
    private readonly endHome: (stuck: boolean) => void,
  ) {
    const door: DoorApi = {
      progress: (id, progress) => this.#listeners.get(id)?.onProgress?.(progress),
      news: (id, news) => this.#listeners.get(id)?.onNews?.(news as never),
      lost: (message) => this.close(message),
    };
    this.#rpc = createBirpc<EngineApi, DoorApi>(door, { ...channel, timeout: -1 });
  }

  get closed(): boolean {
    return this.#closed !== undefined;
  }

  open(options: JobOptions = {}): Promise<Outcome<AdapterReport | null>> {
    return this.#run(() => this.#rpc.open(), options);
  }

  run<Name extends JobName>(
    name: Name,
    input: InputOf<Name>,
    options: JobOptions = {},
  ): Promise<Outcome<OutputOf<Name>>> {
    return this.#run((id) => this.#rpc.run(id, name, input) as Promise<Outcome<OutputOf<Name>>>, options);
  }

  /** Ends the home. Jobs under way fail with `reason`. */
  close(reason = 'The GPU runtime was closed.', stuck = false): void {
    if (this.closed) return;
    this.#closed = reason;
    this.#rpc.$close(new Error(reason));
    this.endHome(stuck);
  }

  async #run<T>(call: (id: number) => Promise<Reply<T>>, options: JobOptions): Promise<Outcome<T>> {
    const { signal, timeoutMs, background } = options;
    if (signal?.aborted) return { status: 'cancelled' };
    const id = this.#nextId++;
    const timers: ReturnType<typeof setTimeout>[] = [];
    const giveUp = (ms: number, reason: string): void => {
      timers.push(setTimeout(() => this.close(reason, true), ms));
    };
    const cancel = (): void => {
      if (background) return void this.#rpc.cancel(id).catch(() => {});
      const unheard = setTimeout(() => this.close('The GPU runtime was in an endless loop, and was ended.'), ANSWER_MS);
      timers.push(unheard);
      this.#rpc.cancel(id).then(
        () => clearTimeout(unheard),
        () => {},
      );
      giveUp(CANCEL_GRACE_MS, 'The GPU runtime was stuck in a cancelled job, and was ended.');
    };
    if (timeoutMs !== undefined) giveUp(timeoutMs, `Timed out after ${timeoutMs / 1000} s.`);
    signal?.addEventListener('abort', cancel);
    this.#listeners.set(id, options);
    try {
      const outcome = await call(id);
      if (outcome.deviceLost) this.close();
      return outcome.status === 'failed' && signal?.aborted ? { status: 'cancelled' } : outcome;
    } catch (error) {
      if (signal?.aborted) return { status: 'cancelled' };
      return { status: 'failed', message: this.#closed ?? (error as Error).message, problems: [] };
    } finally {
      timers.forEach(clearTimeout);
      signal?.removeEventListener('abort', cancel);
      this.#listeners.delete(id);
    }
  }
}
