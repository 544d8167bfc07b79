import { GpuMemoryError } from '../layout/errors.ts';
import type { ElementType, Value } from '../layout/types.ts';
import { readValue } from '../layout/values.ts';
import { Accesses, type Patch } from './accesses.ts';
import { Caches } from './caches.ts';
import { Commands, type Work } from './commands.ts';
import { perDevice } from './per-device.ts';
import { forgetPrograms } from './pipelines.ts';
import { Recording } from './recording.ts';
import { checked, DeviceError } from './scope.ts';

/** Work that will be submitted together, and so is accepted or refused together. */
class Batch {
  readonly work: Work[] = [];
  settle!: (outcome: Promise<void>) => void;
  readonly done = new Promise<void>((resolve) => (this.settle = resolve));
}

/** A long run of calls starts the device after this many, and not only when it ends. */
const MAX_BATCH = 256;
/** Scratch memory, which a sort needs as much of as it has keys, goes back to the device after this long with no work. */
const IDLE_MS = 2000;

/**
 * All of the library's work on one device, in program order, like a CUDA stream. A submission with its error
 * scopes costs far more than a dispatch, so calls made together share one.
 *
 * A call's promise resolves once the device has accepted the work and any bytes that it reads are back.
 */
export class Stream {
  readonly #caches: Caches;
  #recording: Recording | undefined;
  #idle: ReturnType<typeof setTimeout> | undefined;
  #batch: Batch | undefined;
  /** The host accesses since the last device work. */
  readonly #accesses = new Map<GPUBuffer, Accesses>();
  #flushQueued = false;
  /** Batches settle in order, so that two downloads to one place land in order. Never rejects. */
  #settled: Promise<unknown> = Promise.resolve();
  /** A failed allocation that no caller has been told of yet. */
  #unreported: Error | undefined;
  #lost: DeviceError | undefined;

  constructor(private readonly device: GPUDevice) {
    this.#caches = new Caches(device);
    // A lost device accepts everything and does nothing.
    void device.lost.then(({ message }) => (this.#lost = new DeviceError(`the device was lost: ${message}`)));
  }

  /** Runs `work` after all earlier work, as soon as the calling code yields. */
  enqueue(work: Work): Promise<void> {
    this.#accesses.clear();
    const batch = (this.#batch ??= new Batch());
    if (batch.work.push(work) >= MAX_BATCH) this.flush();
    else if (!this.#flushQueued) {
      this.#flushQueued = true;
      queueMicrotask(() => {
        this.#flushQueued = false;
        this.flush();
      });
    }
    return batch.done;
  }

  /** Submits earlier work, and then `work` on its own, before it returns. */
  submit(work: Work): Promise<void> {
    this.flush();
    return this.#submit([work]);
  }

  /** Thousands may be made at once, so each costs one promise and no buffer of its own. */
  read<T extends ElementType>(buffer: GPUBuffer, offset: number, type: T): Promise<Value<T>> {
    const accesses = this.#accessesOf(buffer);
    const at = accesses.read(offset, type.size);
    return this.#batch!.done.then(() => readValue(type, accesses.gathered, at));
  }

  write(buffer: GPUBuffer, offset: number, patch: Patch): Promise<void> {
    this.#accessesOf(buffer).write(offset, patch);
    return this.#batch!.done;
  }

  /** Hands all waiting work to the device's queue. */
  flush(): void {
    const batch = this.#batch;
    this.#batch = undefined;
    this.#accesses.clear();
    batch?.settle(this.#submit(batch.work));
  }

  /** Waits until the device has finished all work so far. */
  async synchronize(): Promise<void> {
    this.flush();
    await Promise.all([this.#settled, this.device.queue.onSubmittedWorkDone()]);
    const error = this.#lost ?? this.#takeUnreported();
    if (error) throw error;
  }

  /** Runs `calls` as usual, and keeps their dispatches. Nothing else may use the device meanwhile. */
  async record(calls: () => unknown): Promise<Recording> {
    this.flush();
    const recording = (this.#recording = new Recording(this.device));
    try {
      await calls();
      await this.synchronize();
      return recording;
    } catch (error) {
      recording[Symbol.dispose]();
      throw error;
    } finally {
      this.#recording = undefined;
    }
  }

  /**
   * Watches a step, already submitted, that has no caller to reject.
   * Its failure is given as the cause of the next one, or by `synchronize`.
   */
  watch(step: Promise<unknown>): void {
    const watched = step.catch((error: Error) => (this.#unreported ??= error));
    this.#settled = this.#settled.then(() => watched);
  }

  #accessesOf(buffer: GPUBuffer): Accesses {
    const found = this.#accesses.get(buffer);
    if (found) return found;
    if (!this.#batch) afterThisTurn(() => this.flush());
    const accesses = new Accesses(buffer);
    this.#accesses.set(buffer, accesses);
    (this.#batch ??= new Batch()).work.push((commands) => accesses.encode(commands));
    return accesses;
  }

  #submit(work: readonly Work[]): Promise<void> {
    let deliver = (accepted: Promise<unknown>): Promise<unknown> => accepted;
    const accepted = checked(this.device, () => {
      const commands = new Commands(this.device, this.#recording?.caches ?? this.#caches, this.#recording);
      for (const step of work) commands.add(step);
      deliver = commands.submit();
    });
    const earlier = this.#settled;
    const outcome = deliver(Promise.all([accepted, earlier])).then(
      () => {
        if (this.#lost) throw this.#lost;
      },
      async (error: Error) => {
        // They may hold a buffer that the device had no memory for.
        this.#caches.clear();
        forgetPrograms(this.device);
        await earlier;
        const named = error instanceof GpuMemoryError ? error : new DeviceError(error.message, { cause: error });
        throw this.#lost ?? this.#takeUnreported() ?? named;
      },
    );
    // The caller gets a promise of its own, so that a rejection that it ignores is still reported as unhandled.
    this.#settled = outcome.catch(() => undefined).then(() => this.#awaitIdle());
    return outcome.then();
  }

  #awaitIdle(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.#caches.clear(), IDLE_MS);
    // Under Node, a timer would keep the process alive.
    (this.#idle as { unref?(): void }).unref?.();
  }

  #takeUnreported(): Error | undefined {
    const error = this.#unreported;
    this.#unreported = undefined;
    return error;
  }
}

export const streamOf = perDevice((device) => new Stream(device));

/** A message is the one way to the next turn that Node and browsers share and that neither delays, as they do timers. */
function afterThisTurn(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(undefined);
}
