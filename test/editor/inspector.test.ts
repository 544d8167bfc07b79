import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { Workbench } from './workbench.ts';

const kernel = (name, bytes = '') => `/* gpumem
workgroups: 10
${bytes}
buffers:
  image: { shape: [10, 10], pitch: 256 }
  cloud: { length: 8 }
*/
struct Cloud { count: u32, points: array<vec3f> }
@group(0) @binding(0) var<storage, read_write> image: array<f32>;
@group(0) @binding(1) var<storage, read> cloud: Cloud;

@compute @workgroup_size(10)
fn ${name}(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) x: u32) {
  image[row.x * 64 + x] = cloud.points[0].x;
}
`;

let code;
const refusals = [];
beforeAll(async () => {
  const files = { 'bound.wgsl': kernel('bound'), 'declared.wgsl': kernel('declared', 'bytes: 404') };
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'webview' } });
  code.page.on('console', (message) => /Content Security Policy/.test(message.text()) && refusals.push(message.text()));
  await code.openFile('bound.wgsl');
  await code.lens('Benchmark').waitFor();
  await code.command('GPU Memory: Open Inspector');
});
afterAll(() => code?.close());

const field = (name) => code.panel.getByRole('textbox', { name, exact: true });
const button = (name) => code.panel.getByRole('button', { name });
const open = (name) => code.panel.getByRole('tab', { name }).click();
const verdict = () => code.panel.locator('.verdict').innerText();
const cell = (offset) => code.panel.locator('.picture .offset').getByText(String(offset), { exact: true });

async function describeLayout(shape, type, pitch = '') {
  await field('Shape').fill(shape);
  await field('Type').fill(type);
  if (shape.includes(',')) await field('Pitch').fill(pitch);
}

async function benchmark(name) {
  await code.openFile(`${name}.wgsl`);
  await code.clickLens('Benchmark');
  await expect.poll(verdict).toMatch(new RegExp(`^${name} takes`));
}

test('the layout follows the fields, and a mistake leaves the last good picture', async () => {
  await describeLayout('10, 10', 'f32', '256');
  await expect.poll(verdict).toBe('10 × 10 f32 takes 2.5 KiB, of which 2.11 KiB (84.4%) is padding.');
  await field('Pitch').fill('<b>16</b>');
  expect(await code.panel.getByRole('alert').innerText()).toContain('"<b>16</b>" is not a whole number');
  expect(await field('Pitch').getAttribute('aria-invalid')).toBe('true');
  expect(await code.panel.locator('.picture').textContent()).toContain('row pitch 256 B');
});

test.each(['4096, 4096', '2048, 2048, 2048', '67108864', '1, 1000000', '1000000, 3'])(
  'the picture of [%s] stays small, and the keys reach its last element',
  async (shape) => {
    await describeLayout(shape, 'f32');
    const last = shape.split(',').reduce((count, extent) => count * extent, 1) - 1;
    await code.panel.getByRole('application').press('Control+End');
    await cell(last * 4).waitFor();
    expect(await code.panel.locator('.picture *').count()).toBeLessThan(300);
  },
);

test('a click, a coordinate, a linear index and an offset each give the others', async () => {
  const address = () =>
    Promise.all(['Coordinate', 'Linear index', 'Byte offset'].map((name) => field(name).inputValue()));
  await describeLayout('4, 3', 'f32', '16');
  await open('Pointers');
  // The label lies under the surface that takes clicks.
  await cell(36).click({ force: true });
  await expect.poll(address).toEqual(['2, 1', '9', '36']);
  await field('Coordinate').fill('3, 2');
  await expect.poll(address).toEqual(['3, 2', '14', '56']);
  expect(await code.panel.getByLabel('Arithmetic').textContent()).toContain('3 × 16 + 2 × 4 = 56');
  await field('Linear index').fill('4');
  await expect.poll(address).toEqual(['1, 0', '4', '16']);
  await field('Byte offset').fill('0x1c');
  await expect.poll(address).toEqual(['', '7', '0x1c']);
  expect(await verdict()).toBe('p points at byte 28, which is in the padding after row 1.');
  await field('Byte offset').fill('64');
  expect(await code.panel.getByRole('alert').innerText()).toContain('out of bounds');
});

test('a second pointer steps into padding, at a distance from the first', async () => {
  await field('Coordinate').fill('0, 2');
  await button('Add a pointer').click();
  await button('Forward one row').click();
  await button('Forward one element').click();
  await expect.poll(verdict).toBe('q points at byte 28, which is in the padding after row 1.');
  expect(await code.panel.getByRole('table').innerText()).toContain('−20 B, 5 elements');
  await field('Pitch').fill('18');
  await code.panel.getByText('This layout has no linear index').waitFor();
});

test('a benchmark shows its verdict, its chart and its buffers', async () => {
  await benchmark('bound');
  expect(await verdict()).toMatch(/moves [\d.,]+ GB\/s, [\d.]+% of/);
  expect(await code.panel.getByRole('img', { name: /^bound: [\d.,]+ GB\/s.* ceiling/ }).isVisible()).toBe(true);
  expect(await code.panel.getByRole('img', { name: /^10 × 10 f32 takes/ }).isVisible()).toBe(true);
});

test('a buffer opens in the Layout view with its lead, and an edit can be undone', async () => {
  await code.panel.getByRole('radio', { name: 'cloud' }).click();
  await button('Explore the layout').click();
  const original = 'An array of 8 vec3<f32> takes 144 B, of which 32 B (22.2%) is padding.';
  await expect.poll(verdict).toBe(original);
  expect(await code.panel.locator('.picture').textContent()).toContain('16 B before the first element');
  await field('Type').fill('vec4f');
  await expect.poll(verdict).toContain('no padding');
  await button('Reset the layout').click();
  await expect.poll(verdict).toBe(original);
});

test('kernels stand side by side, and can be selected and removed', async () => {
  await benchmark('declared');
  expect(await verdict()).toMatch(/% of the/);
  await code.panel.getByRole('img', { name: /^bound: .*; declared: / }).waitFor();
  await button(/^bound$/).click();
  await expect.poll(verdict).toMatch(/^bound takes/);
  await button('Remove bound').click();
  await expect.poll(verdict).toMatch(/^declared takes/);
});

test('the chart is redrawn in a new theme', async () => {
  const pixels = () =>
    code.panel
      .locator('canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  const before = await pixels();
  await code.command('Preferences: Toggle between Light/Dark Themes');
  await expect.poll(pixels).not.toBe(before);
});

test('nothing that the views did broke the content security policy', () => {
  expect(refusals).toEqual([]);
});
