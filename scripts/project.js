// What every script shares. It imports only Node's own modules, so it works before anything is installed.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Ends the script with a message for its user, and no stack trace. */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in view of the user, and says whether it succeeded. */
export const attempt = (program, args, options) =>
  spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;

export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`Failed: ${program} ${args.join(' ')}`);
}

/** On Windows npm is a batch file, which only a shell can start. */
export const npm = (args, cwd = root) => run('npm', args, { cwd, shell: process.platform === 'win32' });
