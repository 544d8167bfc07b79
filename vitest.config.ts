import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { findChromium } from './scripts/chromium.js';
import { softwareEnvironments } from './src/dawn/software.ts';

const project = (name: string, folder: string, options = {}) => ({
  test: {
    name,
    include: [`test/${folder}/**/*.test.ts`],
    setupFiles: ['test/support/seed.ts'],
    testTimeout: 120_000,
    ...options,
  },
});

/** One VS Code at a time, after the other projects: each is a browser, a server and an extension host. */
const inVsCode = (groupOrder: number) => ({
  fileParallelism: false,
  sequence: { groupOrder },
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 120_000, interval: 100 } },
});

export default defineConfig({
  test: {
    projects: [
      project('unit', 'unit'),
      // The same GPU tests run in both of the engine's homes.
      project('gpu-dawn', 'gpu', { env: softwareEnvironments()[0] }),
      project('gpu-browser', 'gpu', {
        browser: {
          enabled: true,
          headless: true,
          screenshotFailures: false,
          instances: [{ browser: 'chromium' }],
          provider: playwright({
            launchOptions: { executablePath: findChromium(), args: ['--enable-unsafe-webgpu'] },
          }),
        },
      }),
      project('cli', 'cli', { globalSetup: 'test/support/build.ts' }),
      project('extension', 'extension', { globalSetup: 'test/support/build.ts', ...inVsCode(1) }),
      project('editor', 'editor', { globalSetup: 'test/editor/package.ts', ...inVsCode(2) }),
    ],
  },
});
