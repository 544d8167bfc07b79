import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';
import { attempt, fail } from './project.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** CHROMIUM_PATH, a Chromium on PATH, or the one that Playwright downloaded. */
export function findChromium() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }));
  return process.env.CHROMIUM_PATH || [...onPath, chromium.executablePath()].find((path) => path && existsSync(path));
}

export function installChromium() {
  // Ubuntu's package of that name is a snap, which cannot run in a container, so only Debian's is tried.
  if (!findChromium() && process.getuid?.() === 0 && existsSync('/etc/dpkg/origins/debian')) {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    if (!existsSync('/etc/dpkg/origins/ubuntu') && attempt('apt-get', ['update', '-qq'], options)) {
      attempt('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium'], options);
    }
  }
  if (!findChromium()) attempt(process.execPath, ['node_modules/playwright-core/cli.js', 'install', 'chromium']);
  return findChromium() ?? fail('The tests need Chromium or Chrome. Install one, or name it in CHROMIUM_PATH.');
}
