import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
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
            launchOptions: { executablePath: '/usr/bin/chromium', args: ['--enable-unsafe-webgpu'] },
          }),
        },
      }),
    ],
  },
});
