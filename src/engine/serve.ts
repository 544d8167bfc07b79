import { createBirpc } from 'birpc';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { Channel } from '../protocol/client.ts';
import type { DoorApi, EngineApi, Failure, Outcome } from '../protocol/engine.ts';
import type { Runtime } from '../protocol/results.ts';
import { type Checkpoint, Engine } from './engine.ts';
import { handlers } from './jobs.ts';

/** Progress is told no more often than the eye can follow. */
const PROGRESS_INTERVAL_MS = 100;

class Cancelled extends Error {}

/** The engine's end of the protocol. It touches no GPU until a door asks. */
export function serveEngine(channel: Channel, gpu: GPU | undefined, runtime: Runtime): void {
  let opening: Promise<Engine | null> | undefined;
  let lost: GPUDeviceLostInfo | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  const wanted = new Set<number>();

  async function open(): Promise<Engine | null> {
    const engine = gpu ? await Engine.open(gpu, runtime) : null;
    void engine?.device.lost.then((info) => (lost = info));
    return engine;
  }

  async function settle<T>(work: (engine: Engine | null) => Promise<T> | T): Promise<Outcome<T>> {
    try {
      return { status: 'done', value: await work(await (opening ??= open())) };
    } catch (error) {
      if (error instanceof Cancelled) return { status: 'cancelled' };
      // A lost device fails a call in some incidental way, just before it tells the cause.
      await new Promise((resolve) => setTimeout(resolve));
      if (!lost) return failure(error);
      return { status: 'failed', message: `The GPU device was lost: ${lost.message}`, problems: [], deviceLost: true };
    }
  }

  function enqueue<T>(id: number, job: (engine: Engine, checkpoint: Checkpoint) => Promise<T>): Promise<Outcome<T>> {
    let told = -Infinity;
    const checkpoint = (message: string, fraction: number): void => {
      if (!wanted.has(id)) throw new Cancelled();
      if (performance.now() - told < PROGRESS_INTERVAL_MS) return;
      told = performance.now();
      void door.progress(id, { message, fraction });
    };
    wanted.add(id);
    const outcome = queue.then(() =>
      settle((engine) => {
        if (!engine) throw new GpuMemoryError('This runtime has no WebGPU adapter.');
        checkpoint('Starting', 0);
        return job(engine, checkpoint);
      }),
    );
    queue = outcome.then(() => wanted.delete(id));
    return outcome;
  }

  const api: EngineApi = {
    open: () => settle((engine) => engine?.adapter ?? null),
    run: (id, name, input) => enqueue(id, (engine, checkpoint) => handlers[name](input, engine, checkpoint) as never),
    cancel: (id) => void wanted.delete(id),
  };
  const door = createBirpc<DoorApi, EngineApi>(api, { ...channel, eventNames: ['progress'] });
}

function failure(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  return { status: 'failed', message, problems: error instanceof SourceError ? error.problems : [] };
}
