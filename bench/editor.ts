// Activation time, and the time from a click on Benchmark to its result, with the packaged extension in code-server.
// Run with: npm run bench -- editor
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installCodeServer } from '../scripts/code-server.js';
import { packageExtension } from '../scripts/vsix.js';
import { Workbench } from '../test/editor/workbench.ts';
import { DOUBLE } from '../test/support/shaders.ts';

/** Each of these activates the extension too. */
const WITHOUT_SHADERS = {
  'plain.ts': 'export const answer: number = 42;\n'.repeat(2000),
  'plain.rs': 'struct Point { x: f32, y: f32 }\n'.repeat(2000),
  'plain.cpp': 'int answer() { return 42; }\n'.repeat(2000),
};

async function clickToResultMs(code: Workbench, file: string): Promise<number> {
  await code.openFile(file);
  await code.lens(/GB\/s/).waitFor({ state: 'hidden' });
  await code.clickLens('Benchmark');
  const start = performance.now();
  await code.lens(/GB\/s/).waitFor();
  return Math.round(performance.now() - start);
}

/** VS Code's own figure: loading the bundle plus calling activate(). */
async function activationMs(code: Workbench): Promise<number> {
  await code.command('Developer: Show Running Extensions');
  const row = code.page.locator('.runtime-extensions-editor .extension', { hasText: 'GPU Memory Explorer' });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())![1]);
}

installCodeServer();
const folder = mkdtempSync(join(tmpdir(), 'gpumem-bench-'));
const vsix = await packageExtension(folder);
const rows = [];
for (const runtime of ['webview', 'dawn']) {
  const files = { 'first.wgsl': DOUBLE, 'second.wgsl': DOUBLE };
  const code = await Workbench.open({ vsix, files, settings: { 'gpuMemory.runtime': runtime } });
  try {
    const firstClickMs = await clickToResultMs(code, 'first.wgsl');
    const laterClickMs = await clickToResultMs(code, 'second.wgsl');
    const adapter = (await code.status.innerText()).trim();
    rows.push({ adapter, activationMs: await activationMs(code), firstClickMs, laterClickMs });
  } finally {
    await code.close();
  }
}

const activations = [];
for (const [file, text] of Object.entries(WITHOUT_SHADERS)) {
  const code = await Workbench.open({ vsix, files: { [file]: text } });
  try {
    await code.openFile(file);
    activations.push({ file, activationMs: await activationMs(code), showsGpu: await code.status.isVisible() });
  } finally {
    await code.close();
  }
}
rmSync(folder, { recursive: true });
console.table(rows);
console.table(activations);
