import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { readNpy } from '../../src/formats/npy.ts';
import { npyFile } from '../support/npy.ts';
import { Workbench } from './workbench.ts';

const SCRIPT = `import * as gpu from 'gpu-memory-explorer';
const { device, f32, inspect } = gpu;
using image = new gpu.DeviceMemory(device, f32, [300, 500], { pitch: 2048 });
await gpu.copy(image, new gpu.HostMemory(f32, [300, 500], { buffer: Float32Array.from({ length: 150000 }, (_, i) => i) }));
const Particle = gpu.struct('Particle', { mass: f32, at: gpu.vec3f });
const particles = gpu.deviceNew(device, Particle, 6, { mass: 0.1, at: [1, 2, 3] });
const stack = new gpu.LocalMemory(gpu.u32, 8);
stack.resize(3);
const tile = image.region([10, 20], [2, 3]);
const alpha = new gpu.ScalarOrPointer(f32, 2).assign(tile.data());
const values = { image, tile, particles, fourth: particles.add(3), stack, pitches: image.pitches, alpha };
inspect('filled', values);
await image.at([200, 7]).write(NaN);
await image.at(512 * 9 + 501).write(1);
inspect('damaged', values);
`;

const KERNEL = `/* gpumem
workgroups: 2
buffers:
  data: { length: 128, fill: iota }
*/
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(64) fn triple(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 3; }
`;

const cube = npyFile(
  "'<i2'",
  '(2, 3, 5)',
  Int16Array.from({ length: 30 }, (_, i) => -i),
  { fortran: true },
);

let code;
const faults = [];
beforeAll(async () => {
  const files = {
    'values.gpu.ts': SCRIPT,
    'triple.wgsl': KERNEL,
    'cube.npy': cube,
    'cut.npy': cube.subarray(0, -2),
    'dump.bin': Buffer.from(Float32Array.of(1, 2, 3, 4.5).buffer),
  };
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'webview' } });
  code.page.on('pageerror', ({ stack }) => /webview\/main\.js/.test(stack) && faults.push(stack));
  code.page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await code.openFile('values.gpu.ts');
  await code.clickLens('Run Script');
});
afterAll(() => code?.close());

const field = (name) => code.panel.getByRole('textbox', { name, exact: true });
const button = (name) => code.panel.getByRole('button', { name });
const choose = (name) => code.panel.getByRole('radio', { name, exact: true }).click();
const text = (selector) => async () => (await code.panel.locator(selector).innerText()).replace(/\s+/g, ' ');
const [findings, cell, portrait] = ['.findings', '.cell', '.portrait'].map(text);
const value = (name = 'Value') => expect.poll(() => field(name).inputValue());
const picture = () => code.panel.getByRole('application');

async function enter(name, typed) {
  await field(name).fill(typed);
  await field(name).press('Enter');
}

/** The colour that the picture has a little inside the cursor's cell, after a jump has centred it. */
const colourAtCentre = () =>
  picture().evaluate((canvas) => [
    ...canvas.getContext('2d').getImageData(canvas.width / 2 - 6, canvas.height / 2, 1, 1).data,
  ]);

async function openData(name) {
  await code.page.locator('.explorer-folders-view').getByText(name, { exact: true }).click({ button: 'right' });
  const item = code.page.getByRole('menuitem', { name: 'Open in Memory View' });
  // A menu ignores the mouse for a moment after it opens.
  await item.hover();
  await code.page.keyboard.press('Enter');
}

async function save(format, name) {
  await button(`Save .${format}`).click();
  const path = join(code.folder, name);
  const input = code.page.locator('.quick-input-box input');
  await expect.poll(() => input.inputValue()).toBe(path);
  await code.page.getByRole('button', { name: 'OK', exact: true }).click();
  await expect.poll(() => existsSync(path) && readFileSync(path).length).toBeGreaterThan(0);
  return readFileSync(path);
}

test('a snapshot shows its statistics, and what changed since the one before', async () => {
  await expect.poll(findings).toBe('min 0 max 149999 mean 74999.3 1 NaN 4 B changed 2 B of padding changed');
  expect(await text('.verdict')()).toBe('image is 300 × 500 f32 at pitch 2048, 600 KiB.');
  expect(await text('.allocations')()).toContain('image f32 300 × 500 2048 600 KiB line 3');
  expect(await text('.note')()).toContain('Never freed: particles, 192 B');

  await button('of padding changed').click();
  await expect.poll(cell).toMatch(/Padding after row 9 at byte 20,436.* 00 00 00 00 00 00 80 3f/);
  await button('1 NaN').click();
  await value().toBe('NaN');
  expect(await cell()).toMatch(/image\[200, 7].* 100007 00 00 c0 7f/);
  await choose('filled');
  await value().toBe('100007');
});

test('a jump shows the value, in the colour of its place on the scale', async () => {
  await enter('Go to', '150, 250');
  await value().toBe('75250');
  await expect.poll(colourAtCentre).toEqual([33, 145, 140, 255]);
  await enter('Go to', '0x804');
  await value().toBe('501');
  await picture().press('ArrowDown');
  await value().toBe('1001');
  await enter('Go to', '300, 0');
  expect(await code.panel.getByRole('alert').innerText()).toContain('out of bounds');
});

test('an edit reaches the device, and a bad one is refused', async () => {
  await enter('Go to', '1, 2');
  await picture().press('Enter');
  await enter('New value', '1e99');
  await expect.poll(text('.in-place')).toContain('too large for f32');
  await enter('New value', '-0.5');
  await expect.poll(findings).toContain('min -0.5 ');
  await expect.poll(cell).toMatch(/image\[1, 2].* 00 00 00 bf/);
});

test('the same bytes can be viewed at another pitch or as another type', async () => {
  await button('View as').click();
  await field('Pitch').fill('2044');
  await enter('Go to', '3, 3');
  await value().toBe('1500');
  await field('Type').fill('u8');
  await expect.poll(text('.verdict')).toContain('image viewed as 300 × 2000 u8 at pitch 2044');
  await button('View it as it is').click();
  await expect.poll(cell).toContain('image[3, 0]');
});

test('a region exports without its padding', async () => {
  await choose('tile');
  expect(await portrait()).toContain('tile is 2 × 3 of image, from [10, 20]');
  await expect.poll(cell).toContain('min 5020, max 5522, mean 5271');
  await button('Export').click();
  expect(String(await save('csv', 'tile.csv'))).toBe('5020,5021,5022\n5520,5521,5522\n');
  const { layout, bytes } = readNpy(await save('npy', 'tile.npy'), 'tile.npy');
  expect([layout.shape, [...new Float32Array(Uint8Array.from(bytes).buffer)]]).toEqual([
    [2, 3],
    [5020, 5021, 5022, 5520, 5521, 5522],
  ]);
});

test('a region becomes a pitched copy, with its arguments or the rule that it breaks', async () => {
  await button('Plan a pitched copy').click();
  await expect.poll(text('.copy')).toContain('{ buffer, offset: 20560, bytesPerRow: 2048 }');
  await field('Source pitch').fill('2000');
  await expect.poll(text('.copy')).toMatch(/Pad them to 2048.*\(char \*\)src \+ 20080, 2000, 12, 2,/);
  await code.panel.getByRole('tab', { name: 'Memory' }).click();
});

test('each type has its own picture', async () => {
  await choose('fourth');
  expect(await portrait()).toContain('points at particles + 3 (96 B), with 3 elements to its end');
  await value('Value of .mass').toBe('0.1');
  await enter('Value of .at.y', '7');
  await expect.poll(cell).toMatch(/particles\[3].*\.at\.y f32 00 00 e0 40/);
  await choose('stack');
  expect(await portrait()).toContain('size 3 capacity 8');
  await choose('pitches');
  expect(await portrait()).toContain('row pitch 2,048 B = 512 × 4 B');
  await choose('alpha');
  expect(await portrait()).toMatch(/scalar, unused 2 pointer image \+ 5,140.*get\(\) 5020/);
});

test("a benchmarked kernel's buffers show before and after a dispatch", async () => {
  await code.openFile('triple.wgsl');
  await code.clickLens('Benchmark');
  await button('see the values').click();
  await expect.poll(findings).toContain('max 381');
  await enter('Go to', '100');
  await value().toBe('300');
  expect(await text('.was')()).toBe('100');
  await choose('Before');
  await value().toBe('100');
});

test('data files open from the explorer, and a truncated one is refused', async () => {
  await openData('cut.npy');
  await code.notification('cannot read cut.npy: it is truncated').waitFor();
  await openData('dump.bin');
  await field('Type').fill('f32');
  await expect.poll(findings).toBe('min 1 max 4.5 mean 2.625');
  await openData('cube.npy');
  await expect.poll(text('.verdict')).toContain('2 × 3 × 5 i16');
  await enter('Go to', '0, 2, 3');
  await value().toBe('-22');
  await code.panel.getByRole('slider', { name: 'Slice z' }).fill('1');
  await value().toBe('-23');
});

test('snapshots expire with their runtime, and can be taken again', async () => {
  await code.closeInspector();
  await code.command('GPU Memory: Open Inspector');
  await code.panel.getByRole('tab', { name: 'Memory' }).click();
  await code.panel.getByRole('alert').getByRole('button', { name: 'Load the file again' }).click();
  await expect.poll(findings).toContain('min -29');
  await code.panel.getByRole('combobox', { name: 'Capture' }).selectOption({ label: 'values.gpu.ts' });
  expect(await code.panel.getByRole('alert').innerText()).toContain('This snapshot has expired');
  expect(faults).toEqual([]);
});
