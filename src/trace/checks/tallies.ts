import { countAt, type Region, type Regions } from '../regions.ts';
import type { Session } from '../session.ts';

/** An invocation is kept only if it is the lowest so far, which happens about ln(n) times in n. */
const WITNESSES = 24;
const TALLY_WORDS = 4 + 4 * WITNESSES;

/** A tally's words: its count in two, the lowest invocation inverted, how many witnesses there are, and those. */
export const TALLY = /* wgsl */ `
fn $tally(at: u32, details: vec3u) {
  $add(at, 1u);
  if (atomicMax(&$words[at + 2u], ~$invocation) < ~$invocation) {
    let slot = atomicAdd(&$words[at + 3u], 1u);
    if (slot < ${WITNESSES}u) {
      let witness = vec4u($invocation, details);
      for (var i = 0u; i < 4u; i++) { atomicStore(&$words[at + 4u + 4u * slot + i], witness[i]); }
    }
  }
}`;

export interface Tally<Key> {
  readonly key: Key;
  readonly kind: number;
  readonly count: number;
  /** The lowest of the witnesses. */
  readonly invocation: number;
  readonly details: readonly [number, number, number];
}

/** For each key and kind of fault: how often it happened, and one case of it. The size is fixed, whatever happens. */
export class Tallies<Key> {
  readonly region: Region;
  readonly #numbers: Map<Key, number>;

  constructor(
    regions: Regions,
    private readonly keys: readonly Key[],
    private readonly kinds: number,
  ) {
    this.region = regions.take(keys.length * kinds * TALLY_WORDS);
    this.#numbers = new Map(keys.map((key, i) => [key, i]));
  }

  has(key: Key): boolean {
    return this.#numbers.has(key);
  }

  /** WGSL for the first argument of `$tally`. */
  at(key: Key, kind = '0u'): string {
    return `${this.region.at + this.#numbers.get(key)! * this.kinds * TALLY_WORDS}u + (${kind}) * ${TALLY_WORDS}u`;
  }

  /** Those that counted anything. */
  async read(session: Session): Promise<Tally<Key>[]> {
    const words = await session.read(this.region);
    const found: Tally<Key>[] = [];
    for (let at = 0; at < words.length; at += TALLY_WORDS) {
      const kept = Math.min(words[at + 3]!, WITNESSES);
      if (kept === 0) continue;
      const witnesses = Array.from({ length: kept }, (_, i) => words.subarray(at + 4 + 4 * i));
      const [invocation, ...details] = witnesses.reduce((a, b) => (b[0]! < a[0]! ? b : a)).subarray(0, 4);
      const number = at / TALLY_WORDS;
      found.push({
        key: this.keys[Math.floor(number / this.kinds)]!,
        kind: number % this.kinds,
        count: countAt(words, at),
        invocation: invocation!,
        details: details as [number, number, number],
      });
    }
    return found;
  }
}
