import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { CASES, CENSUS, EXAMPLES, FILES, HEAD } from '../support/scripts.ts';
import { configure, execute, extension, lenses, replace, until } from './editor.ts';

const folder = vscode.workspace.workspaceFolders?.[0].uri.fsPath ?? mkdtempSync(join(tmpdir(), 'gpumem-scripts-'));
function write(name, contents) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), contents);
  return vscode.Uri.file(join(folder, name));
}
for (const [name, contents] of Object.entries(FILES)) write(name, contents);

let written = 0;
const script = (text) => write(`script-${++written}.gpu.ts`, text);
const run = (uri) => execute('gpuMemory.runScript', uri);
const marks = (uri) => vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'gpumem');
const titles = async (uri) => (await lenses({ uri })).map(({ command }) => command.title);

for (const runtime of ['webview', 'dawn']) {
  suite(`scripts on ${runtime}`, () => {
    suiteSetup(async function () {
      await extension.activate();
      await configure('runtime', runtime);
      const { message } = await run(script(''));
      if (runtime === 'webview' && /no WebGPU adapter/.test(message)) this.skip();
    });
    suiteTeardown(() => configure('runtime', undefined));

    for (const [name, output] of Object.entries(EXAMPLES)) {
      test(`the example ${name} runs`, async () => {
        const { value, message } = await run(script(readFileSync(join(extension.extensionPath, 'examples', name))));
        assert.deepEqual([value?.output, value?.adapter.runtime], [output, runtime], message);
      });
    }

    for (const [title, { text, output, error, line, file }] of Object.entries(CASES)) {
      test(`a script that ${title}`, async () => {
        const uri = script(HEAD + text);
        const { value, message } = await run(uri);
        if (output) return assert.deepEqual(value?.output, output, message);
        assert.match(message, error);
        const [holder] = vscode.languages.getDiagnostics().find(([{ path }]) => path.endsWith(file ?? uri.path));
        if (line) assert.equal(marks(holder)[0].range.start.line + 1, line);
        assert.deepEqual((await run(script('console.log(1)'))).value?.output, ['1']);
      });
    }

    test('an endless loop is cancelled, and the next run is in the same runtime', async () => {
      for (const wait of ['', 'await null', 'await p.deref().read()']) {
        const uri = script(`${HEAD}using p = deviceMalloc(device, f32, 1); for (;;) ${wait};`);
        const outcome = run(uri);
        // Time to reach the loop. Where that is too little, this is a test of cancelling a script that is starting.
        await setTimeout(1000);
        await execute('gpuMemory.cancel');
        assert.equal((await outcome).status, 'cancelled');
        assert.equal((await run(script(''))).value?.adapter.runtime, runtime);
      }
    });

    test('running a script again frees what its last run left', async () => {
      const [census, uri] = [script(CENSUS), script(`${HEAD}inspect(deviceMalloc(device, f32, 1000));`)];
      const after = async (runs) => {
        for (let i = 0; i < runs; i++) await run(uri);
        return (await run(census)).value.output;
      };
      await run(census);
      assert.deepEqual(await after(3), await after(20));
    });
  });
}

suite('scripts', () => {
  test('unsaved text runs, in the script and in what it imports', async () => {
    const helper = await vscode.workspace.openTextDocument(write('word.ts', `export default 'saved';`));
    const document = await vscode.workspace.openTextDocument(
      script(`import word from './word'; console.log(1, word);`),
    );
    await replace(helper, 'saved', 'typed');
    await replace(document, '1', '2');
    assert.deepEqual((await run(document.uri)).value.output, ['2 typed']);
  });

  test('what was never freed is marked on its line and counted in the lens, until an edit', async () => {
    const document = await vscode.workspace.openTextDocument(
      script(`${HEAD}\nconst lost = deviceMalloc(device, f32, 1);`),
    );
    const { uri } = document;
    await run(uri);
    assert.deepEqual(
      marks(uri).map(({ range, message }) => [range.start.line + 1, message.split('.')[0]]),
      [[3, '"lost" was never freed']],
    );
    assert.match((await titles(uri)).join(), /Run Script,Done in .*1 never freed$/);
    await replace(document, 'const lost', 'using lost');
    await until(() => marks(uri).length === 0);
    assert.deepEqual(await titles(uri), ['$(play) Run Script']);
  });

  test('twenty quick clicks share one run', async () => {
    const { uri } = await vscode.workspace.openTextDocument(script('await new Promise((go) => setTimeout(go, 500));'));
    const outcomes = await Promise.all(Array.from({ length: 20 }, () => run(uri)));
    assert.deepEqual([new Set(outcomes).size, outcomes[0].status], [1, 'done']);
  });

  test('a file outside the workspace cannot be imported', async () => {
    const outside = join(extension.extensionPath, 'package.json');
    const { message } = await run(script(`import manifest from ${JSON.stringify(outside)}; console.log(manifest);`));
    assert.match(message, /^Line 1: .*outside the workspace/);
  });
});
