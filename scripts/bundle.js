import { build } from 'esbuild';
import { root } from './project.js';

const node = { platform: 'node', target: 'node20', minify: true, keepNames: true };
// Bundled CommonJS packages call require(), which an ES module lacks.
const REQUIRE = "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);";
const program = {
  ...node,
  format: 'esm',
  external: ['webgpu', 'esbuild'],
  banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
};
// The Chromium of the oldest VS Code that package.json admits.
const browser = { platform: 'browser', target: 'chrome132', format: 'iife', minify: true, keepNames: true };

export const bundles = {
  extension: {
    ...node,
    entryPoints: { extension: 'src/extension/main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode', 'esbuild'],
  },
  cli: { ...program, entryPoints: { cli: 'src/cli/main.ts' } },
  dawn: { ...program, entryPoints: { dawn: 'src/dawn/main.ts' } },
  library: {
    platform: 'browser',
    target: 'node20',
    format: 'esm',
    keepNames: true,
    entryPoints: { index: 'src/index.ts' },
  },
  webview: {
    ...browser,
    entryPoints: { 'webview/main': 'webview/main.ts', 'webview/worker': 'webview/worker.ts' },
    loader: { '.ttf': 'file' },
    assetNames: 'webview/[name]',
  },
};

/** Writes one bundle under `outdir`, and gives the files that went into it. */
export async function bundle(name, outdir, { sourcemap = false } = {}) {
  const options = { absWorkingDir: root, bundle: true, metafile: true, logLevel: 'warning', outdir, sourcemap };
  const { metafile } = await build({ ...options, ...bundles[name] });
  return Object.keys(metafile.inputs);
}
