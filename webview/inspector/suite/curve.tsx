import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { formatBandwidth, formatNumber } from '../../../src/layout/units.ts';
import { type Curve, CURVES } from '../../../src/protocol/suite.ts';
import { Plot } from '../charts/chart.tsx';
import type { Theme } from '../theme.ts';

/** The points stand evenly apart, whatever their values. The dashed line is the ceiling. */
export function CurveChart({ curve, ceiling }: { curve: Curve; ceiling: number }): JSX.Element {
  const { title, label } = CURVES[curve.name];
  const labels = curve.points.map(({ x }) => label(x));
  const speeds = curve.points.map(({ gbPerSecond }) => gbPerSecond);
  const configure = (theme: Theme): ChartConfiguration<'line'> => ({
    type: 'line',
    data: {
      labels,
      datasets: [
        { data: speeds, borderColor: theme.data, backgroundColor: theme.data, borderWidth: 2, pointRadius: 3 },
        {
          label: 'copy ceiling',
          data: speeds.map(() => ceiling),
          borderColor: theme.text,
          borderWidth: 1,
          borderDash: [3, 2],
          pointStyle: false,
        },
      ],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: { grid: { drawOnChartArea: false, tickLength: 4 }, ticks: { maxRotation: 0, autoSkipPadding: 6 } },
        y: {
          min: 0,
          border: { display: false },
          ticks: { maxTicksLimit: 5, callback: (value) => (value === 0 ? '0 GB/s' : formatNumber(Number(value))) },
        },
      },
      plugins: {
        tooltip: {
          callbacks: { label: ({ dataset, parsed }) => `${dataset.label ?? ''} ${formatBandwidth(parsed.y!)}`.trim() },
        },
      },
    },
  });
  const spoken = `${title}: ${labels.map((x, i) => `${x}, ${formatBandwidth(speeds[i]!)}`).join('; ')}`;
  return <Plot label={spoken} height={150} data={[curve, ceiling]} configure={configure} />;
}
