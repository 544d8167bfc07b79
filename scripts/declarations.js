import { generateDtsBundle } from 'dts-bundle-generator';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './project.js';

const REFERENCES = '/// <reference types="@webgpu/types" />\n/// <reference lib="esnext.disposable" />\n';

let text;

/** Writes the library's types as one file, with only what its public names lead to. */
export function writeDeclarations(outdir) {
  const entry = {
    filePath: join(root, 'src', 'index.ts'),
    libraries: { allowedTypesLibraries: [] },
    output: { noBanner: true, exportReferencedTypes: false },
  };
  text ??= generateDtsBundle([entry], {
    preferredConfigPath: join(root, 'scripts', 'tsconfig.declarations.json'),
  })[0];
  writeFileSync(join(outdir, 'index.d.ts'), REFERENCES + text);
}
