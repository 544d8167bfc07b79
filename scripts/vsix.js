import { createVSIX } from '@vscode/vsce';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { writeDeclarations } from './declarations.js';
import { writeNotices } from './notices.js';
import { npm, readJson, root } from './project.js';

/** The platforms that Dawn is built for, each with the folder of its binary. */
export const TARGETS = {
  'darwin-arm64': 'darwin-universal',
  'darwin-x64': 'darwin-universal',
  'linux-arm64': 'linux-arm64',
  'linux-x64': 'linux-x64',
  'win32-arm64': 'win32-arm64',
  'win32-x64': 'win32-x64',
};

const STAGED = ['.vscodeignore', 'README.md', 'CHANGELOG.md', 'LICENSE', 'examples', 'media'];
const MAX_BYTES = 25e6;
const PLUGIN = 'tools/script-types';
/** For npm alone. vsce also refuses `files` beside a .vscodeignore, which is why there is a staging folder. */
const NPM_KEYS = ['bin', 'exports', 'imports', 'files', 'scripts', 'devDependencies'];

/** What the bundles leave out and load as they run. */
const packagesFor = (target) => ({
  webgpu: ['package.json', 'index.js', 'LICENSE.md', `dist/${TARGETS[target]}`],
  esbuild: ['package.json', 'lib/main.js', 'LICENSE.md'],
  '@webgpu/types': ['package.json', 'dist/index.d.ts', 'LICENSE'],
});

/** The folder of esbuild's binary. npm installs only this platform's, so another's is fetched, as the lock file has it. */
function esbuildFor(target) {
  const name = `node_modules/@esbuild/${target}`;
  if (existsSync(join(root, name))) return join(root, name);
  const cache = join(root, 'build', 'esbuild', target);
  const { version, integrity } = readJson(root, 'package-lock.json').packages[name];
  if (existsSync(join(cache, name)) && readJson(cache, name, 'package.json').version === version)
    return join(cache, name);
  const dependencies = { [`@esbuild/${target}`]: version };
  const lock = { lockfileVersion: 3, packages: { '': { dependencies }, [name]: { version, integrity } } };
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, 'package.json'), JSON.stringify({ dependencies }));
  writeFileSync(join(cache, 'package-lock.json'), JSON.stringify(lock));
  npm(['ci', '--force', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], cache);
  return join(cache, name);
}

/** Builds one platform's .vsix into `folder`, and gives its path. */
export async function packageExtension(folder, target = `${process.platform}-${process.arch}`) {
  const stage = mkdtempSync(join(tmpdir(), 'gpumem-vsix-'));
  const copy = (from, ...to) => cpSync(from, join(stage, ...to), { recursive: true, dereference: true });
  try {
    const dist = join(stage, 'dist');
    const inputs = await Promise.all(['extension', 'dawn', 'webview'].map((name) => bundle(name, dist)));
    writeDeclarations(dist);
    for (const path of readdirSync(root)) if (STAGED.includes(path)) copy(join(root, path), path);

    // Under dist/, where the bundles find them and where vsce does not ask for their own dependencies.
    const packages = packagesFor(target);
    for (const [name, files] of Object.entries(packages)) {
      for (const file of files) copy(join(root, 'node_modules', name, file), 'dist', 'node_modules', name, file);
    }
    copy(esbuildFor(target), 'dist', 'node_modules', '@esbuild', target);
    writeNotices([...inputs.flat(), ...Object.keys(packages).map((name) => `node_modules/${name}`)], dist);

    // TypeScript looks for a plugin in the extension's own node_modules, and nowhere else.
    const plugin = readJson(root, PLUGIN, 'package.json');
    copy(join(root, PLUGIN), 'node_modules', plugin.name);
    const manifest = { ...readJson(root, 'package.json'), dependencies: { [plugin.name]: plugin.version } };
    for (const key of NPM_KEYS) delete manifest[key];
    writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));

    const packagePath = join(folder, `${manifest.name}-${target}-${manifest.version}.vsix`);
    await createVSIX({
      cwd: stage,
      packagePath,
      target,
      useYarn: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    if (statSync(packagePath).size > MAX_BYTES) throw new Error(`${packagePath} is past the limit of 25 MB.`);
    return packagePath;
  } finally {
    rmSync(stage, { recursive: true });
  }
}
