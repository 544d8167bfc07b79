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
  readonly #expired = new Set<BlockId>();

  /** @param running the engine if there is one. It must not start one. */
  constructor(
    private readonly panel: Panel,
    readonly running: () => Promise<EngineClient | undefined>,
  ) {}

  /** Lists a capture in place of any with its id, whose bytes are then freed. `again` takes it afresh. */
  put(capture: Capture, again: () => unknown): void {
    this.#change(() => {
      this.#entries.delete(capture.id);
      this.#entries.set(capture.id, { capture, again });
      for (const id of [...this.#entries.keys()].slice(0, -MAX_CAPTURES)) this.#entries.delete(id);
    });
  }

  /** Turns the inspector to a capture. */
  show(capture: string, focus: Focus = {}): void {
    this.panel.show({ kind: 'memory', capture, ...focus });
  }

  again(id: string): unknown {
    return this.#entries.get(id)?.again();
  }

  forget(id: string): void {
    this.#change(() => this.#entries.delete(id));
  }

  get all(): Capture[] {
    return [...this.#entries.values()].map(({ capture }) => capture);
  }

  /** Asks the engine what it still holds, and marks the rest as expired. */
  async refresh(release: readonly BlockId[] = []): Promise<void> {
    const known = this.all.flatMap(blocksOf).filter((block) => !this.#expired.has(block));
    if (known.length + release.length === 0) return;
    const outcome = await (await this.running())?.run('holdings', { release });
    const held = new Set(outcome?.status === 'done' ? outcome.value : []);
    const lost = known.filter((block) => !held.has(block));
    for (const block of lost) this.#expired.add(block);
    if (lost.length > 0) this.panel.update({ expired: [...this.#expired] });
  }

  #change(change: () => void): void {
    const before = this.all.flatMap(blocksOf);
    change();
    const kept = new Set(this.all.flatMap(blocksOf));
    const dropped = before.filter((block) => !kept.has(block));
    for (const block of dropped) this.#expired.delete(block);
    this.panel.update({ captures: this.all, expired: [...this.#expired] });
    void this.refresh(dropped);
  }
}
