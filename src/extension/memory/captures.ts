import type { EngineClient } from '../../protocol/client.ts';
import type { MemorySubject } from '../../protocol/memory.ts';
import type { BlockId, Capture } from '../../protocol/snapshots.ts';
import type { Panel } from '../panel.ts';

/** The panel lists the latest this many. */
const MAX_CAPTURES = 16;

type Focus = Omit<Extract<MemorySubject, { kind: 'memory' }>, 'kind' | 'capture'>;

const blocksOf = ({ snapshots }: Capture): BlockId[] => snapshots.flatMap(({ blocks }) => Object.values(blocks));

/** The snapshots that the Memory view lists. They outlive the panel and the engine, though their bytes do not. */
export class Captures {
  readonly #entries = new Map<string, { readonly capture: Capture; readonly again: () => unknown }>();
  #expired: readonly BlockId[] = [];

  /** @param running the engine if there is one. It must not start one. */
  constructor(
    private readonly panel: Panel,
    readonly running: () => Promise<EngineClient | undefined>,
  ) {}

  /** Lists a capture in place of any with its id. Call it within the job that took it. `again` takes it afresh. */
  put(capture: Capture, again: () => unknown): void {
    this.#entries.delete(capture.id);
    this.#entries.set(capture.id, { capture, again });
    for (const id of [...this.#entries.keys()].slice(0, -MAX_CAPTURES)) this.#entries.delete(id);
    this.panel.update({ captures: this.all });
  }

  /** Turns the inspector to a capture. */
  show(capture: string, focus: Focus = {}): void {
    this.panel.show({ kind: 'memory', capture, ...focus });
  }

  again(id: string): unknown {
    return this.#entries.get(id)?.again();
  }

  forget(id: string): void {
    this.#entries.delete(id);
    this.panel.update({ captures: this.all });
  }

  get all(): Capture[] {
    return [...this.#entries.values()].map(({ capture }) => capture);
  }

  /**
   * Marks as expired whatever the engine no longer holds, and frees whatever no capture lists.
   * @param isBusy whether a job is under way, whose own snapshots are not listed yet
   */
  async refresh(isBusy: () => boolean): Promise<void> {
    const engine = await this.running();
    const listed = this.all.flatMap(blocksOf);
    const outcome = await engine?.run('holdings', isBusy() ? {} : { keep: listed });
    const held = new Set(outcome?.status === 'done' ? outcome.value : []);
    const expired = listed.filter((block) => !held.has(block));
    if (expired.join() !== this.#expired.join()) this.panel.update({ expired: (this.#expired = expired) });
  }
}
