import { signal } from '@preact/signals';
import type { MemoryRequests, WindowJobs } from '../../../src/protocol/memory.ts';

export type Ask = MemoryRequests['askMemory'];
type JobOf<Name extends keyof WindowJobs> = Parameters<WindowJobs[Name]>[0];

type OutputOf<Name extends keyof WindowJobs> = NonNullable<ReturnType<WindowJobs[Name]>>;

/** A Map that forgets what was used longest ago. */
export class Recent<V> {
  readonly #entries = new Map<string, V>();

  constructor(private readonly capacity: number) {}

  get(key: string): V | undefined {
    const value = this.#entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: string, value: V): void {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.capacity) this.#entries.delete(this.#entries.keys().next().value!);
  }

  values(): Iterable<V> {
    return this.#entries.values();
  }
}

/** One request at a time, and then only the latest: dragging through a hundred states asks about a few. */
export class Lane {
  #busy = false;
  #next?: () => Promise<void>;

  run(request: () => Promise<void>): void {
    this.#next = request;
    if (!this.#busy) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    try {
      while (this.#next) {
        const request = this.#next;
        this.#next = undefined;
        await request();
      }
    } finally {
      this.#busy = false;
    }
  }
}

/** Lets the picture's own requests reach the engine first, since it answers in order. */
const AFTER_THE_PICTURE_MS = 40;

/** A question that a view can ask as it renders: undefined at first, and it renders again with the answer. */
export class Query<Name extends keyof WindowJobs> {
  readonly #answers = new Recent<{ readonly value?: OutputOf<Name> }>(256);
  readonly #arrivals = signal(0);
  readonly #lane = new Lane();
  #timer?: ReturnType<typeof setTimeout>;
  #wanted?: string;

  constructor(
    private readonly ask: Ask,
    private readonly name: Name,
  ) {}

  /** @param revision changes whenever the job's bytes do */
  get(job: JobOf<Name>, revision: string): OutputOf<Name> | undefined {
    void this.#arrivals.value;
    const key = JSON.stringify([job, revision]);
    const known = this.#answers.get(key);
    if (known) this.#wanted = undefined;
    if (known || key === this.#wanted) return known?.value;
    this.#wanted = key;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lane.run(() => this.#fetch(key, job)), AFTER_THE_PICTURE_MS);
    return undefined;
  }

  async #fetch(key: string, job: JobOf<Name>): Promise<void> {
    // A long job comes in turns, and is left unfinished once the view has moved on.
    while (!this.#answers.get(key) && this.#wanted === key) {
      const answer = await this.ask(this.name, job);
      // The picture tells of a failure, since its own requests meet the same one.
      if ('error' in answer) this.#answers.set(key, {});
      else if (answer.value) this.#answers.set(key, { value: answer.value });
    }
    if (this.#wanted === key) this.#wanted = undefined;
    this.#arrivals.value++;
  }
}
