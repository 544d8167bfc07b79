// npm test runs every check. With arguments, it installs what the tests need and passes them to Vitest alone.
import { installChromium } from './chromium.js';
import { installCodeServer } from './code-server.js';
import { npm, run } from './project.js';

const args = process.argv.slice(2);
process.env.CHROMIUM_PATH = installChromium();
if (process.platform !== 'win32') installCodeServer();

if (args.length === 0) {
  npm(['run', 'lint']);
  npm(['run', 'types']);
}
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args]);
