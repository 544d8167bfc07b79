import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { FILES, HEAD } from '../support/scripts.ts';
import { Workbench } from './workbench.ts';

const TYPED = `import { device, DeviceMemory, f32 } from 'gpu-memory-explorer';
import source from './triple.wgsl';
import grid from './grid.npy';
import bytes from './words.bin';
using image = new DeviceMemory(device, f32, [4, 4]);
console.log(source.trim(), grid.shape, bytes.buffer, device.queue, await image.at([0, 0]).read());
await image.at([0, 0]).write('text');
`;

let code;
beforeAll(async () => {
  const files = {
    ...FILES,
    'speeds.gpu.ts': readFileSync('examples/row-or-column.gpu.ts', 'utf8'),
    'typed.gpu.ts': TYPED,
    'spin.gpu.ts': `console.log('spinning');\nfor (;;);\n`,
    'throws.gpu.ts': `${HEAD}throw new Error('<b>bold</b> [link](command:x)');\n`,
  };
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'webview' } });
});
afterAll(() => code?.close());

const panelText = () => code.panel.locator('body').innerText();
const outputText = async () => (await code.page.locator('.output-view .view-lines').innerText()).replace(/\s/g, ' ');

test('New Script gives a script with completion, which runs from the palette', async () => {
  await code.command('GPU Memory: New Script');
  await code.lens('Run Script').waitFor();
  await code.command('GPU Memory: Run Script');
  await code.lens('1 snapshot').waitFor();
  await expect.poll(outputText).toContain('At the centre: 1');
  await expect.poll(panelText).toContain('image');

  await code.page.locator('.view-line', { hasText: 'A script to start' }).click();
  await code.page.keyboard.press('Control+End');
  await code.page.keyboard.type('image.regi');
  await code.page
    .locator('.suggest-widget .monaco-list-row:has(.codicon-symbol-method)', { hasText: 'region' })
    .waitFor();
  await code.page.keyboard.press('Escape');
});

test('imports are typed with nothing installed, so that only a real mistake is marked', async () => {
  await code.openFile('typed.gpu.ts');
  await code.command('View: Focus Problems (Errors, Warnings, Infos)');
  const problems = code.page.locator('.markers-panel .marker-message-line');
  await problems.filter({ hasText: "'string' is not assignable" }).waitFor();
  expect(await problems.filter({ hasNotText: 'regi' }).count()).toBe(1);
});

test("a script's results are in the Throughput view, and stay through a throw and an endless loop", async () => {
  await code.openFile('speeds.gpu.ts');
  await code.clickLens('Run Script');
  await code.lens('3 results').waitFor();
  const results = /along rows[^]*GB\/s[^]*down columns[^]*GB\/s[^]*copy[^]*GB\/s/;
  await expect.poll(panelText).toMatch(results);

  await code.openFile('throws.gpu.ts');
  await code.clickLens('Run Script');
  await code.lens('Failed').waitFor();
  await expect.poll(panelText).toContain('Line 2: Error: <b>bold</b> [link](command:x)');

  await code.openFile('spin.gpu.ts');
  await code.clickLens('Run Script');
  await expect.poll(outputText).toContain('spinning');
  await code.clickLens('Cancel');
  await expect.poll(outputText).toContain('Cancelled.');
  expect(await panelText()).toMatch(results);

  await code.panel.getByRole('button', { name: 'Run along rows again' }).click();
  await expect.poll(outputText).toContain('Done in');
});
