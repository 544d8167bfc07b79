// code-server: VS Code's own workbench and extension host, served to a browser.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { fail, npm, root } from './project.js';

const folder = join(root, 'tools', 'code-server');
const home = join(folder, 'node_modules', 'code-server');

export function installCodeServer() {
  if (process.platform === 'win32') fail('code-server does not run on Windows. Install desktop VS Code, or use WSL.');
  const lock = join(folder, 'package-lock.json');
  // Written last, so that an interrupted install starts again.
  const installed = join(home, 'installed-from.json');
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
    // Its install scripts compile native modules and download ripgrep, and only the logger is missed.
    const flags = ['--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    npm(['ci', ...flags], folder);
    for (const inner of ['lib/vscode', 'lib/vscode/extensions']) npm(['install', ...flags], join(home, inner));
    copyFileSync(lock, installed);
  }
  copyFileSync(join(root, 'scripts', 'spdlog.cjs'), join(home, 'lib/vscode/node_modules/@vscode/spdlog/index.js'));
}

/** Leaves the window to the source and the inspector, and has no Git view, which would not work. */
const UNCLUTTERED = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'git.enabled': false,
};

export function writeSettings(data, scope, settings = {}) {
  mkdirSync(join(data, 'user', scope), { recursive: true });
  writeFileSync(join(data, 'user', scope, 'settings.json'), JSON.stringify({ ...UNCLUTTERED, ...settings }, null, 2));
}

/**
 * Serves VS Code on loopback, with all of its state under `data`.
 * It has a terminal, so only a test may leave out `password`.
 */
export async function startCodeServer({ data, vsix, password, port = 0, args = [], env = {} }) {
  const command = [
    join(home, 'out', 'node', 'entry.js'),
    ...['--config', join(data, 'config.yaml')],
    ...['--user-data-dir', join(data, 'user')],
    ...['--extensions-dir', join(data, 'extensions')],
  ];
  const options = {
    env: { ...process.env, XDG_DATA_HOME: data, EXTENSIONS_GALLERY: '{}', PASSWORD: password, ...env },
  };
  if (vsix) await promisify(execFile)(process.execPath, [...command, '--install-extension', vsix, '--force'], options);

  const disabled = ['telemetry', 'update-check', 'proxy', 'getting-started-override'].map((it) => `--disable-${it}`);
  const serve = ['--bind-addr', `127.0.0.1:${port}`, '--auth', password ? 'password' : 'none', ...disabled, ...args];
  // In a process group of its own, so that its extension hosts and their children end with it.
  const server = spawn(process.execPath, [...command, ...serve], { ...options, detached: true });
  const exited = once(server, 'exit');
  const end = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', end);

  const url = await new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk) => {
      log += chunk;
      const address = /listening on (http:\S+)\s/.exec(log)?.[1];
      if (!address) return;
      for (const stream of [server.stdout, server.stderr]) stream.off('data', read);
      resolve(address);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${log}`)), reject);
  });

  async function stop() {
    process.off('exit', end);
    end();
    await exited;
  }
  return { url, pid: server.pid, stop };
}
