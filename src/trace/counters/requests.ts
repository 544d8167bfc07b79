import type { Site } from '../rewrite/accesses.ts';
import { ENTRY_WORDS, LANE_BITS } from './log.ts';

/** Each lane's byte offset, or null for a lane that is not active. */
export type Offsets = readonly (number | null)[];

/** A request is known by the number of its first entry in the log. */
export type Request = number;

const NONE = -1;

/** A log's entries, sorted into requests: those of one site, workgroup, warp and context. */
export class Requests {
  /** An open-addressed table of requests. A `Map` of millions of keys would take several times as long. */
  readonly #table: Int32Array;
  /** Chains the entries of a request. */
  readonly #next: Int32Array;
  readonly #bySite = new Map<number, { requests: Request[]; accesses: number }>();
  readonly #idle: Offsets;

  constructor(
    private readonly entries: Uint32Array,
    private readonly warp: number,
    lanes: number,
  ) {
    const count = entries.length / ENTRY_WORDS;
    this.#idle = Array<null>(Math.min(warp, lanes)).fill(null);
    this.#table = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 2))).fill(NONE);
    this.#next = new Int32Array(count).fill(NONE);
    for (let entry = 0; entry < count; entry++) {
      const site = entries[entry * ENTRY_WORDS]! >>> LANE_BITS;
      const slot = this.#slot(site, this.firstLaneOf(entry), entry);
      const request = this.#table[slot]!;
      let own = this.#bySite.get(site);
      if (!own) this.#bySite.set(site, (own = { requests: [], accesses: 0 }));
      own.accesses++;
      if (request === NONE) own.requests.push((this.#table[slot] = entry));
      else {
        this.#next[entry] = this.#next[request]!;
        this.#next[request] = entry;
      }
    }
    // The device logs its warps in any order, but each warp's requests in the order that it makes them.
    for (const { requests } of this.#bySite.values()) {
      requests.sort((a, b) => this.groupOf(a) - this.groupOf(b) || this.firstLaneOf(a) - this.firstLaneOf(b) || a - b);
    }
  }

  /** By workgroup, then by warp, then in time. */
  of({ id }: Site): readonly Request[] {
    return this.#bySite.get(id)?.requests ?? [];
  }

  accessesOf({ id }: Site): number {
    return this.#bySite.get(id)?.accesses ?? 0;
  }

  groupOf(request: Request): number {
    return this.entries[request * ENTRY_WORDS + 1]!;
  }

  firstLaneOf(request: Request): number {
    const lane = this.#laneOf(request);
    return lane - (lane % this.warp);
  }

  offsetsOf(request: Request): Offsets {
    const offsets = this.#idle.slice();
    for (let entry = request; entry !== NONE; entry = this.#next[entry]!) {
      offsets[this.#laneOf(entry) % this.warp] = this.entries[entry * ENTRY_WORDS + 3]!;
    }
    return offsets;
  }

  /** What a site asked for in the same workgroup and iteration as `request`: by default, in the same warp too. */
  beside(request: Request, { id }: Site, firstLane = this.firstLaneOf(request)): Offsets | undefined {
    const found = this.#table[this.#slot(id, firstLane, request)]!;
    return found === NONE ? undefined : this.offsetsOf(found);
  }

  #laneOf(entry: number): number {
    return this.entries[entry * ENTRY_WORDS]! & (2 ** LANE_BITS - 1);
  }

  /** Where the request of a site and a warp is or would be, in the workgroup and the context of `entry`. */
  #slot(site: number, firstLane: number, entry: number): number {
    const { entries } = this;
    const group = entries[entry * ENTRY_WORDS + 1]!;
    const context = entries[entry * ENTRY_WORDS + 2]!;
    const mask = this.#table.length - 1;
    let hash = Math.imul(Math.imul(group, 0x9e3779b1) ^ context, 0x85ebca6b) + ((site << LANE_BITS) | firstLane);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      const held = this.#table[slot]!;
      if (held === NONE) return slot;
      const at = held * ENTRY_WORDS;
      const isSame = entries[at + 1] === group && entries[at + 2] === context && entries[at]! >>> LANE_BITS === site;
      if (isSame && this.firstLaneOf(held) === firstLane) return slot;
    }
  }
}
