// Where the engine is this page's own worker, the Memory view asks it directly. By way of the extension, each request
// would cross between the window and the extension host four times, and that may be a network.
import { createBirpc } from 'birpc';
import type { Channel } from '../src/protocol/client.ts';
import type { EngineApi } from '../src/protocol/engine.ts';
import type { MemoryRequests } from '../src/protocol/memory.ts';

type Ask = MemoryRequests['askMemory'];

const channelOn = (port: MessagePort): Channel => ({
  post: (message) => port.postMessage(message),
  on: (listener) => void (port.onmessage = ({ data }) => listener(data)),
});

/** The worker's end. */
export function serveShortcut(port: MessagePort, api: EngineApi): void {
  createBirpc(api, channelOn(port));
}

/** The page's end. */
export class Shortcut {
  #open?: { readonly id: number; readonly engine: ReturnType<typeof createBirpc<EngineApi>> };
  /** The extension numbers its own jobs upwards from 0. */
  #lastJob = 0;

  /** @param theLongWay is asked when the worker has no answer, so that the extension learns what has expired. */
  constructor(private readonly theLongWay: Ask) {}

  connect(id: number, worker: Worker): void {
    this.#open?.engine.$close();
    const { port1, port2 } = new MessageChannel();
    worker.postMessage(null, [port2]);
    this.#open = { id, engine: createBirpc<EngineApi>({}, { ...channelOn(port1), timeout: -1 }) };
  }

  disconnect(id: number): void {
    if (this.#open?.id !== id) return;
    this.#open.engine.$close();
    this.#open = undefined;
  }

  readonly ask: Ask = async (name, job) => {
    const reply = await this.#open?.engine.run(--this.#lastJob, name, job).catch(() => undefined);
    return reply?.status === 'done' && !reply.deviceLost ? { value: reply.value as never } : this.theLongWay(name, job);
  };
}
