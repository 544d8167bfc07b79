import { execFileSync } from 'node:child_process';
import { expect, inject, onTestFinished, test } from 'vitest';
import { DOUBLE, LONG } from '../support/shaders.ts';
import { Workbench } from './workbench.ts';

async function open(options) {
  const files = { 'double.wgsl': DOUBLE, 'long.wgsl': LONG, 'hello.gpu.ts': `console.log('ran');` };
  const code = await Workbench.open({ vsix: inject('vsix'), files, ...options });
  onTestFinished(() => code.close());
  await code.openFile('double.wgsl');
  return code;
}

/** The Dawn processes in this workbench's own process group. */
function dawnProcesses(code) {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,pgid=,args='], { encoding: 'utf8' }).split('\n');
  const ours = rows.map((row) => row.trim().split(/\s+/)).filter(([, group]) => Number(group) === code.server.pid);
  return ours.filter((words) => words.some((word) => word.endsWith('dawn.js'))).map(([pid]) => Number(pid));
}

test('with WebGPU off in the browser, the same click runs on Dawn, even after Dawn has died', async () => {
  const code = await open({ webgpu: false });
  await code.lens('Benchmark').waitFor();
  expect(dawnProcesses(code)).toEqual([]);

  await code.openFile('long.wgsl');
  await code.page.getByRole('button', { name: 'Benchmark Kernel' }).click();
  await code
    .lens(/Timing (twice|more)/)
    .first()
    .waitFor();
  const [dawn] = dawnProcesses(code);
  process.kill(dawn, 'SIGKILL');
  await code.lens('Failed').first().waitFor();

  await code.openFile('double.wgsl');
  await expect.poll(() => code.lens('Benchmark').count()).toBe(1);
  await code.clickLens('Benchmark');
  await code.lens(/GB\/s/).waitFor();
  await expect.poll(() => code.panel.locator('body').innerText()).toMatch(/twice[^]*[\d.]+\sGB\/s/);
  expect(await code.status.innerText()).toContain('Dawn');
});

test('with no runtime at all, one message gives both causes', async () => {
  const code = await open({ webgpu: false, settings: { 'gpuMemory.nodePath': '/no/such/node' } });
  await code.clickLens('Benchmark');
  await code.notification('No GPU runtime could start').waitFor();
  const text = () => code.panel.locator('body').innerText();
  await expect.poll(text).toMatch(/Dawn: .*not Node\.js 20[^]*Webview: .*no WebGPU adapter/);
});

test('in Restricted Mode, layouts work and nothing runs', async () => {
  const code = await open({ trusted: false });
  await code.clickLens('Benchmark');
  await code.notification('Nothing runs on the GPU').waitFor();
  await code.command('GPU Memory: Inspect Layout');
  await expect.poll(() => code.panel.locator('body').innerText()).toMatch(/src[^]*dst/);
  await code.command('Notifications: Clear All Notifications');
  await code.openFile('hello.gpu.ts');
  await code.clickLens('Run Script');
  await code.notification('Nothing runs on the GPU').waitFor();
  expect(dawnProcesses(code)).toEqual([]);
  expect(await code.status.innerText()).toContain('GPU: Automatic');
});
