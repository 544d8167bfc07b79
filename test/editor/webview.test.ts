import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { BROKEN, DOUBLE, LONG } from '../support/shaders.ts';
import { Workbench } from './workbench.ts';

let code;
beforeAll(async () => {
  const files = { 'double.wgsl': DOUBLE, 'broken.wgsl': BROKEN, 'long.wgsl': LONG };
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'webview' } });
});
afterAll(() => code?.close());

const panelText = () => code.panel.locator('body').innerText();
const startLongJob = async () => {
  await code.openFile('long.wgsl');
  await code.page.getByRole('button', { name: 'Benchmark Kernel' }).click();
  await code
    .lens(/Timing (twice|more)/)
    .first()
    .waitFor();
};

test('the calculator works from the palette, with no GPU started', async () => {
  await code.command('GPU Memory: Open Inspector');
  await code.panel.getByLabel(/^Shape/).fill('42, 11, 3');
  await code.panel.getByLabel(/^Type/).fill('f32');
  await code.panel.getByLabel(/^Align rows/).fill('128');
  // A slice is 11 rows of 128 bytes.
  await expect.poll(panelText).toMatch(/\b1,?408\b/);
  expect(await code.status.isVisible()).toBe(false);
});

test('a click on the lens gives a result in the lens and in the panel', async () => {
  await code.openFile('double.wgsl');
  await code.clickLens('Benchmark');
  await code.lens(/GB\/s/).waitFor();
  const [speed] = /[\d.,]+\sGB\/s/.exec(await code.lens(/GB\/s/).innerText());
  expect(parseFloat(speed)).toBeGreaterThan(0);
  await expect.poll(panelText).toContain(speed.replace(/\s/, ' '));
  expect(await code.status.innerText()).toContain('Webview');
});

test('an edit marks the result as old', async () => {
  await code.replaceLine('2.0 * src', 'dst[id.x] = 3.0 * src[id.x];');
  await expect.poll(() => code.lens(/GB\/s/).innerText()).toContain('Before your edit');
});

test('a compile error is marked on its line until it is edited away', async () => {
  await code.openFile('broken.wgsl');
  await code.clickLens('Benchmark');
  await code.lens('Failed').waitFor();
  await expect.poll(panelText).toContain('Line 13:');
  const squiggles = () => code.page.locator('.squiggly-error').count();
  await expect.poll(squiggles).toBeGreaterThan(0);
  await code.replaceLine('true * src', 'dst[id.x] = src[id.x];');
  await expect.poll(squiggles).toBe(0);
});

test('the notification cancels a job', async () => {
  await startLongJob();
  await code.notification('Benchmark of long.wgsl').getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(() => code.lens('Cancel').count()).toBe(0);
  expect(await code.lens(/GB\/s|Failed/).count()).toBe(0);
});

test('closing the panel in mid-run says so, and the next run works', async () => {
  await startLongJob();
  await code.closeInspector();
  await code.notification('The inspector was closed').waitFor();
  await code.openFile('double.wgsl');
  await code.lens('Before your edit').waitFor();
  await code.clickLens('Benchmark');
  await code.lens(/GB\/s/).filter({ hasNotText: 'Before your edit' }).waitFor();
  await expect.poll(panelText).toMatch(/twice[^]*GB\/s/);
});

test('an example opens as an unsaved copy', async () => {
  await code.command('GPU Memory: Open Example');
  await code.page.getByPlaceholder('Open a copy of an example').fill('transpose-naive');
  await code.pick('transpose-naive.wgsl');
  const editor = code.page.locator('.monaco-editor[data-uri^="untitled:"]');
  await expect.poll(() => editor.innerText()).toMatch(/transpose/i);
});
