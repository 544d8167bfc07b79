import { stringify } from 'csv-stringify/browser/esm/sync';
import type { KernelRun } from './panel.ts';
import { describeCheck } from './summary.ts';

/** A row for each result, or with a sweep, for each of its points. No cell can start a formula. */
export function resultsAsCsv(runs: readonly Pick<KernelRun, 'file' | 'adapter' | 'result'>[]): string {
  const rows = runs.flatMap(({ file, adapter, result }): Record<string, unknown>[] => {
    const {
      name: kernel,
      medianMs,
      warmMs,
      noise,
      samples,
      bytes,
      requestedBytes,
      gbPerSecond,
      peakGbPerSecond,
    } = result;
    const origin = { file, kernel, adapter: adapter.name, software: String(adapter.software), peakGbPerSecond };
    if (!result.sweep) {
      const note = result.checks.map(describeCheck).join(' ');
      return [
        {
          ...origin,
          medianMs,
          warmMs,
          noise,
          samples,
          bytes,
          bytesFrom: result.bytesFrom,
          requestedBytes,
          gbPerSecond,
          note,
        },
      ];
    }
    return result.sweep.points.map(({ point, ...outcome }, i) => ({
      ...origin,
      ...Object.fromEntries(
        Object.entries(point).map(([name, value]) => [
          `sweep ${name}`,
          Array.isArray(value) ? value.join(' × ') : value,
        ]),
      ),
      ...('refusal' in outcome
        ? { note: outcome.refusal }
        : {
            medianMs: outcome.medianMs,
            noise: outcome.noise,
            gbPerSecond: outcome.gbPerSecond,
            note: outcome.check && describeCheck(outcome.check),
          }),
      best: i === result.sweep!.best,
    }));
  });
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) => columns.map((column) => row[column]));
  return stringify([columns, ...cells], { bom: true, escape_formulas: true, cast: { boolean: String } });
}
