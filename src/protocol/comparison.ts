// One run against another, in numbers and in words.
import { formatNumber, formatPercent } from '../layout/units.ts';
import { type Comparison, compareTimes, differingNames } from '../measure/comparison.ts';
import type { KernelRun } from './panel.ts';
import type { AdapterReport, BenchResult } from './results.ts';
import { hasWrongOutput, summarize } from './summary.ts';

/** All that a comparison needs of a run. */
export interface Comparable {
  readonly adapter: Pick<AdapterReport, 'name' | 'runtime'>;
  readonly result: Pick<BenchResult, 'medianMs' | 'noise' | 'inputs'>;
}

export interface RunComparison extends Comparison {
  /** Why the two times say nothing about the kernels. Whoever shows the verdict must show these too. */
  readonly obstacles: readonly string[];
}

export function compareRuns(before: Comparable, after: Comparable, threshold?: number): RunComparison {
  const [from, to] = [before, after].map(({ adapter }) => `${adapter.name} (${adapter.runtime})`);
  const inputs = differingNames(before.result.inputs, after.result.inputs).map((name) => {
    const [was, is] = [before, after].map(({ result }) => result.inputs[name]?.split(' #')[0] ?? 'nothing');
    return was === is ? `${name} has other values or another pitch` : `${name} was ${was} and is ${is}`;
  });
  const obstacles = [...(from === to ? [] : [`the adapter was ${from} and is ${to}`]), ...inputs];
  return { ...compareTimes(before.result, after.result, threshold), obstacles };
}

/** As in "1.8× faster" and "12% slower". */
export function describeChange({ verdict, change }: Comparison): string {
  if (verdict === 'same') return 'the same within noise';
  const factor = Math.max(1 + change, 1 / (1 + change));
  return `${factor < 1.5 ? formatPercent(factor - 1) : `${formatNumber(factor)}×`} ${verdict}`;
}

/** Short enough for a CodeLens. What is wrong comes first. */
export function summarizeRun(run: KernelRun): string {
  const { result, adapter, before } = run;
  const comparison = before && compareRuns(before, run);
  const change = comparison?.obstacles.length
    ? `not comparable with ${before!.label}`
    : comparison && `${describeChange(comparison)}${before.isBaseline ? ' (baseline)' : ''}`;
  return [hasWrongOutput(result) && '⚠ output differs', summarize(result, adapter), change].filter(Boolean).join(' · ');
}
