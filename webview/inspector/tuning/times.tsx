// Charts of time: where a pipeline's goes, and how a kernel's has changed.
import type { Chart, ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { sum } from '../../../src/layout/arithmetic.ts';
import { formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { KernelRun } from '../../../src/protocol/panel.ts';
import { speedText } from '../../../src/protocol/summary.ts';
import { Plot } from '../charts/chart.tsx';
import { drawBarLabel } from '../charts/speeds.tsx';
import { Section } from '../controls.tsx';
import type { Store } from '../store.ts';
import type { Theme } from '../theme.ts';

// In pixels.
const ROW = 36;
const THICKNESS = 12;
const AXIS = 30;

const timeTicks = {
  maxTicksLimit: 5,
  maxRotation: 0,
  callback: (value: number | string) => (value ? formatDuration(Number(value)) : '0'),
};

/** The passes on one time line, each starting where the last one ends. */
export function Passes({ store, run }: { store: Store; run: KernelRun }): JSX.Element {
  const passes = store.state.value.runs
    .filter(({ pipeline }) => pipeline === run.pipeline)
    .sort((a, b) => a.result.pass! - b.result.pass!);
  const times = passes.map(({ result }) => result.medianMs);
  const total = sum(times);
  const texts = passes.map(
    ({ result }) =>
      `${formatDuration(result.medianMs)} · ${formatPercent(result.medianMs / total)} · ${speedText(result)}`,
  );
  const longest = passes[times.indexOf(Math.max(...times))]!.result;

  const annotate = ({ ctx, scales: { x, y } }: Chart, theme: Theme): void => {
    for (const [i, { id, result }] of passes.entries()) {
      const at = { left: x!.left, baseline: y!.getPixelForValue(i) - THICKNESS / 2 - 2, width: x!.width };
      drawBarLabel(ctx, { name: result.name, text: texts[i]!, selected: id === run.id }, at, theme);
    }
  };
  const configure = (theme: Theme): ChartConfiguration<'bar'> => ({
    type: 'bar',
    data: {
      labels: passes.map(({ result }) => result.name),
      datasets: [
        {
          data: times.map((ms, i) => [sum(times.slice(0, i)), sum(times.slice(0, i)) + ms]),
          backgroundColor: theme.data,
          barThickness: THICKNESS,
          minBarLength: 2,
          borderRadius: 2,
          borderSkipped: false,
        },
      ],
    },
    options: {
      indexAxis: 'y',
      layout: { padding: { top: 6 } },
      interaction: { mode: 'index', axis: 'y', intersect: false },
      onClick: (_, [element]) => element && store.show({ kind: 'run', id: passes[element.index]!.id }),
      scales: {
        y: { display: false },
        x: { min: 0, max: total, grid: { drawOnChartArea: false }, ticks: { ...timeTicks, align: 'inner' } },
      },
      plugins: { tooltip: { enabled: false } },
    },
    plugins: [{ id: 'names', afterDatasetsDraw: (chart) => annotate(chart, theme) }],
  });
  const label = passes.map(({ result }, i) => `${result.name}: ${texts[i]}`).join('; ');
  return (
    <Section title="Passes">
      <Plot label={label} height={passes.length * ROW + AXIS} data={[label, run.id]} configure={configure} />
      <p class="caption">
        The passes take {formatDuration(total)} in all, and {longest.name} takes{' '}
        {formatPercent(longest.medianMs / total)} of that.
      </p>
    </Section>
  );
}

export function History({ history }: { history: NonNullable<KernelRun['history']> }): JSX.Element {
  const label = `The last ${history.length} runs of this job: ${history.map(({ medianMs }) => formatDuration(medianMs)).join(', ')}.`;
  const configure = (theme: Theme): ChartConfiguration<'line'> => ({
    type: 'line',
    data: {
      labels: history.map(({ time }) => new Date(time).toLocaleString()),
      datasets: [
        {
          data: history.map(({ medianMs }) => medianMs),
          borderColor: theme.data,
          backgroundColor: theme.data,
          borderWidth: 2,
        },
      ],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: { display: false, offset: true },
        y: { beginAtZero: true, border: { display: false }, ticks: timeTicks },
      },
      plugins: { tooltip: { callbacks: { label: ({ raw }) => formatDuration(raw as number) } } },
    },
  });
  return (
    <Section title="History">
      <Plot label={label} height={100} data={history} configure={configure} />
    </Section>
  );
}
