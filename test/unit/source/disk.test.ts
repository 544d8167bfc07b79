import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Disk } from '../../../src/host/disk.ts';
import { openShaders } from '../../../src/source/open.ts';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'gpumem-disk-')));
afterAll(() => rmSync(top, { recursive: true }));

const workspace = join(top, 'my work');
for (const [name, text] of Object.entries({
  'outside.wgsl': 'const secret = 1;',
  'my work2/near.wgsl': 'const secret = 2;',
  'my work/lib/größe.wgsl': '\ufeff#define N 4\r\nconst inside = N;\r\n',
})) {
  mkdirSync(dirname(join(top, name)), { recursive: true });
  writeFileSync(join(top, name), text);
}
symlinkSync(join(top, 'outside.wgsl'), join(workspace, 'link.wgsl'));
symlinkSync(top, join(workspace, 'up'));
symlinkSync(join(workspace, 'lib'), join(workspace, 'alias'));
symlinkSync(workspace, join(top, 'linked work'));

const open = (text, options = { roots: [workspace] }) =>
  openShaders({ path: join(options.roots?.[0] ?? workspace, 'main.wgsl'), text }, { files: new Disk(options) })[0];

test.each(['lib/größe.wgsl', 'größe.wgsl', 'alias/größe.wgsl'])('%s is read, BOM and all', (name) => {
  for (const root of [workspace, join(top, 'linked work')]) {
    expect(open(`#include "${name}"`, { roots: [root] }).wgsl.trim()).toBe('const inside = 4;');
  }
});

test.each([
  '#include "../outside.wgsl"',
  '#include "outside.wgsl"',
  '#include "../my work2/near.wgsl"',
  `#include "${join(top, 'outside.wgsl')}"`,
  '#include "link.wgsl"',
  '#include "up/outside.wgsl"',
  '#import "link.wgsl"',
  'import package::link::secret; const a = secret;',
  'import super::super::outside::secret; const a = secret;',
  '/* gpumem\ninclude: link.wgsl\n*/',
])('in the editor, %j cannot leave the workspace', (text) => {
  const shader = open(text);
  expect(shader.problems[0].message).toContain('outside the workspace');
  expect(shader.wgsl).not.toContain('const secret');
});

test('nor can a data file, or the search for a declaration', () => {
  expect(() => new Disk({ roots: [workspace] }).readBytes(join(workspace, 'link.wgsl'))).toThrow(
    'outside the workspace',
  );
  const [{ message }] = open('const a = secret;').explain([
    { start: 10, end: 16, message: "unresolved value 'secret'" },
  ]);
  expect(message).not.toMatch(/outside|link/);
});

test('the command line reads wherever its user can', () => {
  expect(open('#include "link.wgsl"', {}).wgsl).toContain('const secret');
});

test('a folder is no file', () => {
  expect(open('#include "lib"').problems[0].message).toContain('not a regular file');
});

test('unsaved text comes before the disk', () => {
  expect(open('#include "lib/größe.wgsl"', { roots: [workspace], unsaved: () => 'const typed = 1;' }).wgsl).toContain(
    'typed',
  );
});
