import { createVSIX } from '@vscode/vsce';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { writeNotices } from './notices.js';
import { readJson, root } from './project.js';

const target = `${process.platform}-${process.arch}`;
const STAGED = ['.vscodeignore', 'README.md', 'LICENSE', 'examples', 'media'];
const DAWN = 'node_modules/webgpu';
const DAWN_FILES = [
  'package.json',
  'index.js',
  'LICENSE.md',
  `dist/${process.platform === 'darwin' ? 'darwin-universal' : target}`,
];
/** For npm alone. vsce also refuses `files` beside a .vscodeignore, which is why there is a staging folder. */
const NPM_KEYS = ['bin', 'exports', 'imports', 'files', 'scripts', 'dependencies', 'devDependencies'];

/** Builds this platform's .vsix into `folder`, and gives its path. */
export async function packageExtension(folder) {
  const stage = mkdtempSync(join(tmpdir(), 'gpumem-vsix-'));
  try {
    const dist = join(stage, 'dist');
    const inputs = await Promise.all(['extension', 'dawn', 'webview'].map((name) => bundle(name, dist)));
    writeNotices([...inputs.flat(), DAWN], dist);
    const copy = (path, to) => cpSync(join(root, path), join(to, path), { recursive: true });
    for (const path of readdirSync(root)) if (STAGED.includes(path)) copy(path, stage);
    // Under dist/, where dawn.js finds it and where vsce does not leave it out.
    for (const file of DAWN_FILES) copy(join(DAWN, file), dist);

    const manifest = readJson(root, 'package.json');
    for (const key of NPM_KEYS) delete manifest[key];
    writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));

    const packagePath = join(folder, `${manifest.name}-${target}-${manifest.version}.vsix`);
    await createVSIX({
      cwd: stage,
      packagePath,
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    return packagePath;
  } finally {
    rmSync(stage, { recursive: true });
  }
}
