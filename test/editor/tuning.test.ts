import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { mapping, withBlock } from '../support/bench.ts';
import { KERNELS } from '../support/kernels.ts';
import { Workbench } from './workbench.ts';

const files = {
  'tiled.wgsl': withBlock(
    'buffers: { params: { value: { n: 64 } } }',
    readFileSync('examples/transpose-tiled.wgsl', 'utf8'),
  ),
  'sweep.wgsl': withBlock('threads: 256\nsweep:\n  K: [2, 3]', `const K = 2.0;\n${mapping('dst[i] = K * src[i];')}`),
  'guessed.wgsl': KERNELS['a guard and an offset'].source,
  'newer.gpumem.json': '{ "version": 99 }',
};

let code;
beforeAll(async () => {
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.rerunOnSave': true } });
});
afterAll(() => code?.close());

const button = (name) => code.panel.getByRole('button', { name, exact: true });
const verdicts = () => code.panel.getByRole('list', { name: 'Verdicts' }).innerText();
const editorText = async () => (await code.page.locator('.view-lines').first().innerText()).replaceAll('\u00a0', ' ');

test('padding the tile is held against the baseline, on saving, with the change in bank conflicts', async () => {
  await code.openFile('tiled.wgsl');
  await code.clickLens('Benchmark');
  await button('Pin as the baseline').click();
  await expect.poll(verdicts).toContain('This is the baseline');

  await code.replaceLine('var<workgroup>', 'var<workgroup> tile: array<array<f32, TILE + 1>, TILE>;');
  await code.page.keyboard.press('Control+S');
  await expect.poll(verdicts).toMatch(/(faster than|slower than|same within noise as) the baseline/);
  await expect.poll(verdicts).toContain('The output matches that of the baseline');
  await expect.poll(verdicts).toContain('workgroup load wavefronts 4,096 → 128');
  await code.lens(/\(baseline\)/).waitFor();
});

test('a wrong answer is flagged, and its first cell opens in the Memory view', async () => {
  await code.replaceLine(
    'tile[thread.x][row]',
    'dst[(corner.x + row) * params.n + corner.y + thread.x] = tile[row][thread.x];',
  );
  await code.clickLens('Benchmark');
  await expect.poll(verdicts).toMatch(/output differs from that of the baseline: dst\[0, 1\] is/);
  await code.lens(/output differs/).waitFor();
  await button('Show that cell').click();
  await expect.poll(() => code.panel.getByRole('tabpanel', { name: 'Memory' }).innerText()).toContain('[0, 1]');
});

test('history survives a reload', async () => {
  await code.page.reload();
  await code.openFile('tiled.wgsl');
  await code.clickLens(/output differs.*\(baseline\)/);
  await expect.poll(verdicts).toContain('the baseline');
});

test('a guess is changed in the form, and written into the shader', async () => {
  await code.openFile('guessed.wgsl');
  await code.clickLens('Benchmark');
  const field = (name) => code.panel.getByRole('textbox', { name, exact: true });
  await field('p.v').fill('1000');
  await button('Run With These').click();
  await expect.poll(() => field('a.length').inputValue()).toBe('1000');
  expect(await verdicts()).toContain('Not comparable');
  await button('Write Run Block').click();
  await expect.poll(editorText).toContain('p: {value: {v: 1000, u: 0}}');
});

test("a sweep's best point is written back, and its results are saved and opened", async () => {
  await code.openFile('sweep.wgsl');
  await code.clickLens('Benchmark');
  await code.lens(/best at K = 2/).waitFor();
  expect(await code.panel.getByRole('region', { name: 'Sweep' }).innerText()).toContain(
    '✕ marks the 1 with another output',
  );

  for (const [format, name] of [
    ['JSON', 'results.gpumem.json'],
    ['CSV', 'results.csv'],
    ['PNG', 'main.png'],
  ]) {
    await button(`Save as ${format}`).click();
    await expect.poll(() => code.page.locator('.quick-input-box input').inputValue()).toContain(name);
    await code.page.keyboard.press('Enter');
    await code.page.locator('.statusbar-item', { hasText: `Saved ${name}` }).waitFor();
  }
  expect(readFileSync(join(code.folder, 'main.png'), 'latin1')).toMatch(/^\x89PNG/);
  expect(readFileSync(join(code.folder, 'results.csv'), 'utf8')).toContain('sweep K');
  expect(readFileSync(join(code.folder, 'results.gpumem.json'), 'utf8')).not.toContain('@compute');

  await button('Use This Point').click();
  await expect.poll(editorText).not.toContain('sweep');

  async function openSaved(name) {
    await code.page.locator('.explorer-folders-view').getByText(name, { exact: true }).click({ button: 'right' });
    await code.page.getByRole('menuitem', { name: 'Open Saved Results' }).hover();
    await code.page.keyboard.press('Enter');
  }
  await openSaved('results.gpumem.json');
  await code.panel.getByText('tiled.wgsl in results.gpumem.json').first().waitFor();
  await openSaved('newer.gpumem.json');
  await code.notification('is in format 99').waitFor();
});
