import type { JSX } from 'preact';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';

const MARGIN = 16;

/** The view's first chart, on the theme's background: a transparent one would be unreadable on a page of the other shade. */
async function chartAsPng(): Promise<ArrayBuffer> {
  const chart = document.querySelector<HTMLCanvasElement>('.plot canvas')!;
  const page = new OffscreenCanvas(chart.width + 2 * MARGIN, chart.height + 2 * MARGIN);
  const context = page.getContext('2d')!;
  context.fillStyle = getComputedStyle(document.body).backgroundColor;
  context.fillRect(0, 0, page.width, page.height);
  context.drawImage(chart, MARGIN, MARGIN);
  return (await page.convertToBlob()).arrayBuffer();
}

/** @param runs those on the chart */
export function Share({ runs, name, host }: { runs: readonly KernelRun[]; name: string; host: HostApi }): JSX.Element {
  const ids = runs.map(({ id }) => id);
  const actions = {
    JSON: () => host.saveResults(ids, 'json'),
    CSV: () => host.saveResults(ids, 'csv'),
    PNG: () => void chartAsPng().then((png) => host.saveChart(name, png)),
  };
  return (
    <span class="share">
      Save as
      {Object.entries(actions).map(([format, save]) => (
        <button class="link" aria-label={`Save as ${format}`} onClick={save}>
          {format}
        </button>
      ))}
    </span>
  );
}
