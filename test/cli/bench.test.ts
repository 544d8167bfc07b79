import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { mapping, withBlock } from '../support/bench.ts';

const folder = mkdtempSync(join(tmpdir(), 'gpumem bench '));
afterAll(() => rmSync(folder, { recursive: true }));

function gpumem(line: string, files = {}) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return spawnSync(process.execPath, [join(root, 'dist/cli.js'), ...line.split(' ')], {
    cwd: folder,
    encoding: 'utf8',
  });
}
const COPY = withBlock('threads: 256', mapping('dst[i] = src[i];'));

test('pitch prints its arithmetic, or one JSON document', () => {
  const line = 'pitch --shape 4,2,3 --type vec3f --align 256 --at 3,1,2';
  expect(JSON.parse(gpumem(`${line} --json`).stdout)).toEqual({
    pitches: [512, 256, 16],
    bytes: 2048,
    minBytes: 1840,
    offset: 1824,
  });
  expect(gpumem(line).stdout).toContain('3 × 512 + 1 × 256 + 2 × 16 = 1824');
});

test('bench takes a file as Windows saves it, a separate run block and a data file', () => {
  const files = {
    'a.wgsl': `\ufeff${COPY.replaceAll('\n', '\r\n')}`,
    'a.yaml': 'buffers: { src: { file: a.bin } }',
    'a.bin': new Uint8Array(4096),
  };
  const { stdout, status, stderr } = gpumem('bench a.wgsl --quick --json --config a.yaml', files);
  expect([status, stderr]).toEqual([0, '']);
  const [result] = JSON.parse(stdout).results;
  expect(result).toMatchObject({ entry: 'main', bytes: 2048, requestedBytes: 2048, assumed: ['dst.length: 256'] });
  expect(result.buffers[0].bytes).toBe(4096);
});

test.each([
  ['pitch --shape 4,4 --at 4,0', {}, /out of bounds/],
  ['bench missing.wgsl', {}, /cannot read missing.wgsl: no such file/],
  ['bench a.wgsl', { 'a.wgsl': COPY.replace('src[i]', 'nothing') }, /a.wgsl:8:\d+: unresolved value 'nothing'/],
  ['bench a.wgsl', { 'a.wgsl': COPY.replace('256', 'many') }, /a.wgsl:2:1: threads: many is not/],
  [
    'bench a.wgsl --config a.yaml',
    { 'a.wgsl': COPY, 'a.yaml': 'buffers: { src: { file: gone.npy } }' },
    /a.yaml:1:19: there is no file gone.npy/,
  ],
  ['bench a.wgsl --entry other', { 'a.wgsl': COPY }, /no compute entry point named "other"; it has main/],
  ['bench a.wgsl --timeout 0.001', { 'a.wgsl': COPY }, /Timed out/],
  ['bench a.wgsl', { 'a.wgsl': Uint8Array.of(0x89, 0x50, 0, 0) }, /binary/],
])('%s cannot run, and says why', (line, files, cause) => {
  const { status, stdout, stderr } = gpumem(line, files);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('a wrong answer against a baseline is exit status 1', () => {
  const { status, stdout } = gpumem('bench a.wgsl --quick --baseline old.wgsl --threshold 1e9', {
    'old.wgsl': COPY,
    'a.wgsl': COPY.replace('src[i]', 'src[i ^ 1]'),
  });
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('The output differs from that of the baseline: dst[0] is'),
  ]);
  expect(gpumem('bench old.wgsl --quick --baseline old.wgsl --threshold 1e9').status).toBe(0);
});

test.each([
  ['variants-scale', 1, /coalesced takes[^]*output matches that of strided[^]*hasty takes[^]*output differs/],
  ['passes-counting-sort', 0, /The passes take .* in all.\n {2}count .*\n {2}accumulate .*\n {2}place/],
  ['saxpy', 0, /moves/],
  ['blur-pitched', 0, /moves/],
])('the example %s', (name, status, output) => {
  const result = gpumem('bench a.wgsl --quick', { 'a.wgsl': readFileSync(`examples/${name}.wgsl`) });
  expect([result.status, result.stdout]).toEqual([status, expect.stringMatching(output)]);
});

describe('compare', () => {
  const saved = JSON.parse(readFileSync('test/fixtures/results-1.json', 'utf8'));
  const file = (result = {}, adapter = {}) =>
    JSON.stringify({
      ...saved,
      adapter: { ...saved.adapter, ...adapter },
      results: [{ ...saved.results[0], medianMs: 1, noise: 0.01, ...result }],
    });
  const compare = (after, flags = '') => gpumem(`compare a.json b.json${flags}`, { 'a.json': file(), 'b.json': after });

  test.each([
    [{ medianMs: 1.1 }, '', 1, '10% slower'],
    [{ medianMs: 1.1 }, ' --threshold 15%', 0, 'the same'],
    [{ medianMs: 1.1, noise: 0.2 }, '', 0, 'the same'],
    [{ medianMs: 0.5, outputs: { particles: '0' } }, '', 0, '2× faster  particles not the same bit for bit'],
  ])('%j%s', (result, flags, status, text) => {
    expect(compare(file(result), flags)).toMatchObject({ status, stdout: expect.stringContaining(text) });
  });

  test('refuses other adapters and inputs, unless forced', () => {
    expect(compare(file({}, { name: 'Other' }))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is Other'),
    });
    const bigger = file({ medianMs: 2, inputs: { particles: '9 f32 #0' } });
    expect(compare(bigger)).toMatchObject({ status: 2, stderr: expect.stringContaining('and is 9 f32') });
    expect(JSON.parse(compare(bigger, ' --force --json').stdout).results[0]).toMatchObject({
      verdict: 'slower',
      obstacles: [expect.any(String)],
    });
  });
});
