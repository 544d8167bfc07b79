import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  type ChartType,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from 'chart.js';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { currentTheme, type Theme } from '../theme.ts';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
);

interface PlotProps<T extends ChartType> {
  /** Says what the chart shows, for those who cannot see it. */
  readonly label: string;
  readonly height: number;
  /** Plain data. The chart is redrawn when this, or the theme, changes in value. */
  readonly data: unknown;
  readonly configure: (theme: Theme) => ChartConfiguration<T>;
}

export function Plot<T extends ChartType>({ label, height, data, configure }: PlotProps<T>): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = currentTheme.value;
  useLayoutEffect(() => {
    Chart.defaults.set({ animation: false, maintainAspectRatio: false, color: theme.muted, borderColor: theme.rule });
    Chart.defaults.set('font', { family: theme.font, size: 11 });
    Chart.defaults.set('plugins.tooltip', {
      backgroundColor: theme.background,
      titleColor: theme.text,
      bodyColor: theme.text,
      borderColor: theme.muted,
      borderWidth: 1,
      cornerRadius: 3,
      displayColors: false,
    });
    const chart = new Chart(canvas.current!, configure(theme));
    return () => chart.destroy();
  }, [JSON.stringify(data), height, theme]);
  return (
    <div class="plot" style={{ height: `${height}px` }}>
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  );
}
