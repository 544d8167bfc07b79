// Opens VS Code on the examples with the extension loaded: the desktop's if there is one, or else code-server.
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installCodeServer, startCodeServer, writeSettings } from './code-server.js';
import { findDesktop, hasDisplay } from './desktop.js';
import { fail, root, run } from './project.js';

const examples = join(root, 'examples');
const firstExample = join(examples, 'transpose-naive.wgsl');

function startDesktop(code) {
  run(process.execPath, ['scripts/build.js', 'extension', 'dawn', 'webview', 'library']);
  const command = [code, `--extensionDevelopmentPath=${join(root, '.')}`, examples, firstExample];
  // On Windows `code` is a batch file, which only a shell can start.
  if (process.platform === 'win32') run(command.map((word) => `"${word}"`).join(' '), [], { shell: true });
  else run(code, command.slice(1));
}

async function startInBrowser() {
  installCodeServer();
  const { packageExtension } = await import('./vsix.js');
  // Settings and unsaved text last from one start to the next; the extension is installed afresh.
  const data = join(root, 'build', 'code-server');
  rmSync(join(data, 'extensions'), { recursive: true, force: true });
  if (!existsSync(data)) writeSettings(data, 'User');
  const vsix = await packageExtension(data);
  const password = randomBytes(12).toString('base64url');
  const args = ['--disable-workspace-trust', '--ignore-last-opened', ...(hasDisplay ? ['--open'] : []), examples];
  const { url } = await startCodeServer({ data, vsix, password, port: process.env.PORT, args });
  console.log(`\nVS Code is at ${url}\nPassword: ${password}\n`);
  console.log('Open transpose-naive.wgsl and click Benchmark. Ctrl+C stops the server.');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
}

const desktop = findDesktop();
if (desktop) startDesktop(desktop);
else await startInBrowser().catch((error) => fail(error.message));
