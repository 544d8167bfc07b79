// Looks for a row pitch that makes a variable's accesses cheaper, by replaying their addresses under it.

import { roundUp, sum } from '../../layout/arithmetic.ts';
import { BANK_BYTES, type Proposal } from '../../protocol/trace.ts';
import type { SiteRecord } from './record.ts';

/** A new pitch must bring a site's cost down to this share at least. */
const WORTHWHILE = 0.85;
const PADDINGS = [1, 2, 3, 4, 8, 16];

/** @param all the sites of the same variable, which would all have to live with the new pitch */
export function proposePitch(record: SiteRecord, all: readonly SiteRecord[]): Proposal | undefined {
  const { target, model, site } = record;
  const { lead, shape, pitches, bytes } = target.memories.get(site.variable)!;
  const element = pitches.at(-1)!;
  const inWorkgroup = site.variable.space === 'workgroup';

  // A flat array has the rows that its lanes show. In workgroup memory, a gap after each round of the banks may do.
  const shown = [record.distance(target.workgroupSize[0]), ...(inWorkgroup ? [record.distance(1)] : [])];
  const rows = (shape.length > 1 ? [pitches.at(-2)!] : shown.map((distance) => Math.abs(distance ?? 0)))
    .filter((row) => row >= (inWorkgroup ? 4 * element : 2 * model.sectorBytes))
    .concat(inWorkgroup && shape.length === 1 ? model.banks * BANK_BYTES : [])
    .filter((row) => row % element === 0 && row < bytes);
  const candidates = [...new Set(rows)].flatMap((from) =>
    (inWorkgroup ? PADDINGS.map((count) => from + count * element) : [roundUp(from, model.sectorBytes)])
      .filter((pitch) => pitch > from && pitch <= 1.5 * from)
      .map((pitch) => {
        const move = (offset: number): number =>
          offset + Math.max(0, Math.floor((offset - lead) / from)) * (pitch - from);
        return { from, pitch, move };
      }),
  );

  const overall = (move?: (offset: number) => number): number =>
    sum(all.map((it) => (it.price(it.few, move).cost * it.scale * it.all.length) / (it.few.length || 1)));
  let best: (typeof candidates)[number] | undefined;
  let least = overall();
  for (const candidate of candidates) {
    const cost = overall(candidate.move);
    if (cost < least) [best, least] = [candidate, cost];
  }
  const cost = best && record.price(record.all, best.move).cost;
  return best && cost! <= WORTHWHILE * record.total.cost
    ? { from: best.from, pitch: best.pitch, cost: Math.round(cost! * record.scale) }
    : undefined;
}
