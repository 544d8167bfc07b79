// How every door puts a result into words.

import type { Point } from '../formats/sweep.ts';
import { formatBandwidth, formatBytes, formatDuration, formatNumber, formatPercent } from '../layout/units.ts';
import type { AdapterReport, BenchResult, OutputCheck } from './results.ts';

/** A stencil of 3 by 3 asks for 5 times its bytes and can still run at the speed of a copy. Past this, few kernels do. */
const HEAVY_REUSE = 8;

/** How many times over a kernel asks for its bytes, where that is so often that the copy ceiling is not its limit. */
export function heavyReuse({ bytes, requestedBytes }: BenchResult): number | undefined {
  return requestedBytes && bytes > 0 && requestedBytes > HEAVY_REUSE * bytes ? requestedBytes / bytes : undefined;
}

/** Undefined where GB/s is only an upper bound, or there is none: a percentage would claim more than is known. */
export function shareOfCeiling({ bytesFrom, gbPerSecond, peakGbPerSecond }: BenchResult): number | undefined {
  return bytesFrom === 'bound' || gbPerSecond === null ? undefined : gbPerSecond / peakGbPerSecond;
}

export function speedText({ gbPerSecond, bytesFrom }: BenchResult): string {
  if (gbPerSecond === null) return 'touches next to nothing';
  return `${bytesFrom === 'bound' ? 'at most ' : ''}${formatBandwidth(gbPerSecond)}`;
}

export const describeAdapter = ({ name, software }: AdapterReport): string =>
  software ? `${name} (a software adapter, not a GPU)` : name;

export const hasWrongOutput = ({ checks }: Pick<BenchResult, 'checks'>): boolean =>
  checks.some(({ verdict }) => verdict === 'different');

/** Short enough for a CodeLens. */
export function summarize(result: BenchResult, adapter: AdapterReport): string {
  const share = shareOfCeiling(result);
  const reuse = heavyReuse(result);
  const rating = [speedText(result), ...(share === undefined ? [] : [`${formatPercent(share)} of peak`])];
  const point = bestPoint(result);
  return [
    ...(point ? [`best at ${describePoint(point)}`] : []),
    formatDuration(result.medianMs),
    ...(reuse ? [`each byte used ${formatNumber(reuse)} times`] : rating),
    ...(adapter.software ? ['software adapter'] : []),
  ].join(' · ');
}

/** One sentence, or for a run that did no work, two. */
export function verdict(result: BenchResult, adapter: AdapterReport): string {
  const share = shareOfCeiling(result);
  const reuse = heavyReuse(result);
  const point = bestPoint(result);
  const takes = `${point ? `With ${describePoint(point)}, ` : ''}${result.name} takes ${formatDuration(result.medianMs)}`;
  if (result.gbPerSecond === null) {
    const touched = result.requestedBytes ? `next to nothing (${formatBytes(result.requestedBytes)})` : 'no memory';
    return `${result.name} touches ${touched}, so it has no speed to report. If it returns early, check its inputs.`;
  }
  if (reuse) {
    const asks = `it asks for its ${formatBytes(result.bytes)} ${formatNumber(reuse)} times over`;
    return `${takes}; ${asks}, so the copy ceiling is not its limit.`;
  }
  const peak = formatBandwidth(result.peakGbPerSecond);
  const device = adapter.software ? 'this software adapter' : 'this GPU';
  return share === undefined
    ? `${takes} and moves ${speedText(result)}; ${device} copies at ${peak}.`
    : `${takes} and moves ${speedText(result)}, ${formatPercent(share)} of the ${peak} at which ${device} copies.`;
}

export const bestPoint = ({ sweep }: BenchResult): Point | undefined => sweep?.points[sweep.best ?? -1]?.point;

export const describePoint = (point: Point): string =>
  Object.entries(point)
    .map(([name, value]) => `${name} = ${[value].flat().join('×')}`)
    .join(', ');

/** As in `params.width` and `src.shape`. */
export const settingName = (path: readonly string[]): string =>
  (path.length === 1 ? path : path.slice(1).filter((step, i) => i !== 1 || step !== 'value')).join('.');

/** As YAML on one line. */
export const settingText = (value: unknown): string =>
  JSON.stringify(value).replaceAll('"', '').replace(/[,:]/g, '$& ');

export function describeCheck(check: OutputCheck): string {
  if (check.verdict === 'same') return `The output matches that of ${check.against}.`;
  if (check.verdict === 'unchecked')
    return `The output was not compared with that of ${check.against}: ${check.reason}.`;
  const { buffer, index, member, expected, actual, count } = check.difference;
  const cell = `${buffer}${index.length > 0 ? `[${index.join(', ')}]` : ''}${member}`;
  const others = count > 1 ? `, the first of ${formatNumber(count)} values that differ` : '';
  return `The output differs from that of ${check.against}: ${cell} is ${actual} and not ${expected}${others}.`;
}

export const describeOverruns = ({ name, outOfBounds }: BenchResult): string | undefined =>
  outOfBounds.length > 0
    ? `${name} reaches out of the bounds of ${outOfBounds.join(' and ')}. Trace shows where.`
    : undefined;
