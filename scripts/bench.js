// npm run bench -- NAME [ARGUMENT...] builds the product and runs bench/NAME.ts.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { fail, root, run } from './project.js';

const [name, ...args] = process.argv.slice(2);
const names = readdirSync(join(root, 'bench')).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
if (!names.includes(name)) fail(`Name a benchmark: ${names.join(', ')}.`);

/** The scripts find the project by their own place in it, so they stay where they are. */
const scriptsInPlace = {
  name: 'scripts in place',
  setup: (build) =>
    build.onResolve({ filter: /\/scripts\/[\w-]+\.js$/ }, ({ resolveDir, path }) => ({
      path: pathToFileURL(join(resolveDir, path)).href,
      external: true,
    })),
};

const outfile = join(root, 'build', `${name}.js`);
const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', target: 'node20' };
await build({ ...options, entryPoints: [join(root, 'bench', `${name}.ts`)], outfile, plugins: [scriptsInPlace] });
run(process.execPath, ['scripts/build.js', 'cli', 'dawn']);
run(process.execPath, [outfile, ...args]);
