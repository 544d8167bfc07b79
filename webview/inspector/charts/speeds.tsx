import type { Chart, ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { formatBandwidth, formatNumber } from '../../../src/layout/units.ts';
import { type Bar, axisEnd } from '../model/speeds.ts';
import type { Theme } from '../theme.ts';
import { Plot } from './chart.tsx';

// In pixels. A row holds a bar and, above it, its name: names beside bars would take half of a narrow panel.
const ROW = 40;
const THICKNESS = 14;
const HEADER = 18;
const AXIS = 24;
const LABEL_GAP = 10;

/** GB/s as bars, each against the ceiling that was measured for it. */
export function SpeedChart({ bars, onSelect }: { bars: readonly Bar[]; onSelect?: (id: string) => void }): JSX.Element {
  const label = bars
    .map(({ name, text, ceiling }) => `${name}: ${text}, ceiling ${formatBandwidth(ceiling)}`)
    .join('; ');
  const configure = (theme: Theme): ChartConfiguration<'bar'> => {
    const fills = bars.map((bar) => fillOf(bar, theme));
    return {
      type: 'bar',
      data: {
        labels: bars.map(({ name }) => name),
        datasets: [
          {
            data: bars.map(({ speed }) => speed),
            barThickness: THICKNESS,
            backgroundColor: fills,
            hoverBackgroundColor: fills,
            borderColor: theme.data,
            hoverBorderColor: theme.text,
            borderWidth: 1,
            borderSkipped: false,
            borderRadius: 2,
          },
        ],
      },
      options: {
        indexAxis: 'y',
        layout: { padding: { top: HEADER } },
        interaction: { mode: 'index', axis: 'y', intersect: false },
        onClick: (_, [element]) => {
          const id = element && bars[element.index]!.id;
          if (id !== undefined) onSelect?.(id);
        },
        scales: {
          y: { display: false },
          x: {
            min: 0,
            max: axisEnd(bars),
            grid: { drawOnChartArea: false, tickLength: 4 },
            ticks: {
              align: 'inner',
              includeBounds: false,
              maxTicksLimit: 7,
              maxRotation: 0,
              callback: (value) => (value === 0 ? '0 GB/s' : formatNumber(Number(value))),
            },
          },
        },
        plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => tooltipOf(bars[dataIndex]!) } } },
      },
      plugins: [
        {
          id: 'ceilings',
          beforeDatasetsDraw: (chart) => drawTracks(chart, bars, theme),
          afterDatasetsDraw: (chart) => drawAnnotations(chart, bars, theme),
        },
      ],
    };
  };
  return <Plot label={label} height={HEADER + bars.length * ROW + AXIS} data={bars} configure={configure} />;
}

const tooltipOf = ({ spread: [slowest, fastest], isUpperBound, ceiling }: Bar): string =>
  `Samples ${isUpperBound ? 'at most ' : ''}${formatNumber(slowest)} to ${formatBandwidth(fastest)}; ceiling ${formatBandwidth(ceiling)}`;

/** Hatched for an upper bound, and paler where not selected. */
function fillOf({ isUpperBound, selected }: Bar, theme: Theme): CanvasPattern {
  const size = 6;
  const tile = new OffscreenCanvas(size, size).getContext('2d')!;
  tile.fillStyle = tile.strokeStyle = theme.data;
  tile.globalAlpha = selected ? 1 : 0.5;
  tile.lineWidth = 1.5;
  if (isUpperBound) tile.stroke(new Path2D('M-1 7L7 -1M-1 1L1 -1M5 7L7 5'));
  else tile.fillRect(0, 0, size, size);
  return tile.createPattern(tile.canvas, 'repeat')!;
}

/** The room that each kernel has left under its ceiling. */
function drawTracks({ ctx, scales: { x, y } }: Chart, bars: readonly Bar[], theme: Theme): void {
  ctx.save();
  ctx.fillStyle = theme.text;
  ctx.globalAlpha = 0.08;
  for (const [i, { ceiling }] of bars.entries()) {
    ctx.fillRect(x!.left, y!.getPixelForValue(i) - THICKNESS / 2, x!.getPixelForValue(ceiling) - x!.left, THICKNESS);
  }
  ctx.restore();
}

function drawAnnotations({ ctx, scales: { x, y } }: Chart, bars: readonly Bar[], theme: Theme): void {
  const at = (speed: number): number => Math.round(Math.min(x!.getPixelForValue(speed), x!.right)) - 0.5;
  ctx.save();
  ctx.strokeStyle = theme.text;
  ctx.textBaseline = 'bottom';
  for (const [i, bar] of bars.entries()) {
    const { spread, ceiling } = bar;
    const middle = Math.round(y!.getPixelForValue(i));
    const baseline = middle - THICKNESS / 2 - 3;
    ctx.setLineDash([]);
    // A whisker that runs off the chart has no cap there.
    const caps = spread.filter((speed) => speed <= x!.max).map((speed) => `M${at(speed)} ${middle - 3.5}v7`);
    ctx.stroke(new Path2D(`M${at(spread[0])} ${middle}H${at(spread[1])}${caps.join('')}`));
    ctx.setLineDash([3, 2]);
    const labelEnd = drawBarLabel(ctx, bar, { left: x!.left, baseline, width: x!.width }, theme);
    const top = labelEnd > at(ceiling) ? baseline : middle - ROW + THICKNESS;
    ctx.stroke(new Path2D(`M${at(ceiling)} ${top}V${middle + THICKNESS}`));
  }
  const { ceiling } = bars[0]!;
  const caption = `copy ceiling ${formatBandwidth(ceiling)}`;
  ctx.font = `11px ${theme.font}`;
  ctx.fillStyle = theme.text;
  ctx.fillText(caption, Math.max(at(ceiling) - ctx.measureText(caption).width, x!.left), HEADER - 6);
  ctx.restore();
}

/** A bar's name, and after it its figures. The name gives way where both do not fit. Returns where they end. */
export function drawBarLabel(
  ctx: CanvasRenderingContext2D,
  { name, text, selected }: Pick<Bar, 'name' | 'text' | 'selected'>,
  { left, baseline, width }: { left: number; baseline: number; width: number },
  theme: Theme,
): number {
  const plain = `12px ${theme.font}`;
  Object.assign(ctx, { textBaseline: 'bottom', font: plain });
  const room = Math.max(width - ctx.measureText(text).width - 2 * LABEL_GAP, width / 3);
  Object.assign(ctx, { font: `${selected ? 600 : 400} ${plain}`, fillStyle: theme.text });
  const shown = shorten(ctx, name, room);
  ctx.fillText(shown, left, baseline);
  const after = left + ctx.measureText(shown).width + LABEL_GAP;
  Object.assign(ctx, { font: plain, fillStyle: theme.muted });
  ctx.fillText(text, after, baseline);
  return after + ctx.measureText(text).width;
}

function shorten(ctx: CanvasRenderingContext2D, text: string, width: number): string {
  const share = width / ctx.measureText(text).width;
  return share >= 1 ? text : `${text.slice(0, Math.floor(text.length * share))}…`;
}
