import { counted, formatBandwidth, formatBytes, formatNumber, formatPercent } from '../layout/units.ts';
import type { AdapterReport, Timing } from './results.ts';

/** One of the library's algorithms on this device: a yardstick for a kernel that does the same job. */
export interface SuiteResult extends Timing {
  /** Starts with the algorithm's name. */
  readonly name: string;
  /** The least that the job must read plus write. A sort moves several times this. */
  readonly bytes: number;
  readonly gbPerSecond: number;
  /** Whether the output was what the host worked out. */
  readonly verified: boolean;
}

export type CurveName = 'size' | 'stride' | 'offset' | 'pitch' | 'bank stride';

export interface Curve {
  readonly name: CurveName;
  readonly points: readonly { readonly x: number; readonly gbPerSecond: number }[];
}

export interface SuiteReport {
  readonly adapter: AdapterReport;
  readonly peakGbPerSecond: number;
  /** The 4-byte elements in each array. */
  readonly elements: number;
  readonly results: readonly SuiteResult[];
  readonly curves: readonly Curve[];
}

export interface SuiteJobs {
  suite(job: { readonly quick?: boolean }): SuiteReport;
}

export interface SuiteState {
  readonly suite?: SuiteReport;
}

export interface SuiteSubject {
  readonly kind: 'suite';
}

export interface SuiteRequests {
  runSuite(): unknown;
}

interface CurveWords {
  readonly title: string;
  /** What was timed. */
  readonly method: string;
  readonly label: (x: number) => string;
}

const bytes = (x: number): string => `${x} B`;
const words = (x: number): string => counted(x, 'word');

/** The row that the curve by pitch copies. It is no whole number of sectors, as few real rows are. */
export const ROW_BYTES = 200;

export const CURVES: Record<CurveName, CurveWords> = {
  size: {
    title: 'Size',
    method: 'Reads of one range, over and over. Each step down is a cache outgrown.',
    label: formatBytes,
  },
  stride: { title: 'Stride', method: 'Each thread reads one word, this far from its neighbour’s.', label: words },
  offset: { title: 'Offset', method: 'A copy of words that starts this far into both buffers.', label: bytes },
  pitch: { title: 'Pitch', method: `A copy of rows of ${ROW_BYTES} B that are this far apart.`, label: bytes },
  'bank stride': {
    title: 'Bank stride',
    method: 'Each thread reads workgroup memory, this far from its neighbour.',
    label: words,
  },
};

/** One sentence. */
export function curveVerdict({ name, points }: Curve): string {
  const ranked = points.toSorted((a, b) => b.gbPerSecond - a.gbPerSecond);
  const [best, worst] = [ranked[0]!, ranked.at(-1)!];
  const { label } = CURVES[name];
  const slowest = `${formatPercent(worst.gbPerSecond / best.gbPerSecond)} of that at ${label(worst.x)}`;
  return `${formatBandwidth(best.gbPerSecond)} at ${label(best.x)}, and ${slowest}.`;
}

/** One sentence. */
export function suiteVerdict({ results, elements, peakGbPerSecond, adapter }: SuiteReport): string {
  const wrong = results.filter(({ verified }) => !verified).map(({ name }) => name);
  if (wrong.length > 0) return `Wrong output from ${wrong.join('; ')}.`;
  const device = adapter.software ? 'this software adapter' : 'this GPU';
  return `All ${results.length} outputs are right, on arrays of ${formatNumber(elements)} elements; ${device} copies at ${formatBandwidth(peakGbPerSecond)}.`;
}
