import { createBirpc } from 'birpc';
import { GpuMemoryError, problemsOf } from '../layout/errors.ts';
import type { Channel } from '../protocol/client.ts';
import type { DoorApi, EngineApi, Failure, Reply } from '../protocol/engine.ts';
import type { Runtime } from '../protocol/results.ts';
import type { Realm } from '../script/realm.ts';
import { type Checkpoint, Engine } from './engine.ts';
import type { JobContext } from './job.ts';
import { handlers } from './jobs.ts';

/** Progress is told no more often than the eye can follow. */
const PROGRESS_INTERVAL_MS = 100;

class Cancelled extends Error {}

export interface Home {
  readonly runtime: Runtime;
  readonly gpu: GPU | undefined;
  readonly realm: Realm;
}

type Handler = (input: unknown, ...tools: Parameters<Job<never>>) => Promise<never>;
type Job<T> = (engine: Engine, checkpoint: Checkpoint, context: JobContext) => Promise<T>;

/** The engine's end of the protocol. It touches no GPU until a door asks. */
export function serveEngine(channel: Channel, { runtime, gpu, realm }: Home): EngineApi {
  let opening: Promise<Engine | null> | undefined;
  let lost: string | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  const controllers = new Map<number, AbortController>();

  async function open(): Promise<Engine | null> {
    const engine = gpu ? await Engine.open(gpu, runtime) : null;
    void engine?.device.lost.then(({ message }) => {
      lost = `The GPU device was lost: ${message}`;
      if (controllers.size === 0) void door.lost(lost);
    });
    return engine;
  }

  async function settle<T>(work: (engine: Engine | null) => Promise<T> | T): Promise<Reply<T>> {
    try {
      const value = await work(await (opening ??= open()));
      return { status: 'done', value, ...(lost && { deviceLost: true }) };
    } catch (error) {
      if (error instanceof Cancelled && !lost) return { status: 'cancelled' };
      // A lost device fails a call in some incidental way, just before it tells the cause.
      await new Promise((resolve) => setTimeout(resolve));
      if (!lost) return failure(error);
      return { status: 'failed', message: lost, problems: [], deviceLost: true };
    }
  }

  function enqueue<T>(id: number, job: Job<T>): Promise<Reply<T>> {
    const controller = new AbortController();
    const { signal } = controller;
    let told = performance.now();
    const checkpoint = (message: string, fraction: number): void => {
      signal.throwIfAborted();
      if (performance.now() - told < PROGRESS_INTERVAL_MS) return;
      told = performance.now();
      void door.progress(id, { message, fraction });
    };
    controllers.set(id, controller);
    const outcome = queue.then(() =>
      settle((engine) => {
        if (!engine) throw new GpuMemoryError('This runtime has no WebGPU adapter.');
        checkpoint('Starting', 0);
        return job(engine, checkpoint, { signal, realm, tell: (news) => void door.news(id, news) });
      }),
    );
    queue = outcome.then(() => controllers.delete(id));
    return outcome;
  }

  const api: EngineApi = {
    open: () => settle((engine) => engine?.adapter ?? null),
    run: (id, name, input) => enqueue(id, (...tools) => (handlers[name] as Handler)(input, ...tools)),
    cancel: (id) => controllers.get(id)?.abort(new Cancelled()),
  };
  const door = createBirpc<DoorApi, EngineApi>(api, { ...channel, eventNames: ['progress', 'news', 'lost'] });
  return api;
}

function failure(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  return { status: 'failed', message, problems: problemsOf(error) };
}
