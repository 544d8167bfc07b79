// npm run build [-- [--no-types] [--sourcemap] [BUNDLE...]]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle, bundles } from './bundle.js';
import { writeNotices } from './notices.js';
import { fail, root } from './project.js';

const { values, positionals } = parseArgs({
  options: { 'no-types': { type: 'boolean' }, sourcemap: { type: 'boolean' } },
  allowPositionals: true,
});
const all = Object.keys(bundles);
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) fail(`There is no bundle "${unknown}". Choose from: ${all.join(', ')}.`);

const dist = join(root, 'dist');
const names = positionals.length === 0 ? all : positionals;
const builds = await Promise.allSettled(names.map((name) => bundle(name, dist, values)));
const failed = names.filter((_, index) => builds[index].status === 'rejected');
if (failed.length > 0) fail(`Not built: ${failed.join(', ')}.`);

writeNotices(
  builds.flatMap(({ value }) => value),
  dist,
);
if (names.includes('library') && !values['no-types']) (await import('./declarations.js')).writeDeclarations(dist);
