import { signal } from '@preact/signals';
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

const TOKENS = ['text', 'muted', 'rule', 'data', 'background', 'font'] as const;

/** The stylesheet's `--gm-*` values, which a canvas cannot refer to by name. */
export type Theme = Readonly<Record<(typeof TOKENS)[number], string>>;

function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  return Object.fromEntries(TOKENS.map((token) => [token, style.getPropertyValue(`--gm-${token}`)])) as Theme;
}

// VS Code applies a theme by rewriting the variables on the root element.
const themeChanges = signal(0);
new MutationObserver(() => themeChanges.value++).observe(document.documentElement, { attributeFilter: ['style'] });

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
  useLayoutEffect(() => {
    const theme = readTheme();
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
    canvas.current!.parentElement!.style.height = `${height}px`;
    const chart = new Chart(canvas.current!, configure(theme));
    return () => chart.destroy();
  }, [JSON.stringify(data), height, themeChanges.value]);
  return (
    <div class="plot">
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  );
}
