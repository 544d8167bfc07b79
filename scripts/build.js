// npm run build [-- [--no-types] [--sourcemap] [BUNDLE...]]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle, bundles } from './bundle.js';
import { writeNotices } from './notices.js';
import { fail, root, run } from './project.js';

const { values, positionals } = parseArgs({
  options: { 'no-types': { type: 'boolean' }, sourcemap: { type: 'boolean' } },
  allowPositionals: true,
});
const all = Object.keys(bundles);
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) fail(`There is no bundle "${unknown}". Choose from: ${all.join(', ')}.`);

const dist = join(root, 'dist');
const whole = positionals.length === 0;
const names = whole ? all : positionals;
const builds = await Promise.allSettled(names.map((name) => bundle(name, dist, values)));
const failed = names.filter((_, index) => builds[index].status === 'rejected');
if (failed.length > 0) fail(`Not built: ${failed.join(', ')}.`);

if (whole) {
  const inputs = builds.flatMap(({ value }) => value);
  writeNotices(inputs, dist);
}
if (names.includes('library') && !values['no-types']) {
  run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.library.json']);
}
