// How every door puts a trace into words.

import { counted, formatNumber } from '../layout/units.ts';
import type { AccessModel, SiteReport, TraceResult, VariableReport } from './trace.ts';

export const describeModel = ({ name, warp, sectorBytes, banks }: AccessModel): string =>
  `${name}: warps of ${warp}, sectors of ${sectorBytes} B, ${banks} banks`;

/** What a site's requests cost, in the unit of its address space. Undefined for a texture. */
export function costOf(site: SiteReport): { cost: number; ideal: number; unit: 'sector' | 'wavefront' } | undefined {
  if (site.sectors !== undefined) return { cost: site.sectors, ideal: site.idealSectors!, unit: 'sector' };
  if (site.wavefronts !== undefined) return { cost: site.wavefronts, ideal: site.idealWavefronts!, unit: 'wavefront' };
  return undefined;
}

/** The sites with advice, those with the most to gain first. */
export function costliest({ sites }: TraceResult): SiteReport[] {
  const gain = (site: SiteReport): number => costOf(site)!.cost * (1 - 1 / site.advice!.waste);
  return sites.filter(({ advice }) => advice).sort((a, b) => gain(b) - gain(a));
}

function talliesOf(result: TraceResult): string[] {
  const errors = result.findings.filter(({ severity }) => severity === 'error').length;
  const [warnings, costly] = [result.findings.length - errors, costliest(result).length];
  return [
    ...(errors > 0 ? [counted(errors, 'error')] : []),
    ...(warnings > 0 ? [counted(warnings, 'warning')] : []),
    ...(costly > 0 ? [counted(costly, 'costly access', 'costly accesses')] : []),
  ];
}

/** Short enough for a CodeLens. */
export const summarizeTrace = (result: TraceResult): string =>
  [
    ...(isIdle(result) ? ['no accesses'] : talliesOf(result).length > 0 ? talliesOf(result) : ['no faults, no waste']),
    ...(result.untraced.length > 0 ? ['partly followed'] : []),
  ].join(' · ');

const isIdle = ({ sites, findings }: TraceResult): boolean =>
  findings.length === 0 && sites.every(({ accesses, space }) => accesses === 0 || space === 'uniform');

/** One sentence. */
export function traceVerdict(result: TraceResult): string {
  const tallies = talliesOf(result);
  const [worst] = costliest(result);
  const proviso = result.untraced.length > 0 ? ', as far as it was followed' : '';
  if (isIdle(result))
    return `${result.entry} touches no buffer, texture or workgroup memory on these inputs${proviso}.`;
  if (tallies.length === 0) return `${result.entry} has no faults and no costly access${proviso}.`;
  const lead = `${result.entry} has ${new Intl.ListFormat('en').format(tallies)}`;
  return worst ? `${lead}: its ${worst.access} of ${worst.variable} takes ${takes(worst)}.` : `${lead}.`;
}

const takes = ({ advice, space }: SiteReport): string =>
  space === 'workgroup' ? `a ${advice!.summary}`.replace(/^a (?=8|1[18]\b)/, 'an ') : advice!.summary;

/** A site's counters, as a clause. */
export function describeCost(site: SiteReport): string {
  if (site.requests === 0) return 'it never ran in bounds';
  const price = costOf(site);
  return [
    `${site.sampled ? 'about ' : ''}${counted(site.requests, 'request')}`,
    ...(price ? [`${counted(price.cost, price.unit)} against an ideal of ${formatNumber(price.ideal)}`] : []),
    ...(site.laneStride === null
      ? []
      : [site.laneStride ? `lanes ${formatNumber(Math.abs(site.laneStride))} B apart` : 'one address for most lanes']),
  ].join(', ');
}

/** The element that holds a byte, as WGSL would index it were the variable a nested array. */
export function elementAt(
  { name, lead, shape, pitches }: Pick<VariableReport, 'name' | 'lead' | 'shape' | 'pitches'>,
  offset: number,
): string {
  if (offset < lead || (shape.length === 1 && shape[0] === 1)) return offset === 0 ? name : `byte ${offset} of ${name}`;
  let rest = offset - lead;
  const index = pitches.map((pitch) => {
    const at = Math.floor(rest / pitch);
    rest -= at * pitch;
    return at;
  });
  if (index.some((at, axis) => axis > 0 && at >= shape[axis]!)) return `padding at byte ${offset}`;
  return name + index.map((at) => `[${at}]`).join('');
}
