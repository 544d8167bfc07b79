// Results as the Throughput view compares them.
import { formatBandwidth, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { KernelRun } from '../../../src/protocol/panel.ts';
import type { AdapterReport, BandwidthReport, BenchResult, Timing } from '../../../src/protocol/results.ts';
import { hasWrongOutput, shareOfCeiling, speedText } from '../../../src/protocol/summary.ts';

/** One bar of the chart. Speeds are in GB/s. */
export interface Bar {
  readonly id?: string;
  readonly name: string;
  readonly text: string;
  readonly speed: number;
  /** The slowest and the fastest sample. */
  readonly spread: readonly [number, number];
  readonly ceiling: number;
  readonly isUpperBound: boolean;
  readonly selected: boolean;
}

/** An upper bound or a stray sample can be any size. Past this many ceilings it runs off the chart, and leaves the others readable. */
const MAX_BOUND = 1.5;

export const rangeOf = ({ samplesMs }: Timing): [number, number] => [
  samplesMs.reduce((least, ms) => Math.min(least, ms)),
  samplesMs.reduce((most, ms) => Math.max(most, ms)),
];

export function spreadOf(result: Timing & Pick<BenchResult, 'gbPerSecond'>): [number, number] {
  const [fastest, slowest] = rangeOf(result);
  const speedAt = (ms: number): number => ((result.gbPerSecond ?? 0) * result.medianMs) / ms;
  return [speedAt(slowest), speedAt(fastest)];
}

export function barsOf(runs: readonly KernelRun[], selected?: KernelRun): Bar[] {
  return runs.map(({ id, file, result }) => {
    const share = shareOfCeiling(result);
    const hasTwin = runs.some((other) => other.id !== id && other.result.name === result.name);
    const parts = [
      hasWrongOutput(result) ? '⚠ output differs' : [],
      speedText(result),
      share === undefined ? [] : formatPercent(share),
      formatDuration(result.medianMs),
    ];
    return {
      id,
      name: hasTwin ? `${result.name} (${file})` : result.name,
      text: parts.flat().join(' · '),
      speed: result.gbPerSecond ?? 0,
      spread: spreadOf(result),
      ceiling: result.peakGbPerSecond,
      isUpperBound: share === undefined,
      selected: id === selected?.id,
    };
  });
}

export const barOfCopy = (report: BandwidthReport): Bar => ({
  name: 'device copy',
  text: `${formatBandwidth(report.gbPerSecond)} · ${formatDuration(report.medianMs)}`,
  speed: report.gbPerSecond,
  spread: spreadOf(report),
  ceiling: report.gbPerSecond,
  isUpperBound: false,
  selected: true,
});

/** Where the axis ends, with a margin past the ceiling's line. */
export function axisEnd(bars: readonly Bar[]): number {
  const reach = ({ speed, spread, ceiling, isUpperBound }: Bar): number =>
    Math.max(ceiling, isUpperBound ? 0 : speed, Math.min(spread[1], ceiling * MAX_BOUND));
  return Math.max(...bars.map(reach)) * 1.03;
}

const keyOf = ({ name, vendor, architecture, runtime }: AdapterReport): string =>
  JSON.stringify([name, vendor, architecture, runtime]);

export const isSameAdapter = (a: AdapterReport, b: AdapterReport): boolean => keyOf(a) === keyOf(b);

/** Runs that may share a chart: those of one adapter in one runtime. The group of `first` leads. */
export function byAdapter(runs: readonly KernelRun[], first?: AdapterReport): KernelRun[][] {
  const keys = new Set([...(first ? [first] : []), ...runs.map(({ adapter }) => adapter)].map(keyOf));
  return [...keys].map((key) => runs.filter(({ adapter }) => keyOf(adapter) === key));
}
