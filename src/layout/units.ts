// How every door writes a quantity for people.

// Made on first use: each takes 4 ms of the extension's activation.
let threeDigits: Intl.NumberFormat | undefined;
let whole: Intl.NumberFormat | undefined;

/** At least three significant digits, and every digit before the point. */
export const formatNumber = (value: number): string =>
  (Math.abs(value) >= 100
    ? (whole ??= new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 }))
    : (threeDigits ??= new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 }))
  ).format(value);

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${formatNumber(bytes / 1024 ** power)} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  if (ms >= 1000) return `${formatNumber(ms / 1000)} s`;
  return ms >= 1 ? `${formatNumber(ms)} ms` : `${formatNumber(ms * 1000)} µs`;
}

export const formatBandwidth = (gbPerSecond: number): string => `${formatNumber(gbPerSecond)} GB/s`;

/** A share from 0 to 1, with a decimal where it is under 10%. */
export const formatPercent = (share: number): string => `${(share * 100).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${Math.abs(count) === 1 ? noun : plural}`;
