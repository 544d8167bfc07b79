import type { Chart, ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import type { Sweep } from '../../../src/protocol/results.ts';
import { Plot } from '../charts/chart.tsx';
import type { Theme } from '../theme.ts';
import { type Cell, formatterOf, gridOf, type SweepGrid } from './sweep-model.ts';

// In pixels.
const CELL_HEIGHT = 30;
const AXES = 48;

const MARKS = { best: '★ ', wrong: '✕ ', right: '', refused: '' };

interface Props {
  readonly sweep: Sweep;
  readonly chosen: number;
  readonly onChoose: (index: number) => void;
}

/** A curve for one axis, and a heat map for more. */
export function SweepChart(props: Props): JSX.Element {
  const { sweep, chosen } = props;
  const grid = gridOf(sweep);
  const isCurve = grid.rows.length === 1;
  const label = grid.rows
    .map(
      (row) =>
        `${row.label} ${row.cells.map((cell, x) => `${grid.columns[x]}: ${MARKS[cell.state]}${cell.text}`).join(', ')}`,
    )
    .join('; ');
  return (
    <Plot
      label={`${grid.down && `${grid.down} by `}${grid.across}. ${label}`}
      height={isCurve ? 210 : AXES + Math.min(grid.rows.length * CELL_HEIGHT, 900)}
      data={[sweep, chosen]}
      configure={(theme) => (isCurve ? curve : heatMap)(grid, props, theme)}
    />
  );
}

const title = (text: string): object => ({ display: true, text, padding: 2 });

function curve(
  { across, columns, rows }: SweepGrid,
  { sweep, chosen, onChoose }: Props,
  theme: Theme,
): ChartConfiguration<'line'> {
  const { cells } = rows[0]!;
  const format = formatterOf(sweep);
  const mark = (chart: Chart): void => {
    const { ctx, scales, chartArea } = chart;
    Object.assign(ctx, { textAlign: 'center', textBaseline: 'bottom', font: `600 12px ${theme.font}` });
    for (const [x, { state, value, text }] of cells.entries()) {
      if (state === 'right') continue;
      ctx.fillStyle = state === 'best' ? theme.text : theme.muted;
      const y = value === undefined ? chartArea.bottom - 4 : scales.y!.getPixelForValue(value) - 8;
      ctx.fillText(state === 'wrong' ? '✕ wrong' : MARKS[state] + text, scales.x!.getPixelForValue(x), y);
    }
  };
  return {
    type: 'line',
    data: {
      labels: [...columns],
      datasets: [
        {
          data: cells.map(({ value }) => value ?? null),
          borderColor: theme.data,
          borderWidth: 2,
          pointBackgroundColor: cells.map(({ state }) => (state === 'wrong' ? theme.background : theme.data)),
          pointBorderColor: cells.map(({ index }) => (index === chosen ? theme.text : theme.data)),
          pointRadius: cells.map(({ index }) => (index === chosen ? 5 : 3)),
        },
      ],
    },
    options: {
      layout: { padding: { top: 16 } },
      interaction: { mode: 'index', intersect: false },
      onClick: ({ x }, _, { scales }) => onChoose(cells[scales.x!.getValueForPixel(x!)!]?.index ?? chosen),
      scales: {
        x: { offset: true, title: title(across), grid: { display: false } },
        y: {
          beginAtZero: true,
          border: { display: false },
          ticks: { maxTicksLimit: 5, callback: (value) => (value ? format(Number(value)) : '0') },
        },
      },
      plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => cells[dataIndex]!.text } } },
    },
    plugins: [{ id: 'marks', afterDatasetsDraw: mark }],
  };
}

function heatMap(grid: SweepGrid, { chosen, onChoose }: Props, theme: Theme): ChartConfiguration<'line'> {
  const { across, down, columns, rows } = grid;
  const draw = ({ ctx, chartArea: { left, top, width, height } }: Chart): void => {
    const [w, h] = [width / columns.length, height / rows.length];
    for (const [y, { cells }] of rows.entries()) {
      for (const [x, cell] of cells.entries())
        drawCell(ctx, cell, new DOMRect(left + x * w + 1, top + y * h + 1, w - 2, h - 2), cell.index === chosen, theme);
    }
  };
  const axis = (labels: readonly string[], name: string): object => ({
    type: 'category',
    labels,
    offset: true,
    title: title(name),
    grid: { display: false },
    border: { display: false },
  });
  return {
    type: 'line',
    data: { datasets: [] },
    options: {
      onClick: ({ x, y }, _, { scales }) =>
        onChoose(rows[scales.y!.getValueForPixel(y!)!]?.cells[scales.x!.getValueForPixel(x!)!]?.index ?? chosen),
      scales: {
        x: axis(columns, across),
        y: axis(
          rows.map(({ label }) => label),
          down,
        ),
      },
    },
    plugins: [{ id: 'cells', afterDraw: draw }],
  };
}

/** The faster, the stronger its colour. A wrong point has none, however fast it is. */
function drawCell(
  ctx: CanvasRenderingContext2D,
  { state, share = 0, text }: Cell,
  box: DOMRect,
  isChosen: boolean,
  theme: Theme,
): void {
  const isRight = state === 'right' || state === 'best';
  ctx.save();
  ctx.fillStyle = isRight ? theme.data : theme.text;
  ctx.globalAlpha = isRight ? 0.08 + 0.55 * share ** 2 : 0.04;
  ctx.fillRect(box.x, box.y, box.width, box.height);
  Object.assign(ctx, { globalAlpha: 1, textAlign: 'center', textBaseline: 'middle', strokeStyle: theme.text });
  if (isChosen) ctx.strokeRect(box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
  ctx.font = `${state === 'best' ? 600 : 400} 11px ${theme.font}`;
  ctx.fillStyle = isRight ? theme.text : theme.muted;
  const whole = MARKS[state] + text;
  const fits = ctx.measureText(whole).width < box.width && box.height > 10;
  ctx.fillText(fits ? whole : MARKS[state].trim(), box.x + box.width / 2, box.y + box.height / 2);
  ctx.restore();
}
