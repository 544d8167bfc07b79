// Installs the npm dependencies, unless they are already those of the lock file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { npm, readJson, root } from './project.js';

const { packages } = readJson(root, 'package-lock.json');
const current = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies })
  .map((name) => `node_modules/${name}`)
  .every(
    (folder) =>
      packages[folder].link ||
      (existsSync(join(root, folder)) && readJson(root, folder, 'package.json').version === packages[folder].version),
  );

if (!current) npm(['install', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
