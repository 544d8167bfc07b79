import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { BROKEN, DOUBLE, LONG } from '../support/shaders.ts';
import { configure, execute, extension, lenses, replace, until } from './editor.ts';

const benchmark = ({ uri }, entry?) => execute('gpuMemory.benchmark', uri, entry);
const problemLines = ({ uri }) => vscode.languages.getDiagnostics(uri).map(({ range }) => range.start.line + 1);

async function open(content) {
  const document = await vscode.workspace.openTextDocument({ language: 'wgsl', content });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
  await extension.activate();
  return document;
}

test('only compute entry points get a lens, on their first attribute', async () => {
  const document = await open(`${DOUBLE}fn helper() {}\n@fragment fn paint() {}\n`);
  const found = await lenses(document);
  assert.deepEqual(
    found.map(({ range, command }) => [range.start.line + 1, command.title]),
    [
      [11, '$(play) Benchmark'],
      [11, '$(pulse) Trace'],
    ],
  );
});

test('a mistake in the run block is marked on its line, and cleared when fixed', async () => {
  const document = await open(DOUBLE.replace('bytes:', 'bites:').replaceAll('\n', '\r\n'));
  await until(() => problemLines(document).length > 0);
  assert.deepEqual(problemLines(document), [3]);
  await replace(document, 'bites', 'bytes');
  await until(() => problemLines(document).length === 0);
});

test('unsaved text is measured with the sizes of its run block', async () => {
  const document = await open(DOUBLE);
  const outcome = await benchmark(document, 'twice');
  assert.equal(outcome.status, 'done', outcome.message);
  const [{ entry, workgroups, bytes, medianMs }] = outcome.value.results;
  assert.deepEqual({ entry, workgroups, bytes }, { entry: 'twice', workgroups: [64, 1, 1], bytes: 32768 });
  assert.ok(medianMs > 0);
  assert.match((await lenses(document)).map(({ command }) => command.title).join(), /GB\/s/);
});

test('twenty quick clicks share one run', async () => {
  const document = await open(DOUBLE);
  const outcomes = await Promise.all(Array.from({ length: 20 }, () => benchmark(document, 'twice')));
  assert.equal(outcomes[0].status, 'done');
  assert.equal(new Set(outcomes).size, 1);
});

test('a click after an edit replaces the run under way', async () => {
  const document = await open(LONG);
  const first = benchmark(document);
  await replace(document, 'bytes:', 'entry: twice\nbytes:');
  const second = await benchmark(document);
  assert.equal((await first).status, 'cancelled');
  assert.equal(second.value.results.length, 1);
});

test('Cancel works while the runtime starts, while a job waits and while it runs', async () => {
  const [long, short] = [await open(LONG), await open(DOUBLE)];
  const isAt = async (document, stage) => (await lenses(document)).some(({ command }) => stage.test(command.title));
  await configure('runtime', 'dawn');
  const starting = benchmark(short, 'twice');
  await until(async () => (await execute('gpuMemory.cancel'), Promise.race([starting, false])));
  assert.equal((await starting).status, 'cancelled');

  const [running, waiting] = [benchmark(long), benchmark(short, 'twice')];
  await until(async () => (await isAt(long, /Timing/)) && isAt(short, /Waiting/));
  await execute('gpuMemory.cancel');
  assert.deepEqual([(await running).status, (await waiting).status], ['cancelled', 'cancelled']);
  assert.equal((await benchmark(short, 'twice')).status, 'done');
  await configure('runtime', undefined);
});

test('a compile error is marked on its line', async () => {
  const document = await open(BROKEN);
  assert.equal((await benchmark(document, 'twice')).status, 'failed');
  await until(() => problemLines(document).length > 0);
  assert.deepEqual([...new Set(problemLines(document))], [13]);
});

test('a job that times out says so, and the next one runs on Dawn', async () => {
  await configure('timeoutSeconds', 0.05);
  const outcome = await benchmark(await open(LONG));
  await configure('timeoutSeconds', undefined);
  assert.match(outcome.message, /Timed out after 0.05 s/);
  const next = await benchmark(await open(DOUBLE), 'twice');
  assert.equal(next.value?.adapter.runtime, 'dawn', next.message);
});
