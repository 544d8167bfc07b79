import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageExtension } from '../../scripts/vsix.js';

/** Packages the extension once for all of the browser tests. */
export async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'gpumem-package-'));
  provide('vsix', await packageExtension(folder));
  return () => rmSync(folder, { recursive: true });
}
