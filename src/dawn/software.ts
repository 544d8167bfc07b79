import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** Chromium and the programs built on it, VS Code included, keep SwiftShader and a Vulkan loader in one folder. */
const BROWSER_FOLDERS = [
  dirname(process.execPath),
  ...(process.env.CHROMIUM_PATH ? [dirname(process.env.CHROMIUM_PATH)] : []),
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
  '/usr/share/code',
];

const MANIFEST = 'vk_swiftshader_icd.json';

/** For each installed SwiftShader, the environment variables under which a new process's Dawn finds it. */
export function softwareEnvironments(): Record<string, string>[] {
  return BROWSER_FOLDERS.filter((folder) => existsSync(join(folder, MANIFEST))).map((folder) => ({
    VK_ICD_FILENAMES: join(folder, MANIFEST),
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
  }));
}
