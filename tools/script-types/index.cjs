// VS Code loads this into its TypeScript server. It answers only for imports that TypeScript cannot resolve itself.
const { existsSync } = require('node:fs');
const { dirname, join } = require('node:path');

/** Two folders up is the extension, both from the checkout's tools/ and from the .vsix's node_modules/. */
const LIBRARY = join(__dirname, '..', '..', 'dist', 'index.d.ts');

function typesFor(name, importer) {
  if (name === 'gpu-memory-explorer') return LIBRARY;
  if (!importer.endsWith('.gpu.ts') || !name.startsWith('.')) return undefined;
  // An untitled document has no folder to look in.
  if (existsSync(importer) && !existsSync(join(dirname(importer), name))) return undefined;
  const kind = /\.(w[ge]sl|txt|csv)$/i.test(name) ? 'text' : /\.npy$/i.test(name) ? 'npy' : 'bytes';
  return /\.([cm]?[jt]s|json)$|\/[^.]*$/.test(name) ? undefined : join(__dirname, `${kind}.d.ts`);
}

module.exports = ({ typescript }) => ({
  create({ languageService, languageServiceHost: host }) {
    const resolve = host.resolveModuleNameLiterals.bind(host);
    host.resolveModuleNameLiterals = (literals, importer, ...rest) =>
      resolve(literals, importer, ...rest).map((found, i) => {
        const types = !found.resolvedModule && typesFor(literals[i].text, importer);
        if (!types) return found;
        const resolvedFileName = typescript.server.toNormalizedPath(types);
        return { resolvedModule: { resolvedFileName, extension: '.d.ts', isExternalLibraryImport: true } };
      });
    return languageService;
  },
});
