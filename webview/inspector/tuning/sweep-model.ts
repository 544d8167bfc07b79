// A sweep as its chart and its table lay it out: the last axis across, and every other down.
import type { SweepValue } from '../../../src/formats/sweep.ts';
import { formatBandwidth, formatDuration } from '../../../src/layout/units.ts';
import type { Sweep, SweepPoint } from '../../../src/protocol/results.ts';

export interface Cell {
  readonly index: number;
  readonly state: 'best' | 'right' | 'wrong' | 'refused';
  /** In the unit that the sweep is ranked by. */
  readonly value?: number;
  /** Its speed as a share of the best point's. */
  readonly share?: number;
  readonly text: string;
}

export interface SweepGrid {
  readonly across: string;
  readonly down: string;
  readonly columns: readonly string[];
  readonly rows: readonly { readonly label: string; readonly cells: readonly Cell[] }[];
}

const valueText = (value: SweepValue | undefined): string => [value].flat().join('×');

export const formatterOf = ({ rankedBy }: Sweep): ((value: number) => string) =>
  rankedBy === 'time' ? formatDuration : formatBandwidth;

export function gridOf(sweep: Sweep): SweepGrid {
  const { points, best, rankedBy } = sweep;
  // An axis of one value tells no points apart.
  const varied = sweep.axes.filter(({ values }) => values.length > 1);
  const [across = sweep.axes[0]!, ...down] = varied.toReversed();
  const valueOf = (point?: SweepPoint): number | undefined =>
    !point || 'refusal' in point ? undefined : rankedBy === 'time' ? point.medianMs : (point.gbPerSecond ?? undefined);
  const top = valueOf(points[best ?? -1]);

  const cells = points.map((point, index): Cell => {
    const value = valueOf(point);
    if ('refusal' in point || value === undefined)
      return { index, state: 'refused', text: 'refusal' in point ? 'refused' : 'idle' };
    const state = index === best ? 'best' : point.check?.verdict === 'different' ? 'wrong' : 'right';
    return {
      index,
      state,
      value,
      share: top && (rankedBy === 'time' ? top / value : value / top),
      text: formatterOf(sweep)(value),
    };
  });
  const width = across.values.length;
  down.reverse();
  return {
    across: across.name,
    down: down.map(({ name }) => name).join(', '),
    columns: across.values.map(valueText),
    rows: Array.from({ length: Math.ceil(cells.length / width) }, (_, row) => ({
      label: down.map(({ name }) => valueText(points[row * width]!.point[name])).join(', '),
      cells: cells.slice(row * width, (row + 1) * width),
    })),
  };
}
