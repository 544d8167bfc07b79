// The Memory view on a 1 GiB allocation, with the packaged extension in code-server.
// Run with: npm run bench -- memory [webview|dawn] [SIDE]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installCodeServer } from '../scripts/code-server.js';
import { packageExtension } from '../scripts/vsix.js';
import { Workbench } from '../test/editor/workbench.ts';

// SwiftShader cannot allocate a whole GiB.
const [runtime = 'webview', side = '16383'] = process.argv.slice(2);
// In bands, so that no dispatch is long on a software adapter.
const SCRIPT = `import { device, DeviceMemory, f32, inspect, Kernel, ScalarOrPointer, synchronize, u32 } from 'gpu-memory-explorer';
using image = new DeviceMemory(device, f32, [${side}, ${side}]);
const draw = new Kernel(device, \`@compute @workgroup_size(256) fn draw(@builtin(global_invocation_id) id: vec3u) {
  if (band_contains(id)) { band_store_at(id, f32(id.x ^ (top_get() + id.y)) / 7); }
}\`);
for (let top = 0; top < ${side}; top += 256) {
  const band = image.region([top, 0], [Math.min(256, ${side} - top), ${side}]);
  await draw.launch({ threads: [${side}, 256] }, { band, top: new ScalarOrPointer(u32, top) });
  await synchronize(device);
}
inspect(image);
`;

/** Runs in the panel, so that no time of the driver's is counted. */
async function measure(canvas: HTMLCanvasElement, side: number): Promise<Record<string, string>> {
  const frame = window.requestAnimationFrame.bind(window);
  const nextFrame = (): Promise<number> => new Promise(frame);
  const settled = async (): Promise<void> => {
    do await nextFrame();
    while (canvas.ariaBusy === 'true');
  };
  const spread = (times: number[]): string => {
    const at = (share: number): string =>
      times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))]!.toFixed(1);
    return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length}`;
  };

  let received = 0;
  const weigh = (value: unknown): number =>
    value instanceof ArrayBuffer
      ? value.byteLength
      : value instanceof Object
        ? Object.values(value).reduce<number>((all, item) => all + weigh(item), 0)
        : 0;
  // Every message is read once, whether it comes from the extension or through a port from the worker.
  const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')!;
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get(): unknown {
      const data: unknown = get!.call(this);
      received += weigh(data);
      return data;
    },
  });

  // The panel draws in animation frames, and in nothing else.
  let draws: number[] = [];
  window.requestAnimationFrame = (draw) =>
    frame((now) => {
      const start = performance.now();
      draw(now);
      draws.push(performance.now() - start);
    });
  async function gesture(steps: number, wheel: WheelEventInit): Promise<number[]> {
    draws = [];
    const { left, top, width, height } = canvas.getBoundingClientRect();
    for (let i = 0; i < steps; i++) {
      canvas.dispatchEvent(
        new WheelEvent('wheel', { ...wheel, clientX: left + width / 3, clientY: top + height / 3, cancelable: true }),
      );
      await nextFrame();
    }
    await settled();
    return draws;
  }

  const pinch = (deltaY: number): WheelEventInit => ({ deltaY, ctrlKey: true });
  const zooming = await gesture(60, pinch(-4));
  const panningHeat = await gesture(120, { deltaX: 12, deltaY: 8 });
  zooming.push(...(await gesture(75, pinch(-4))));
  const panningValues = await gesture(120, { deltaX: 12, deltaY: 8 });

  const goTo = document.querySelector<HTMLInputElement>('[aria-label="Go to"]')!;
  const jumps: number[] = [];
  const beforeJumps = received;
  for (let i = 1; i <= 40; i++) {
    const [y, x] = [(i * 7919) % side, (i * 104729) % side];
    goTo.value = `${y}, ${x}`;
    const start = performance.now();
    goTo.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
    await settled();
    jumps.push(performance.now() - start);
    const shown = Number(document.querySelector<HTMLInputElement>('[aria-label="Value"]')!.value);
    if (!(Math.abs(shown - (x ^ y) / 7) < 1e-2)) throw new Error(`[${y}, ${x}] shows ${shown}`);
  }
  const perJump = (received - beforeJumps) / jumps.length;
  zooming.push(...(await gesture(140, pinch(4))));

  // Far enough to fill the panel's cache of tiles several times over.
  await gesture(16, pinch(-20));
  for (let i = 0; i < 60; i++)
    await gesture(1, { deltaX: (i % 20 < 10 ? 1 : -1) * 500, deltaY: i % 10 === 9 ? 500 : 0 });

  return {
    'a frame, zooming': spread(zooming),
    'a frame, panning the heat map': spread(panningHeat),
    'a frame, panning values': spread(panningValues),
    'a jump, until drawn': spread(jumps),
    'sent to the panel for a jump': `${(perJump / 1024).toFixed(0)} KiB`,
    'sent to the panel in all': `${(received / 2 ** 20).toFixed(1)} MiB`,
  };
}

installCodeServer();
const folder = mkdtempSync(join(tmpdir(), 'gpumem-bench-'));
const vsix = await packageExtension(folder);
const code = await Workbench.open({
  vsix,
  files: { 'large.gpu.ts': SCRIPT },
  settings: { 'gpuMemory.runtime': runtime, 'gpuMemory.timeoutSeconds': 0 },
});

/** Objects and ArrayBuffers. Under code-server the panel shares its heap with the whole workbench. */
async function heapMb(): Promise<number> {
  const session = await code.page.context().newCDPSession(code.page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  return Math.round((usedSize + backingStorageSize) / 1e6);
}

try {
  await code.openFile('large.gpu.ts');
  await code.command('GPU Memory: Open Inspector');
  await code.panel.getByRole('tab', { name: 'Memory' }).waitFor();
  const before = await heapMb();
  await code.clickLens('Run Script');
  const canvas = code.panel.locator('canvas[role="application"]');
  // A software adapter takes minutes to go through a gigabyte.
  code.page.setDefaultTimeout(900_000);
  const failure = code.panel.getByRole('alert');
  await canvas.or(failure).first().waitFor();
  if (await failure.isVisible()) throw new Error(await failure.innerText());
  const start = performance.now();
  await code.panel.getByRole('button', { name: /^min/ }).waitFor();
  await code.panel.locator('canvas[aria-busy="false"]').waitFor();
  const overview = `${((performance.now() - start) / 1000).toFixed(1)} s`;
  const figures = await canvas.evaluate(measure, Number(side), { timeout: 0 });
  const heap = `${before} MB before the script, ${await heapMb()} MB at the end`;
  console.log(`${(await code.status.innerText()).trim()}, ${side}² f32`);
  console.table({ 'the heat map and statistics of all of it': overview, ...figures, heap });
} finally {
  await code.close();
  rmSync(folder, { recursive: true });
}
