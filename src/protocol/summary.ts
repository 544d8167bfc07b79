// How every door puts a result into words.

import { formatBandwidth, formatDuration, formatPercent } from '../layout/units.ts';
import type { AdapterReport, BenchResult } from './results.ts';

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
  return [
    formatDuration(result.medianMs),
    ...(share === undefined ? [`at most ${speed}`] : [speed, `${formatPercent(share)} of peak`]),
    ...(adapter.software ? ['software adapter'] : []),
  ].join(' · ');
}

/** One sentence. */
export function verdict(result: BenchResult, adapter: AdapterReport): string {
  const share = shareOfCeiling(result);
  const lead = `${result.entry} takes ${formatDuration(result.medianMs)} and moves`;
  const speed = formatBandwidth(result.gbPerSecond);
  const peak = formatBandwidth(result.peakGbPerSecond);
  const device = adapter.software ? 'this software adapter' : 'this GPU';
  return share === undefined
    ? `${lead} at most ${speed}; ${device} copies at ${peak}.`
    : `${lead} ${speed}, ${formatPercent(share)} of the ${peak} at which ${device} copies.`;
}
