import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UnavailableError } from './choice.ts';

/** The oldest Node.js that the bundles are built for. */
const OLDEST_NODE = 20;
/** Node.js starts in well under a second; this allows for a virus scanner or a version manager's shim. */
const PROBE_TIMEOUT_MS = 10_000;
const PROBE = `!process.versions.electron && parseInt(process.versions.node) >= ${OLDEST_NODE} ? process.execPath : ''`;

/** The executable behind `command`, or '' unless that is a recent, real Node.js. */
async function probe(command: string, cwd: string): Promise<string> {
  // Without this variable, a setting that names Electron would open a window.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  try {
    return (await promisify(execFile)(command, ['-p', PROBE], { cwd, env, timeout: PROBE_TIMEOUT_MS })).stdout.trim();
  } catch {
    return '';
  }
}

/**
 * A Node.js to run Dawn under. Desktop VS Code's own is Electron, which forbids the buffers that Dawn reads back through.
 * @param cwd a folder of ours, since Windows looks for a program there before it looks on PATH.
 */
export async function findNode(setting: string, cwd: string): Promise<string> {
  if (!setting && !process.versions.electron) return process.execPath;
  const node = await probe(setting || 'node', cwd);
  if (node) return node;
  throw new UnavailableError(
    setting
      ? `The setting gpuMemory.nodePath names "${setting}", which is not Node.js ${OLDEST_NODE} or later.`
      : `Install Node.js ${OLDEST_NODE} or later and restart VS Code, or name one in the setting gpuMemory.nodePath.`,
  );
}
