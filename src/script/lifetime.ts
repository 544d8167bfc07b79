import { streamOf } from '../device/stream.ts';
import { GpuMemoryError } from '../layout/errors.ts';

type Timer = ReturnType<typeof setTimeout>;

/**
 * The life of one run. As under Node, it lasts while anything that the script began is under way, awaited or not,
 * and the first error that nothing handles ends it.
 */
export class Lifetime {
  /** Rejects with the first error. */
  readonly #failed: Promise<never>;
  readonly fail: (error: unknown) => void;
  readonly #pending = new Set<Promise<unknown>>();
  readonly #timers = new Map<number, { readonly timer: Timer; readonly settle: () => void }>();
  /** Where the script made each call that later rejected with an error that has no frame of the script's. */
  readonly #calls = new WeakMap<object, Error>();
  #nextTimer = 1;
  #stirred = false;
  #over = false;

  constructor(private readonly device: GPUDevice) {
    let fail!: (error: unknown) => void;
    this.#failed = new Promise((_, reject) => (fail = reject));
    this.#failed.catch(() => {});
    this.fail = fail;
  }

  get isOver(): boolean {
    return this.#over;
  }

  /** Notes that the script is still at work. */
  stir(): void {
    this.#stirred = true;
  }

  /** Each of a script's dealings with the world starts here, so that what is left of one that has ended soon throws. */
  step(): void {
    this.stir();
    if (this.#over) throw new GpuMemoryError('the script has ended');
  }

  /** Makes a call for the script. If its result is a promise, the run lasts until that settles. */
  call<T>(work: () => T): T {
    this.step();
    const result = work();
    if (!(result instanceof Promise)) return result;
    const call = new Error();
    this.#waitFor(result);
    return result.catch((error: unknown) => {
      if (error instanceof Object && !this.#calls.has(error)) this.#calls.set(error, call);
      throw error;
    }) as T;
  }

  /** An error whose stack is that of the call that rejected with `error`. */
  callOf(error: unknown): Error | undefined {
    return this.#calls.get(error as object);
  }

  /** `setTimeout`, `setInterval` and their opposites, as a browser has them. */
  get timers(): Record<string, unknown> {
    const clear = (id: number): void => {
      clearInterval(this.#timers.get(id)?.timer);
      this.#timers.get(id)?.settle();
      this.#timers.delete(id);
    };
    const set =
      (repeats: boolean) =>
      (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]): number => {
        this.step();
        const id = this.#nextTimer++;
        const timer = setInterval(() => {
          if (!repeats) clear(id);
          callback(...args);
        }, ms);
        this.#waitFor(new Promise<void>((settle) => this.#timers.set(id, { timer, settle })));
        return id;
      };
    return { setTimeout: set(false), setInterval: set(true), clearTimeout: clear, clearInterval: clear };
  }

  /** Resolves when `main` has, and nothing more is under way. */
  async until(main: Promise<unknown>): Promise<void> {
    const rest = async (): Promise<void> => {
      await main;
      do await Promise.all(this.#pending);
      while (!this.#over && (await this.#stirs()));
    };
    await Promise.race([this.#failed, rest()]);
  }

  /** From now on, each step throws. */
  end(): void {
    this.#over = true;
    for (const { timer, settle } of this.#timers.values()) {
      clearInterval(timer);
      settle();
    }
    this.#timers.clear();
  }

  /** Waits for what is left of a script that was cut short. False if it catches every error, and goes on. */
  async diesDown(): Promise<boolean> {
    await Promise.all(this.#pending);
    for (let round = 0; round < 100; round++) if (!(await this.#stirs().catch(() => false))) return true;
    return false;
  }

  /** Whether the script does anything more once the device has caught up. */
  async #stirs(): Promise<boolean> {
    const stream = streamOf(this.device);
    this.#stirred = false;
    await stream.synchronize();
    // A rejection is found to be unhandled only after its turn.
    await new Promise((resolve) => setTimeout(resolve));
    stream.flush();
    return this.#stirred || this.#pending.size > 0;
  }

  #waitFor(promise: Promise<unknown>): void {
    const forget = (): unknown => this.#pending.delete(settled);
    const settled: Promise<unknown> = promise.then(forget, forget);
    this.#pending.add(settled);
  }
}
