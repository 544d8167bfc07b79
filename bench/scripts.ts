// How soon a script's result shows, through each door, and what many dereferences cost.
// Run with: npm run bench -- scripts [cli] [editor]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installCodeServer } from '../scripts/code-server.js';
import { root } from '../scripts/project.js';
import { packageExtension } from '../scripts/vsix.js';
import { median } from '../src/measure/statistics.ts';
import { Workbench } from '../test/editor/workbench.ts';

const ROUNDS = 7;
const HEAD = `import { copy, device, deviceMalloc, f32, inspect, Kernel } from 'gpu-memory-explorer';\n`;

/** Each run labels its snapshot with its own number, so that the panel shows when it is in. */
const SMALL = `${HEAD}using p = deviceMalloc(device, f32, 1024);
await new Kernel(device, '@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { p_store(id.x, f32(id.x)); }')
  .launch({ threads: 1024 }, { p });
inspect({ ['run_' + (globalThis.runs = (globalThis.runs ?? 0) + 1)]: p });
`;

const DEREFERENCES = `${HEAD}using p = deviceMalloc(device, f32, 2 ** 20);
const many = (make) => Promise.all(Array.from({ length: 10_000 }, (_, i) => make(i)));
const jobs = {
  'one read': () => p.at(5).read(),
  '10,000 bare promises': () => { const later = p.at(5).read(); return many((i) => later.then(() => i)); },
  '10,000 reads': () => many((i) => p.at(97 * i).read()),
  '10,000 writes': () => many((i) => p.at(97 * i).write(i)),
  '100 reads, one by one': async () => { for (let i = 0; i < 100; i++) await p.at(97 * i).read(); },
};
for (const [name, job] of Object.entries(jobs)) {
  const times = [];
  for (const begun = performance.now(); times.length < 41 && performance.now() - begun < 1500; ) {
    const start = performance.now();
    await job();
    times.push(performance.now() - start);
  }
  console.log(name + ':', times.sort((a, b) => a - b)[times.length >> 1].toFixed(2), 'ms');
}
`;

const FILES = {
  'small.gpu.ts': SMALL,
  'dereferences.gpu.ts': DEREFERENCES,
  'data.bin': new Uint8Array(64 * 2 ** 20),
  'data.gpu.ts': `import bytes from './data.bin';\n${SMALL}console.log(bytes.length);`,
  'busy.gpu.ts': `${SMALL}for (let i = 0; i < 10_000; i++) { using q = deviceMalloc(device, f32, 4); console.log(i); }`,
};
const TIMED = ['small.gpu.ts', 'data.gpu.ts', 'busy.gpu.ts'];

function commandLine(folder: string): void {
  for (const [name, contents] of Object.entries(FILES)) writeFileSync(join(folder, name), contents);
  const gpumem = (file: string): string =>
    execFileSync(process.execPath, [join(root, 'dist', 'cli.js'), 'run', file], { cwd: folder, encoding: 'utf8' });
  console.log(gpumem('dereferences.gpu.ts'));
  for (const file of TIMED) {
    const times = Array.from({ length: ROUNDS }, () => {
      const start = performance.now();
      gpumem(file);
      return performance.now() - start;
    });
    console.log(`gpumem run ${file}: ${Math.round(median(times))} ms`);
  }
}

/** From the release of the button until the panel has the run's value, by the browser's own clock. */
async function clickToResultMs(code: Workbench, number: number): Promise<number> {
  await code.lens('Cancel').waitFor({ state: 'hidden' });
  await code.page.evaluate(() =>
    addEventListener('mouseup', () => (sessionStorage.clicked = Date.now()), { capture: true, once: true }),
  );
  await code.clickLens('Run Script');
  const shown = await code.panel.locator('body').evaluate(async (body: HTMLElement, name: string) => {
    while (!body.textContent.includes(name)) await new Promise((resolve) => setTimeout(resolve, 2));
    return Date.now();
  }, `run_${number}`);
  return shown - Number(await code.page.evaluate(() => sessionStorage.clicked));
}

async function editor(folder: string): Promise<void> {
  installCodeServer();
  const vsix = await packageExtension(folder);
  for (const runtime of ['webview', 'dawn']) {
    const code = await Workbench.open({ vsix, files: FILES, settings: { 'gpuMemory.runtime': runtime } });
    try {
      let runs = 0;
      for (const file of TIMED) {
        await code.openFile(file);
        const times = [];
        for (let i = 0; i <= (file === TIMED[0] ? ROUNDS : 1); i++) times.push(await clickToResultMs(code, ++runs));
        console.log(`${runtime}, ${file}: ${times[0]} ms at first, then ${median(times.slice(1))} ms`);
      }
    } finally {
      await code.close();
    }
  }
}

const folder = mkdtempSync(join(tmpdir(), 'gpumem-bench-'));
const wanted = (name: string): boolean => process.argv.length === 2 || process.argv.includes(name);
if (wanted('cli')) commandLine(folder);
if (wanted('editor')) await editor(folder);
rmSync(folder, { recursive: true });
