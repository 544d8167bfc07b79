// Runs suite.ts in desktop VS Code where that can be had, and otherwise under code-server.
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasDisplay } from '../../scripts/desktop.js';
import { root } from '../../scripts/project.js';
import { Workbench } from '../editor/workbench.ts';

const extensionDevelopmentPath = resolve(root);
const extensionTestsPath = join(root, 'build', 'extension-suite.cjs');

async function runInCodeServer() {
  const code = await Workbench.launch({});
  onTestFinished(() => code.close());
  const log = [];
  const { promise: exitCode, resolve: exit } = Promise.withResolvers();
  await code.page.exposeFunction('codeAutomationLog', (_level, args) => {
    const line = args.join(' ');
    // code-server complains at length of the native modules that its install leaves out.
    if (!/spdlog|watchdog/.test(line)) log.push(line);
  });
  await code.page.exposeFunction('codeAutomationExit', exit);
  const remote = (path) => `vscode-remote://${new URL(code.server.url).host}${path}`;
  const paths = Object.entries({ extensionDevelopmentPath, extensionTestsPath });
  await code.load({ payload: JSON.stringify(paths.map(([key, path]) => [key, remote(path)])) });
  expect(await exitCode, log.join('\n')).toBe(0);
}

test('the extension-host suite passes', async () => {
  await build({
    entryPoints: [join(import.meta.dirname, 'suite.ts')],
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
  const vscodeExecutablePath = hasDisplay && (await downloadAndUnzipVSCode().catch(console.warn));
  if (!vscodeExecutablePath) return runInCodeServer();
  expect(await runTests({ vscodeExecutablePath, extensionDevelopmentPath, extensionTestsPath })).toBe(0);
});
