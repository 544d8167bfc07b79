import { clamp, sum } from '../../layout/arithmetic.ts';
import type { AccessModel } from '../../protocol/trace.ts';
import { partsOf } from '../parts.ts';
import { type Region, Regions } from '../regions.ts';
import type { Site } from '../rewrite/accesses.ts';
import type { Instrument } from '../rewrite/hooks.ts';
import type { Session } from '../session.ts';
import type { Target } from '../target.ts';

/** Up to this many accesses, counters are exact: the host takes about a second over them. */
export const MAX_EXACT = 2 ** 22;
/** Past it, they come from about this many, which are some 16,000 requests. */
const SAMPLE = 2 ** 19;

/** The site and the lane, the workgroup, the context, and the offset. */
export const ENTRY_WORDS = 4;
export const LANE_BITS = 16;

/** Writes down accesses, for the host to sort into requests. A request is recorded whole or not at all. */
export class Log implements Instrument {
  readonly regions = new Regions();
  readonly declarations: string;
  /** How many entries were offered. */
  readonly cursor = this.regions.take(1);
  readonly #entries: Region;
  /** The share of each site's requests that is recorded. */
  readonly #shares = new Map<Site, number>();

  /** @param counts how many accesses each site made in an earlier run */
  constructor(target: Target, { warp }: AccessModel, counts: ReadonlyMap<Site, number>, room: number) {
    const work = (site: Site): number => counts.get(site)! * partsOf(target.typeAt(site)).length;
    const sites = [...counts.keys()].sort((a, b) => work(a) - work(b));
    const most = Math.floor((room - 1024) / (4 * ENTRY_WORDS));
    const isExact = sum(sites.map(work)) <= Math.min(MAX_EXACT, most);
    // Sites share the budget evenly, and what a rare one leaves goes to the busier. So a rare one stays exact.
    let budget = isExact ? Infinity : Math.min(SAMPLE, most / 2);
    for (const [i, site] of sites.entries()) {
      const share = clamp(budget / (sites.length - i) / work(site) || 0, (16 * warp) / counts.get(site)!, 1);
      this.#shares.set(site, share);
      budget = Math.max(0, budget - share * work(site));
    }
    // A kernel that races may make more accesses this time.
    const expected = sum(sites.map((site) => counts.get(site)! * this.#shares.get(site)!));
    const capacity = Math.min(Math.ceil(1.25 * expected) + 2 ** 16, most);
    this.#entries = this.regions.take(capacity * ENTRY_WORDS);
    this.declarations = /* wgsl */ `
fn $log(site: u32, context: u32, offset: u32, threshold: u32) {
  if ($hash($enter($hash($enter(context, $group)), $lane / ${warp}u)) <= threshold) {
    let slot = atomicAdd(&$words[${this.cursor.at}], 1u);
    if (slot < ${capacity}u) {
      let entry = vec4u((site << ${LANE_BITS}u) | $lane, $group, context, offset);
      for (var i = 0u; i < 4u; i++) { atomicStore(&$words[${this.#entries.at}u + 4u * slot + i], entry[i]); }
    }
  }
}`;
  }

  readonly onAccess = (site: Site): string => {
    const share = this.#shares.get(site);
    const threshold = share && Math.floor(share * (2 ** 32 - 1));
    return share ? `if (place.fault == 0u) { $log(${site.id}u, context, place.offset, ${threshold}u); }` : '';
  };

  async read(session: Session): Promise<{ entries: Uint32Array; isWhole: (site: Site) => boolean }> {
    const offered = (await session.read(this.cursor))[0]! * ENTRY_WORDS;
    const { at, words } = this.#entries;
    return {
      entries: await session.read({ at, words: Math.min(offered, words) }),
      isWhole: (site) => offered <= words && (this.#shares.get(site) ?? 1) === 1,
    };
  }
}
