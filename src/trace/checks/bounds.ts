import type { Region, Regions } from '../regions.ts';
import type { Site } from '../rewrite/accesses.ts';
import type { Probe } from '../rewrite/hooks.ts';
import type { Session } from '../session.ts';
import type { Target } from '../target.ts';
import type { Overrun, PaddingAccess } from './faults.ts';
import { Tallies } from './tallies.ts';

/** The bits of a tally's kind. */
const DISCARDED = 1;
const IN_BOUNDS = 2;

const TEXTURE_AXES = ['x coordinate', 'y coordinate', 'z coordinate or layer', 'mip level'];

/** Finds indices that are out of bounds, and accesses between the rows of a pitched buffer. */
export class Bounds implements Probe {
  readonly #tallies: Tallies<Site>;

  constructor(
    private readonly target: Target,
    regions: Regions,
  ) {
    const sites = target.accesses.sites.filter((site) => {
      const { kinds, texture, reference } = site.access;
      const canOverrun = texture ? !texture.sampled : reference.indices.length > 0 || reference.base.kind === 'param';
      // A compound assignment is one access to its author.
      return site.kind === kinds.at(-1) && (canOverrun || this.#inPadding(site));
    });
    this.#tallies = new Tallies(regions, sites, 4);
  }

  get region(): Region {
    return this.#tallies.region;
  }

  readonly onVerdict = (site: Site): string => {
    if (!this.#tallies.has(site)) return '';
    const kind = `u32(discarded) * ${DISCARDED}u + u32(place.fault == 0u) * ${IN_BOUNDS}u`;
    const details = 'vec3u(place.fault, select(place.index, place.offset, place.fault == 0u), place.bound)';
    return `if (place.fault != 0u || ${this.#inPadding(site) ?? false}) { ${this.#tallies.note(site, kind, details)} }`;
  };

  async read(session: Session): Promise<(Overrun | PaddingAccess)[]> {
    return (await this.#tallies.read(session)).map(({ key: site, kind, count, invocation, details }) => {
      const seen = { site, count, invocation, discarded: Boolean(kind & DISCARDED) };
      const [number, value, bound] = details;
      if (kind & IN_BOUNDS) return { ...seen, kind: 'padding-access', offset: value };
      const overrun = { ...seen, kind: 'out-of-bounds', bound } as const;
      if (site.access.texture)
        return { ...overrun, index: value | 0, of: TEXTURE_AXES[number - 1]!, runtimeSized: true };
      const { of, signed, length } = this.target.accesses.references.indices[number - 1]!;
      return { ...overrun, index: signed ? value | 0 : value, of, runtimeSized: length === undefined };
    });
  }

  /** An element can start in a row and end past it, where the pitch is no multiple of its size. */
  #inPadding(site: Site): string | undefined {
    const { size } = this.target.typeAt(site);
    const element = this.target.memories.get(site.variable)?.pitches.at(-1) ?? 0;
    // A whole array takes in its padding, and so does a word that is loaded for the bytes in it.
    if (size > element || element % Math.min(size, 4) !== 0) return undefined;
    const [first, last] = [0, size - 1].map((byte) =>
      this.target.inPadding(site.variable, `(place.offset + ${byte}u)`),
    );
    return first && `${first} || ${last}`;
  }
}
