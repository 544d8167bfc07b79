import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readResults } from '../../src/formats/results.ts';
import { History } from '../../src/host/history.ts';
import { GpuMemoryError } from '../../src/layout/errors.ts';
import { resultsAsCsv } from '../../src/protocol/results-csv.ts';

/** As the first release wrote it. Every later one must read all of it. */
const VERSION_1 = readFileSync('test/fixtures/results-1.json', 'utf8');
const saved = JSON.parse(VERSION_1);

test('a file of format 1 opens whole', () => {
  expect(readResults(VERSION_1, 'a.json')).toEqual({ adapter: saved.adapter, results: saved.results });
});

test.each([
  [VERSION_1.slice(0, 500), /^a.json is damaged/],
  [JSON.stringify({ ...saved, version: 2 }), /format 2.*Update/],
  [JSON.stringify({ ...saved, results: [{ ...saved.results[0], medianMs: '1' }] }), /results\[0\].medianMs/],
  ['{"name": "a package"}', /holds no benchmark results/],
  ['SwiftShader\n\nmain takes 1 ms', /since it is not JSON.*--json/],
  ['', /since it is not JSON/],
  [VERSION_1.replace(/"best": \d+/, '"best": 99'), /sweep.best/],
  ['null', /holds no benchmark results/],
  ['['.repeat(100_000), /is damaged/],
])('file %# is refused by name', (text, message) => expect(() => readResults(text, 'a.json')).toThrow(message));

test('a file with any one value changed is read or refused, and nothing else', () => {
  const values = [...VERSION_1.matchAll(/(?<=: )(?:"[^"]*"|[\d.e-]+)/g)];
  fc.assert(
    fc.property(fc.constantFrom(...values), fc.json({ maxDepth: 1 }), ({ 0: old, index }, value) => {
      try {
        expect(
          readResults(VERSION_1.slice(0, index) + value + VERSION_1.slice(index + old.length), 'a.json').results,
        ).toHaveLength(saved.results.length);
      } catch (error) {
        expect(error).toBeInstanceOf(GpuMemoryError);
      }
    }),
  );
});

test('CSV has a row for each point, and no formula', () => {
  const rows = resultsAsCsv(saved.results.map((result) => ({ file: '=cmd|"x",.wgsl', adapter: saved.adapter, result })))
    .trim()
    .split('\n');
  expect(rows[0]).toMatch(/^file,kernel,adapter,.*sweep K/);
  expect(rows.filter((row) => row.startsWith(`"'=cmd|""x"",.wgsl",`))).toHaveLength(
    saved.results[0].sweep.points.length,
  );
});

function histories() {
  const root = mkdtempSync(join(tmpdir(), 'gpumem-history-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const complaints = [];
  const open = () => new History(root, 'file:///a.wgsl', (message) => complaints.push(message));
  return { open, complaints, folder: () => join(root, readdirSync(root)[0]) };
}
const run = (time, id = 'main') => ({
  id,
  time,
  shader: '',
  adapter: saved.adapter,
  result: saved.results[0],
  job: { source: 'fn' },
});

test('two windows that save at once lose nothing', async () => {
  const { open, complaints } = histories();
  await Promise.all(Array.from({ length: 16 }, (_, time) => open().add(run(time))));
  const { runs } = (await open().load()).get('main');
  expect([runs.toSorted((a, b) => a.time - b.time), complaints]).toEqual([
    Array.from({ length: 16 }, (_, time) => run(time)),
    [],
  ]);
});

test('a baseline outlives the twenty runs that are kept', async () => {
  const history = histories().open();
  await history.add(run(0, 'other'));
  for (const time of [-2, -1]) await history.pin(run(time));
  for (let time = 0; time < 22; time++) await history.add(run(time));
  const pasts = await history.load();
  expect([pasts.get('main').baseline.time, pasts.get('main').runs[0].time, pasts.get('other').runs.length]).toEqual([
    -1, 2, 1,
  ]);
  await history.unpin('main');
  expect((await history.load()).get('main').baseline).toBeUndefined();
});

test('a damaged or newer file is reported and left untouched', async () => {
  const { open, complaints, folder } = histories();
  await open().add(run(1));
  const strays = { '0.run.json': '{"vers', '1.baseline.json': '{"version": 9}' };
  for (const [name, text] of Object.entries(strays)) writeFileSync(join(folder(), name), text);
  await open().pin(run(1));
  expect((await open().load()).get('main')).toEqual({ runs: [run(1)], baseline: run(1) });
  expect(complaints.slice(0, 2)).toEqual([expect.stringContaining('damaged'), expect.stringContaining('format 9')]);
  for (const [name, text] of Object.entries(strays)) expect(readFileSync(join(folder(), name), 'utf8')).toBe(text);
});
