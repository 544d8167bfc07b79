import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { Workbench } from './workbench.ts';

const files = {
  'bodies.wgsl': `/* gpumem
threads: 64
*/
struct Body {
  mass: f32,
  at: vec3f,
}
struct Params {
  weights: array<f32, 4>,
}
@group(0) @binding(0) var<uniform> params: Params;
`,
  'host.ts': `export const code = /* wgsl */ \`
#include "size.wgsl"
struct Row {
  cells: array<f32, SIZE>,
}
@compute @workgroup_size(1) fn sum() { _ = subgroupAdd(1); }
\`;
const after = 1;
`,
  'size.wgsl': '#define SIZE 5\n',
};

let code;
beforeAll(async () => {
  // In Restricted Mode, where all of this must work.
  code = await Workbench.open({ vsix: inject('vsix'), files, trusted: false, webgpu: false });
  await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await code.openFile('bodies.wgsl');
});
afterAll(() => code?.close());

const line = (text) => code.page.locator('.view-line', { hasText: text }).first();
const word = (text, name) => line(text).getByText(name).first();
const colour = (text, name) => word(text, name).evaluate((span) => getComputedStyle(span).color);

async function quickFix(on, title) {
  await on.click();
  await code.page.locator('.lightBulbWidget, .codicon-gutter-lightbulb').first().waitFor();
  await code.page.keyboard.press('Control+.');
  await code.page.locator('.action-widget .focused', { hasText: title }).waitFor();
  await code.page.keyboard.press('Enter');
}

test('a hover gives the layout, copies a declaration and opens the struct view, which follows the cursor', async () => {
  await line(/at:.vec3f,.*offset.16,.size.12,.align.16,.pad.4/).waitFor();
  await word('struct Body', 'Body').hover();
  const hover = code.page.locator('.monaco-hover', { hasText: '32 bytes, aligned to 16' });
  await hover.getByText('Rust', { exact: true }).click();
  await expect
    .poll(() => code.page.evaluate(() => navigator.clipboard.readText()))
    .toContain('size_of::<Body>() == 32');
  await hover.getByText('Inspect', { exact: true }).click();
  await code.panel.getByRole('heading', { name: 'struct Body' }).waitFor();
  await word('weights:', 'weights').click();
  await code.panel.locator('tr[aria-current=true]', { hasText: 'weights' }).waitFor();
  expect(await code.panel.getByRole('note').innerText()).toContain('uniform_buffer_standard_layout');
  await code.closeInspector();
});

test('a quick fix reorders members, and the hints follow', async () => {
  await quickFix(word('struct Body', 'Body'), 'save 16 bytes (host code must follow)');
  await line(/mass:.f32,.*offset.12/).waitFor();
});

test("the run block suggests its keys and the shader's names as they are typed, and explains them", async () => {
  const { keyboard } = code.page;
  const suggested = (text) =>
    code.page.locator('.suggest-widget .monaco-list-row.focused', { hasText: text }).waitFor();
  await word('threads:', 'threads').hover();
  await code.page.locator('.monaco-hover', { hasText: 'The dispatch in invocations' }).waitFor();
  await word('threads:', 'threads').click();
  for (const key of ['End', 'Enter']) await keyboard.press(key);
  await keyboard.type('bu');
  await suggested('buffers');
  await keyboard.press('Tab');
  await keyboard.type('{ p');
  await suggested('params');
  await keyboard.press('Escape');
});

test('a string in host code has colours, hints that follow an included file, and the fix for an enable', async () => {
  await code.openFile('host.ts');
  await line(/struct.Row.*size.20/).waitFor();
  await expect
    .poll(async () => (await colour('struct Row', 'struct')) === (await colour('const after', 'const')))
    .toBe(true);
  expect(await colour('struct Row', 'Row')).not.toBe(await colour('struct Row', 'struct'));
  await quickFix(word('subgroupAdd', 'subgroupAdd'), 'enable subgroups;');
  await line('enable subgroups;').waitFor();

  await code.openFile('size.wgsl');
  await code.replaceLine('#define', '#define SIZE 7');
  await code.openFile('host.ts');
  await line(/struct.Row.*size.28/).waitFor();
  expect(await code.status.innerText()).toContain('Automatic');
});
