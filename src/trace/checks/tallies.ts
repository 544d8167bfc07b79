import { countAt, type Region, type Regions } from '../regions.ts';
import type { Probe } from '../rewrite/hooks.ts';
import type { Session } from '../session.ts';

/** An invocation is kept only if it is the lowest so far, which happens about ln(n) times in n. */
const WITNESSES = 24;
const TALLY_WORDS = 4 + 4 * WITNESSES;

/** A tally's words: its count in two, the lowest invocation inverted, how many witnesses there are, and those. */
const TALLY = /* wgsl */ `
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

/** Lets the other probes note a fault. An access tallies one at most, so that its code has one `$tally`. */
export const tallying: Probe = {
  declarations: TALLY,
  around: (code) => `var noted: vec4u;\n${code}\nif (noted.x != 0u) { $tally(noted.x, noted.yzw); }`,
};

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

  /** WGSL that notes a fault, unless the access has one. `details` is a `vec3u`. */
  note(key: Key, kind: string, details: string): string {
    const first = this.region.at + this.#numbers.get(key)! * this.kinds * TALLY_WORDS;
    return `noted = select(noted, vec4u(${first}u + (${kind}) * ${TALLY_WORDS}u, ${details}), noted.x == 0u);`;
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
