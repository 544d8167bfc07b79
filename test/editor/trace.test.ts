import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { RACY } from '../support/racy.ts';
import { Workbench } from './workbench.ts';

let code;
beforeAll(async () => {
  const files = { 'tiled.wgsl': readFileSync('examples/transpose-tiled.wgsl', 'utf8'), 'racy.wgsl': RACY };
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'webview' } });
});
afterAll(() => code?.close());

const access = () => code.panel.getByRole('region', { name: 'Access', exact: true });

test('a click on Trace marks the costly line, and draws its banks', async () => {
  await code.openFile('tiled.wgsl');
  await code.clickLens('Trace');
  await code.lens('1 costly access').waitFor();
  await code.lens('tile: 32-way bank conflict').waitFor();
  await access().getByRole('img', { name: '32 active lanes over 32 wavefronts' }).waitFor();
  expect(await access().innerText()).toContain('Pad each row of tile from 32 to 33 elements');
  await access().getByRole('button', { name: 'Next request' }).click();
  await expect.poll(() => access().innerText()).toMatch(/\b2 of \d+/);
});

test('a click on an access shows it, and a click on a cell shows who touched it', async () => {
  await code.page
    .locator('.view-line', { hasText: '= src[' })
    .getByText(/^\s*src\b/)
    .click();
  await access().getByRole('img', { name: '32 active lanes over 4 sectors' }).waitFor();
  await code.panel.getByLabel(/^Reads of src/).click({ position: { x: 2, y: 2 } });
  await expect
    .poll(() => code.panel.getByLabel('Touches').innerText())
    .toMatch(/src\[0\]\[0\][^]*Line \d+: \d+ loads by invocations from \(0, 0, 0\)/);
});

test('findings are in Problems with both lines of a race, until an edit', async () => {
  await code.openFile('racy.wgsl');
  await code.command('GPU Memory: Trace Kernel');
  await code.lens('2 errors').waitFor();
  await code.command('View: Focus Problems (Errors, Warnings, Infos)');
  const problems = () => code.page.locator('.markers-panel').innerText();
  await expect.poll(problems).toMatch(/Index 100 is out of bounds of dst, whose length is 100/);
  await expect.poll(problems).toMatch(/No workgroupBarrier\(\)[^]*The other access/);

  await code.replaceLine('// No barrier', '  workgroupBarrier();');
  await code.lens('Before your edit').waitFor();
  await expect.poll(() => code.page.locator('.squiggly-error').count()).toBe(0);
  await code.panel.getByRole('button', { name: 'Trace again' }).click();
  await code.lens(/^1 error$/).waitFor();
});
