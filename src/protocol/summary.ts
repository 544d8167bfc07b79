// How every door puts a result into words.

import { formatBandwidth, formatBytes, formatDuration, formatNumber, formatPercent } from '../layout/units.ts';
import type { AdapterReport, BenchResult } from './results.ts';

/** A stencil of 3 by 3 asks for 5 times its bytes and can still run at the speed of a copy. Past this, few kernels do. */
const HEAVY_REUSE = 8;

/** How many times over a kernel asks for its bytes, where that is so often that the copy ceiling is not its limit. */
export function heavyReuse({ bytes, requestedBytes }: BenchResult): number | undefined {
  return requestedBytes && bytes > 0 && requestedBytes > HEAVY_REUSE * bytes ? requestedBytes / bytes : undefined;
}

/** Undefined where GB/s is only an upper bound: a percentage would claim more than is known. */
export function shareOfCeiling({ bytesFrom, gbPerSecond, peakGbPerSecond }: BenchResult): number | undefined {
  return bytesFrom === 'bound' ? undefined : gbPerSecond / peakGbPerSecond;
}

export const describeAdapter = ({ name, software }: AdapterReport): string =>
  software ? `${name} (a software adapter, not a GPU)` : name;

/** Short enough for a CodeLens. */
export function summarize(result: BenchResult, adapter: AdapterReport): string {
  const share = shareOfCeiling(result);
  const speed = formatBandwidth(result.gbPerSecond);
  const reuse = heavyReuse(result);
  const rating = share === undefined ? [`at most ${speed}`] : [speed, `${formatPercent(share)} of peak`];
  return [
    formatDuration(result.medianMs),
    ...(reuse ? [`each byte used ${formatNumber(reuse)} times`] : rating),
    ...(adapter.software ? ['software adapter'] : []),
  ].join(' · ');
}

/** One sentence. */
export function verdict(result: BenchResult, adapter: AdapterReport): string {
  const share = shareOfCeiling(result);
  const reuse = heavyReuse(result);
  if (reuse) {
    const asks = `it asks for its ${formatBytes(result.bytes)} ${formatNumber(reuse)} times over`;
    return `${result.entry} takes ${formatDuration(result.medianMs)}; ${asks}, so the copy ceiling is not its limit.`;
  }
  const lead = `${result.entry} takes ${formatDuration(result.medianMs)} and moves`;
  const speed = formatBandwidth(result.gbPerSecond);
  const peak = formatBandwidth(result.peakGbPerSecond);
  const device = adapter.software ? 'this software adapter' : 'this GPU';
  return share === undefined
    ? `${lead} at most ${speed}; ${device} copies at ${peak}.`
    : `${lead} ${speed}, ${formatPercent(share)} of the ${peak} at which ${device} copies.`;
}
