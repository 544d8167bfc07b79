import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { counted, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { Timing } from '../../../src/protocol/results.ts';
import { rangeOf } from '../model/speeds.ts';
import type { Theme } from '../theme.ts';
import { Plot } from './chart.tsx';

/** The axis spans at least this much either side of the median, so that steady samples look steady. */
const LEAST_SPAN = 0.02;

const signed = new Intl.NumberFormat('en-US', {
  style: 'percent',
  signDisplay: 'exceptZero',
  maximumFractionDigits: 1,
});

/** Each sample against the median, in the order taken, which shows drift and outliers as a histogram would not. */
export function SampleChart({ timing }: { timing: Timing }): JSX.Element {
  const { samplesMs, medianMs, samples, noise } = timing;
  const [fastest, slowest] = rangeOf(timing).map(formatDuration);
  const summary = `${counted(samples, 'sample')} from ${fastest} to ${slowest}, with ${formatPercent(noise)} noise.`;
  const configure = (theme: Theme): ChartConfiguration<'scatter'> => ({
    type: 'scatter',
    data: {
      datasets: [
        {
          data: samplesMs.map((ms, i) => ({ x: i + 1, y: ms / medianMs - 1 })),
          backgroundColor: theme.data,
          borderWidth: 0,
          pointRadius: 2.5,
        },
      ],
    },
    options: {
      interaction: { mode: 'nearest', intersect: false },
      scales: {
        x: { display: false, min: 0, max: samplesMs.length + 1 },
        y: {
          suggestedMin: -LEAST_SPAN,
          suggestedMax: LEAST_SPAN,
          border: { display: false },
          grid: { color: ({ tick }) => (tick.value === 0 ? theme.muted : theme.rule) },
          ticks: {
            maxTicksLimit: 5,
            callback: (value) => (value === 0 ? `median ${formatDuration(medianMs)}` : signed.format(Number(value))),
          },
        },
      },
      plugins: {
        tooltip: {
          callbacks: { label: ({ dataIndex }) => `Sample ${dataIndex + 1}: ${formatDuration(samplesMs[dataIndex]!)}` },
        },
      },
    },
  });
  return (
    <>
      <Plot label={summary} height={110} data={samplesMs} configure={configure} />
      <p class="caption">{summary}</p>
    </>
  );
}
