import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { RACY } from '../support/racy.ts';

const folder = mkdtempSync(join(tmpdir(), 'gpumem trace '));
afterAll(() => rmSync(folder, { recursive: true }));

/** Traces the first of the files. */
function trace(files, ...flags) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const args = [join(root, 'dist/cli.js'), 'trace', Object.keys(files)[0], ...flags];
  return spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
}

test('errors give status 1, on the lines of a file saved with a BOM and CRLF', () => {
  const { status, stdout } = trace({ 'racy.wgsl': `\ufeff${RACY.replaceAll('\n', '\r\n')}` }, '--json');
  const [{ findings, sites, totals, sampled }] = JSON.parse(stdout).results;
  expect(status).toBe(1);
  expect(findings.map(({ kind, line, other = { line } }) => [kind, [line, other.line].sort()]).sort()).toEqual([
    ['out-of-bounds', [14, 14]],
    ['race', [12, 14]],
  ]);
  expect(sites[1]).toMatchObject({ line: 12, column: 16, variable: 'src', access: 'load', requests: 4, sectors: 16 });
  expect({ sampled, ...totals.workgroupStore }).toEqual({ sampled: false, requests: 4, wavefronts: 4 });
});

test("the manual's example prints what the manual says", () => {
  const manual = readFileSync(join(root, 'docs/trace.md'), 'utf8');
  const [shader, printed] = ['wgsl', 'text'].map((kind) => new RegExp(`\`\`\`${kind}\n([^]*?)\`\`\``).exec(manual)[1]);
  const { status, stdout } = trace({ 'column.wgsl': shader });
  expect(stdout).toContain(printed);
  expect(status).toBe(0);
});

test('a pass is traced on what the earlier one left, and its findings are in its own file', () => {
  const head = `@group(0) @binding(0) var<storage, read_write> slots: array<u32>;
@compute @workgroup_size(8) fn NAME(@builtin(local_invocation_index) i: u32) {\n`;
  const { stdout } = trace(
    {
      'first.wgsl': `/* gpumem
workgroups: [1]
buffers: { slots: { length: 8, fill: 0 } }
passes: [{ entry: mark }, { shader: second.wgsl }]
*/\n${head.replace('NAME', 'mark')}slots[i] = 100; }`,
      'second.wgsl': `${head.replace('NAME', 'follow')}let next = slots[slots[i]]; }`,
    },
    '--json',
  );
  expect(JSON.parse(stdout).results.map(({ findings }) => findings)).toMatchObject([
    [],
    [{ severity: 'error', file: expect.stringMatching(/second\.wgsl$/), line: 3, index: 100 }],
  ]);
});

test.for([
  [['--warp', '33'], 'a power of 2 from 1 to 128, not 33'],
  [['--warp', '32,64'], '--warp takes one number'],
  [['--model', 'voodoo'], 'there are nvidia, wave64'],
])('%j is refused', ([flags, message]) => {
  expect(trace({ 'racy.wgsl': RACY }, ...flags)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
