// The Dawn runtime over a long life, and through what ends one.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { launchDawn } from '../../src/dawn/launch.ts';
import { bundleScript } from '../../src/host/script/bundle.ts';
import { NO_FILES } from '../../src/source/files.ts';
import { CENSUS, HEAD } from '../support/scripts.ts';
import { BROKEN, DOUBLE } from '../support/shaders.ts';

const MiB = 2 ** 20;
const script = join(root, 'dist', 'dawn.js');

async function start(node = process.execPath) {
  const { client, adapter } = await launchDawn({ node, script });
  onTestFinished(() => client.close());
  const { value: exports } = await client.run('scriptExports', null);
  /** Its outcome, with what it printed and recorded. */
  async function run(text, options = {}) {
    const { job } = await bundleScript({ path: join(root, 'a.gpu.ts'), text }, { files: NO_FILES, exports });
    const heard = { output: [], recording: undefined };
    const onNews = (news) => {
      heard.output.push(...(news.lines ?? []).map(({ text }) => text));
      heard.recording ??= news.recording;
      options.onNews?.(news);
    };
    return { ...(await client.run('script', job, { ...options, onNews })), ...heard };
  }
  return { client, adapter, run };
}

/** This process's children and theirs, each with its resident bytes. */
function descendants() {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const all = rows.map((row) => row.trim().split(/\s+/)).filter(([, , , program]) => program !== 'ps');
  const under = (parent) =>
    all
      .filter(([, ppid]) => ppid === parent)
      .flatMap(([pid, , rss, ...args]) => [{ pid, bytes: rss * 1024, args }, ...under(pid)]);
  return under(String(process.pid));
}

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('500 runs in a row leak no memory, buffer or process', { timeout: 600_000 }, async () => {
  const { client, run } = await start();
  // Were any one of its three megabytes kept, the last 400 runs would show it many times over.
  const careless = `${HEAD}
    export const onHost = new Float32Array(2 ** 18).fill(1);
    const p = deviceMalloc(device, f32, onHost.length);
    device.queue.writeBuffer(device.createBuffer({ size: 2 ** 20, usage: GPUBufferUsage.COPY_DST }), 0, onHost);
    await gm.copy(p, onHost);
    await new Kernel(device, '@compute @workgroup_size(1) fn main() { p_store(0, 2); }').launch({ workgroups: 1 }, { p });
    inspect(p);`;
  async function rounds(count) {
    for (let i = 0; i < count; i++) {
      if (i % 25 === 0) expect((await client.run('bench', { source: DOUBLE, quick: true })).status).toBe('done');
      else if (i % 25 === 1) expect((await client.run('trace', { source: DOUBLE })).status).toBe('done');
      else if (i % 25 === 2) expect((await client.run('bench', { source: BROKEN })).status).toBe('failed');
      else {
        const fails = i % 5 === 0;
        const { value } = await run(careless + (fails ? 'throw new Error();' : ''));
        expect(value === null).toBe(!fails);
        expect((await client.run('holdings', { keep: [] })).value).toEqual([]);
      }
    }
    const processes = descendants();
    const { bytes } = processes.find(({ args }) => args.at(-1).endsWith('dawn.js'));
    return { buffers: Number((await run(CENSUS)).output), pids: processes.map(({ pid }) => pid), bytes };
  }
  await run(CENSUS);
  const [early, late] = [await rounds(100), await rounds(400)];
  expect(late.buffers).toBe(early.buffers);
  expect(late.pids).toEqual(early.pids);
  expect(late.bytes - early.bytes).toBeLessThan(100 * MiB);
});

test('a cancelled script that awaits leaves the runtime, and the snapshots that it took', async () => {
  const { client, run } = await start();
  for (const wait of ['p.deref().read()', 'new Promise(() => {})', 'new Promise((go) => setTimeout(go))']) {
    const controller = new AbortController();
    const text = `${HEAD}using p = deviceMalloc(device, f32, 1); inspect(p); console.log('on'); for (;;) await ${wait};`;
    const { status, recording } = await run(text, { signal: controller.signal, onNews: () => controller.abort() });
    expect([status, client.closed]).toEqual(['cancelled', false]);
    expect((await client.run('holdings', {})).value).toContain(recording.snapshots[0].blocks[0]);
  }
  expect((await run('console.log(1)')).output).toEqual(['1']);
});

test('a device that is lost between jobs closes its runtime, so that the next job gets a new one', async () => {
  const { client, run } = await start();
  const { value } = await run(`${HEAD}globalThis.setTimeout(() => device.destroy(), 500);`);
  expect(value).toBeNull();
  await expect.poll(() => client.closed, { timeout: 30_000 }).toBe(true);
});

test.runIf(process.platform === 'linux')('running out of memory is told, and the next run works', async ({ skip }) => {
  const folder = mkdtempSync(join(tmpdir(), 'gpumem-capped-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'node'), `#!/bin/sh\nulimit -d 900000\nexec "${process.execPath}" "$@"\n`, {
    mode: 0o755,
  });
  const { client, adapter, run } = await start(join(folder, 'node'));
  if (!adapter.software) skip("only a software adapter's memory can be capped");

  const { value } = await run(
    `${HEAD}\nusing huge = deviceMalloc(device, f32, 2 ** 28 - 64);\nawait huge.at(5).read();`,
  );
  expect(value).toMatchObject({ message: expect.stringMatching(/"huge".*out of memory$/), trail: [{ line: 3 }] });
  const source = DOUBLE.replace('dst: { length: 4096', 'dst: { length: 250000000');
  expect((await client.run('bench', { source, quick: true })).message).toMatch(/out of memory/);

  expect((await client.run('bench', { source: DOUBLE, quick: true })).status).toBe('done');
  expect((await run(`${HEAD}console.log(await gm.deviceNew(device, u32, 1, 7).deref().read())`)).output).toEqual(['7']);
});
