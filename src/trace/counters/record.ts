import type { AccessModel } from '../../protocol/trace.ts';
import { type Part, partsOf } from '../parts.ts';
import type { Site } from '../rewrite/accesses.ts';
import type { Target } from '../target.ts';
import { type Cost, type Pricing, sectorsOf, wavefrontsOf } from './model.ts';
import type { Offsets, Request, Requests } from './requests.ts';

/** Enough requests to find a pattern in, and few enough to try many pitches on. */
const FEW = 128;

/** The recorded requests of one site. */
export class SiteRecord {
  readonly parts: readonly Part[];
  readonly all: readonly Request[];
  /** From across the dispatch. */
  readonly few: readonly Request[];
  /** What turns a sum over `all` into one over the whole dispatch. */
  readonly scale: number;
  readonly pricing: Pricing;
  #total?: Cost & { readonly costliest?: Request };

  constructor(
    readonly target: Target,
    readonly model: AccessModel,
    readonly requests: Requests,
    readonly site: Site,
    readonly accesses: number,
    readonly sampled: boolean,
  ) {
    this.parts = partsOf(target.typeAt(site));
    this.all = requests.of(site);
    this.few = spread(this.all, Math.ceil(FEW / this.parts.length));
    this.scale = sampled ? accesses / (requests.accessesOf(site) || 1) : 1;
    this.pricing = site.variable.space === 'workgroup' ? wavefrontsOf : sectorsOf;
  }

  /** Over `all`. */
  get total(): Cost & { readonly costliest?: Request } {
    return (this.#total ??= this.price(this.all));
  }

  /** @param move replays the requests with each offset moved */
  price(requests: readonly Request[], move?: (offset: number) => number): Cost & { readonly costliest?: Request } {
    let [cost, ideal, worst] = [0, 0, 0];
    let costliest: Request | undefined;
    for (const request of requests) {
      const offsets = this.requests.offsetsOf(request);
      for (const part of this.parts) {
        const one = this.pricing(this.model, offsetsOfPart(offsets, part, move), part.size);
        cost += one.cost;
        ideal += one.ideal;
        if (one.cost > worst) [worst, costliest] = [one.cost, request];
      }
    }
    return { cost, ideal, costliest };
  }

  /** The commonest distance in bytes between two lanes `step` apart, where it holds for most such pairs. */
  distance(step: number): number | undefined {
    const counts = new Map<number, number>();
    const { requests, model, site } = this;
    let pairs = 0;
    for (const request of this.few) {
      const offsets = requests.offsetsOf(request);
      const warps = Math.floor(step / model.warp);
      const later = warps
        ? requests.beside(request, site, requests.firstLaneOf(request) + warps * model.warp)
        : offsets;
      offsets.forEach((offset, lane) => {
        const other = later?.[lane + (step % model.warp)];
        if (offset === null || typeof other !== 'number') return;
        counts.set(other - offset, (counts.get(other - offset) ?? 0) + 1);
        pairs++;
      });
    }
    return [...counts].find(([, count]) => count > pairs / 2)?.[0];
  }
}

export const offsetsOfPart = (offsets: Offsets, { offset: shift }: Part, move?: (offset: number) => number): Offsets =>
  shift === 0 && !move ? offsets : offsets.map((at) => (at === null ? null : (move?.(at + shift) ?? at + shift)));

/** At most `count` items, in order. Steps of the golden ratio fall in with no period that a loop may have. */
export function spread<T>(items: readonly T[], count: number): T[] {
  if (items.length <= count) return [...items];
  const step = items.length / count;
  return Array.from({ length: count }, (_, i) => items[Math.floor((i + ((i * 0.618034) % 1)) * step)]!);
}
