// The package as a stranger gets it, outside the checkout.
import { build } from 'esbuild';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { packageExtension } from '../../scripts/vsix.js';
import { EXAMPLES } from '../support/scripts.ts';

const folder = mkdtempSync(join(tmpdir(), 'gpumem-install-'));
afterAll(() => rmSync(folder, { recursive: true }), 120_000);

const sh = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });

/** A repository of the working tree, so that the test needs nothing committed. */
const repository = join(folder, 'repository');
for (const file of sh(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
  if (file && !file.endsWith('node_modules') && existsSync(join(root, file)))
    cpSync(join(root, file), join(repository, file));
}
sh(repository, 'git', 'init', '-q');
sh(repository, 'git', 'add', '.');
sh(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qmtest');
// Packing needs the tools, which a git install fetches by itself.
symlinkSync(join(root, 'node_modules'), join(repository, 'node_modules'), 'junction');

const USE = `import { deviceMalloc, struct, u64, vec3f } from 'gpu-memory-explorer';
export async function use(device: GPUDevice): Promise<bigint> {
  using particles = deviceMalloc(device, struct('Particle', { position: vec3f, id: u64 }), 4);
  // @ts-expect-error a value is of its element's type
  await particles.at(0).write(1);
  return (await particles.at(0).read()).id;
}`;

const SOURCES = {
  tarball: () =>
    join(folder, sh(repository, 'npm', 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1)),
  'git URL': () => `git+${pathToFileURL(repository)}`,
};

test.for(Object.keys(SOURCES))(
  'the %s gives gpumem, and a typed library for browsers',
  { timeout: 600_000 },
  async (kind) => {
    const project = join(folder, kind.replace(' ', '-'));
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    sh(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', SOURCES[kind]());

    for (const name of Object.keys(EXAMPLES)) cpSync(join(root, 'examples', name), join(project, name));
    const { output } = JSON.parse(
      sh(project, 'npm', 'exec', '--no', '--', 'gpumem', 'run', 'ring-buffer.gpu.ts', '--json'),
    );
    expect(output).toEqual(EXAMPLES['ring-buffer.gpu.ts']);

    writeFileSync(join(project, 'use.ts'), USE);
    const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', noEmit: true };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    const tsc = spawnSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], {
      cwd: project,
      encoding: 'utf8',
    });
    // TypeScript 6 has WebGPU in its DOM library too, and the two disagree unless skipLibCheck is set.
    const errors = tsc.stdout.split('\n').filter((line) => /^\S/.test(line) && !/@webgpu\/types|lib\.dom/.test(line));
    expect([tsc.stderr, ...errors]).toEqual(['']);

    // For a browser, an import of one of Node's modules would fail the build.
    const options = { absWorkingDir: project, bundle: true, platform: 'browser', write: false, metafile: true };
    const { metafile } = await build({ ...options, entryPoints: ['use.ts'] });
    expect(Object.keys(metafile.inputs)).toEqual(['node_modules/gpu-memory-explorer/dist/index.js', 'use.ts']);
  },
);

test("the largest .vsix is under 25 MB, and holds only its own platform's binaries", { timeout: 300_000 }, async () => {
  const zip = readFileSync(await packageExtension(folder, 'win32-arm64'));
  expect(zip.length).toBeLessThan(25e6);
  // A zip file has its entries' names as plain text.
  const binaries = zip
    .toString('latin1')
    .match(/extension\/dist\/node_modules\/[\w@/-]+\/(dawn\.node|esbuild\.exe|bin\/esbuild)/g);
  expect([...new Set(binaries)].sort()).toEqual([
    'extension/dist/node_modules/@esbuild/win32-arm64/esbuild.exe',
    'extension/dist/node_modules/webgpu/dist/win32-arm64/dawn.node',
  ]);
});
