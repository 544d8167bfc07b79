// Runs suite.ts in desktop VS Code where that can be had, and otherwise under code-server.
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { format } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { hasDisplay } from '../../scripts/desktop.js';
import { root } from '../../scripts/project.js';
import { Workbench } from '../editor/workbench.ts';

const extensionDevelopmentPath = resolve(root);
const extensionTestsPath = join(root, 'build', 'extension-suite.cjs');

async function runInCodeServer() {
  const code = await Workbench.launch({});
  onTestFinished(() => code.close());
  const { promise: exitCode, resolve: exit } = Promise.withResolvers();
  await code.page.exposeFunction('codeAutomationLog', (_level, args) => {
    const line = format(...args);
    // code-server complains at length of the native modules that its install leaves out.
    if (!/watchdog/.test(line)) process.stdout.write(`${line}\n`);
  });
  await code.page.exposeFunction('codeAutomationExit', exit);
  const remote = (path) => `vscode-remote://${new URL(code.server.url).host}${path}`;
  const paths = Object.entries({ extensionDevelopmentPath, extensionTestsPath });
  await code.load({ payload: JSON.stringify(paths.map(([key, path]) => [key, remote(path)])) });
  expect(await exitCode).toBe(0);
}

test('the extension-host suite passes', { timeout: 900_000 }, async () => {
  await build({
    entryPoints: [join(import.meta.dirname, 'suite.ts')],
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
  const vscodeExecutablePath = hasDisplay && (await downloadAndUnzipVSCode().catch(console.warn));
  if (!vscodeExecutablePath && process.env.REQUIRE_DESKTOP) throw new Error('Desktop VS Code could not be had.');
  if (!vscodeExecutablePath) return runInCodeServer();

  // macOS refuses a socket's path past 103 characters, and VS Code makes one among its user data.
  const data = mkdtempSync(join(process.platform === 'darwin' ? '/tmp' : tmpdir(), 'gpumem-'));
  onTestFinished(() => rmSync(data, { recursive: true, force: true, maxRetries: 5 }));
  mkdirSync(join(data, 'workspace'));
  const launchArgs = [join(data, 'workspace'), `--user-data-dir=${join(data, 'user')}`, '--enable-unsafe-webgpu'];
  expect(await runTests({ vscodeExecutablePath, extensionDevelopmentPath, extensionTestsPath, launchArgs })).toBe(0);
});
