import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './project.js';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function notice(folder) {
  const { name, version, license } = readJson(folder, 'package.json');
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Writes the licence of each package that holds one of `files`, which are relative to the project's root. */
export function writeNotices(files, outdir) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => notice(join(root, folder)));
  const heading = 'GPU Memory Explorer includes the following software.';
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), [heading, ...notices].join(`\n\n${'='.repeat(80)}\n`) + '\n');
}
