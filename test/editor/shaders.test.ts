import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { DOUBLE } from '../support/shaders.ts';
import { Workbench } from './workbench.ts';

const MAIN = '@compute @workgroup_size(1) fn main() {}';
const files = {
  'höst 1.js': `\ufeffconst code = \`\n${DOUBLE.replace('(64)', '(${size()})')}\`;\n`.replaceAll('\n', '\r\n'),
  'includes.wgsl': `#include "part.wgsl"\n${MAIN}\n`,
  'part.wgsl': 'const a = 1;\nconst b: u32 = true;\n',
  'leaves.wgsl': `#include "link.wgsl"\n${MAIN}\n`,
};

let code;
beforeAll(async () => {
  code = await Workbench.open({ vsix: inject('vsix'), files, settings: { 'gpuMemory.runtime': 'dawn' } });
  writeFileSync(join(code.folder, '../outside.wgsl'), 'const secret = 1;');
  symlinkSync(join(code.folder, '../outside.wgsl'), join(code.folder, 'link.wgsl'));
});
afterAll(() => code?.close());

test('a template literal names the value that it lacks, and runs once that is given', async () => {
  await code.openFile('höst 1.js');
  await code.clickLens('Benchmark');
  await code
    .notification('Line 12: size() has no value')
    .getByRole('button', { name: 'Add the missing value' })
    .click();
  await code.replaceLine('size():', '  size(): 64');
  await code.clickLens('Benchmark');
  await code.lens(/GB\/s/).waitFor();
});

test('an include cannot leave the workspace through a link', async () => {
  await code.openFile('leaves.wgsl');
  await code.clickLens('Benchmark');
  await code.notification('link.wgsl: it is outside the workspace').waitFor();
});

test('a compile error is marked on its line of the included file', async () => {
  await code.openFile('includes.wgsl');
  await code.clickLens('Benchmark');
  await code.clickLens('Failed');
  const problem = code.page.locator('.markers-panel .monaco-list-row', { hasText: "'bool'" });
  expect(await problem.innerText()).toContain('Ln 2');
  await problem.dblclick();
  await code.tab('part.wgsl').waitFor();
});
