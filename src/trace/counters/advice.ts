import { ceilDiv, product, roundDown } from '../../layout/arithmetic.ts';
import { formatNumber } from '../../layout/units.ts';
import { type Advice, BANK_BYTES, type Proposal } from '../../protocol/trace.ts';
import { dataBytesOf } from '../parts.ts';
import { isAtomic } from '../rewrite/accesses.ts';
import { wavefrontsOf } from './model.ts';
import { proposePitch } from './pitch.ts';
import { offsetsOfPart, type SiteRecord } from './record.ts';
import type { Offsets, Request } from './requests.ts';

/** A warp that starts in the middle of a sector takes 5 for 4, which is just worth a word. */
const WORTH_SAYING = 1.2;
/** Where the remedy is to lay the data out anew, there must be more to gain. */
const WORTH_RESHAPING = 1.5;
/** The widest access that a compiler merges neighbours into. */
const VECTOR_BYTES = 16;

/** @param all the sites of the same variable */
export function advise(record: SiteRecord, all: readonly SiteRecord[]): Advice | undefined {
  const { site, total, parts } = record;
  const { space } = site.variable;
  if ((space !== 'storage' && space !== 'workgroup') || isAtomic(site)) return undefined;
  if (total.cost < WORTH_SAYING * total.ideal || total.cost === 0) return undefined;
  const neighbours = all.filter((other) => other.site.kind === site.kind);
  const waste = (space === 'storage' ? sectorWaste : bankWaste)(record, neighbours);
  if (waste < WORTH_SAYING) return undefined;

  const proposal = proposePitch(record, all);
  const isShifted = Math.abs(record.distance(1) ?? 0) === dataBytesOf(record.target.typeAt(site));
  const saved = (total.cost * (1 - 1 / waste)) / (record.all.length * parts.length);
  if (saved < 0.75 || (waste < WORTH_RESHAPING && !proposal && !isShifted)) return undefined;
  const perRequest = (count: number): string => formatNumber(count / (record.all.length * parts.length));
  const unit = space === 'storage' ? 'sectors' : 'wavefronts';
  const change = proposal && `from ${perRequest(total.cost)} to ${perRequest(proposal.cost / record.scale)}`;
  const replayed = change ? ` Replayed that way, ${unit} a request fall ${change}.` : '';
  if (space === 'storage') {
    const summary = `${perRequest(total.cost)} sectors a request, ${perRequest(total.cost / waste)} would do`;
    return { summary, remedy: sectorRemedy(record, proposal) + replayed, waste, proposal };
  }
  const ways = total.cost / total.ideal;
  const summary = `${formatNumber(ways)}-way bank conflict${Number.isInteger(ways) ? '' : ' on average'}`;
  return { summary, remedy: bankRemedy(record, proposal) + replayed, waste, proposal };
}

/** Each part that a warp asks for at these sites in one iteration. */
function partsBeside(request: Request, records: readonly SiteRecord[]): { offsets: Offsets; size: number }[] {
  return records.flatMap(({ requests, site, parts }) => {
    const offsets = requests.beside(request, site);
    return offsets ? parts.map((part) => ({ offsets: offsetsOfPart(offsets, part), size: part.size })) : [];
  });
}

/** The sectors that a site fetches, over those that would hold all that it and its neighbours use of them. */
function sectorWaste(record: SiteRecord, neighbours: readonly SiteRecord[]): number {
  const { sectorBytes } = record.model;
  const sectorOf = (offset: number | null): number | never[] => (offset === null ? [] : roundDown(offset, sectorBytes));
  let [cost, ideal] = [0, 0];
  for (const request of record.few) {
    const sectors = new Set(partsBeside(request, [record]).flatMap(({ offsets }) => offsets.flatMap(sectorOf)));
    const halves = new Set<number>();
    for (const { offsets, size } of partsBeside(request, neighbours)) {
      for (const offset of offsets) {
        if (offset === null || !sectors.has(roundDown(offset, sectorBytes))) continue;
        for (let at = offset; at < offset + size; at += 2) halves.add(at);
      }
    }
    cost += sectors.size;
    ideal += ceilDiv(2 * halves.size, sectorBytes);
  }
  return cost / ideal;
}

/** A site's conflicts, once each lane's accesses that fill one aligned vector are merged. */
function bankWaste(record: SiteRecord, neighbours: readonly SiteRecord[]): number {
  let [cost, ideal] = [0, 0];
  for (const request of record.few) {
    const beside = partsBeside(request, neighbours);
    const touches = (lane: number, byte: number): boolean =>
      beside.some(({ offsets, size }) => byte >= (offsets[lane] ?? Infinity) && byte < offsets[lane]! + size);
    for (const { offsets, size } of partsBeside(request, [record])) {
      const startsAt = (width: number): Offsets => offsets.map((at) => (at === null ? null : roundDown(at, width)));
      const isFilled = (width: number): boolean =>
        startsAt(width).every(
          (start, lane) =>
            start === null || [0, 4, 8, 12].every((byte) => byte >= width || touches(lane, start + byte)),
        );
      const width = [VECTOR_BYTES, VECTOR_BYTES / 2].find((it) => it > size && isFilled(it));
      const one = wavefrontsOf(record.model, width ? startsAt(width) : offsets, width ?? size);
      cost += one.cost;
      ideal += one.ideal;
    }
  }
  return cost / ideal;
}

function sectorRemedy(record: SiteRecord, proposal: Proposal | undefined): string {
  const { target, model, site } = record;
  const { name } = site.variable;
  const used = dataBytesOf(target.typeAt(site));
  const element = target.memories.get(site.variable)!.pitches.at(-1)!;
  const [width] = target.workgroupSize;
  const stride = record.distance(1);
  if (proposal) {
    return `Rows of ${name} lie ${proposal.from} B apart, so most start in the middle of a sector. Give it a pitch of ${proposal.pitch} B.`;
  }
  if (width * element < model.sectorBytes && product(target.workgroupSize) > width) {
    return `A warp spans several short rows, since the workgroup is only ${width} wide. Make it wider along x.`;
  }
  if (stride === undefined) {
    return `Lanes ask for scattered places in ${name}. Sort or bin the indices, so that neighbouring lanes share sectors.`;
  }
  const apart = Math.abs(stride);
  if (apart === element && used < element) {
    return `Each lane uses only a part of its ${element} B element of ${name}. Give the members that are used together a tightly packed array of their own.`;
  }
  if (apart <= element) {
    return `Lanes are adjacent, but start in the middle of a sector or leave gaps. Start each warp on a multiple of ${model.sectorBytes} B, and keep its active lanes together.`;
  }
  const isTransposed = product(target.workgroupSize) > width && Math.abs(record.distance(width) ?? 0) === element;
  return isTransposed
    ? `Lanes lie ${formatNumber(apart)} B apart: x runs down a column of ${name}. Swap the roles of x and y, or pass a tile through workgroup memory.`
    : `Lanes lie ${formatNumber(apart)} B apart. Let neighbouring lanes take neighbouring elements, and step by the size of the workgroup or the grid.`;
}

function bankRemedy(record: SiteRecord, proposal: Proposal | undefined): string {
  const { target, model, site } = record;
  const { name } = site.variable;
  const { pitches, shape } = target.memories.get(site.variable)!;
  const element = pitches.at(-1)!;
  const stride = record.distance(1);
  if (!proposal) {
    const cause = stride ? `Lanes lie ${formatNumber(Math.abs(stride))} B apart, so they` : 'Lanes';
    return `${cause} want different words of one bank. Let neighbouring lanes take neighbouring words of ${name}.`;
  }
  const [from, to] = [proposal.from / element, proposal.pitch / element];
  const hasRows =
    shape.length > 1 ||
    proposal.from !== model.banks * BANK_BYTES ||
    [stride, record.distance(target.workgroupSize[0])].includes(proposal.from);
  return hasRows
    ? `Pad each row of ${name} from ${from} to ${to} elements.`
    : `Let neighbouring lanes take neighbouring elements, or leave gaps: index ${name} with i + i / ${from}${to - from > 1 ? ` * ${to - from}` : ''}.`;
}
