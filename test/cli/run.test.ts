import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { CASES, EXAMPLES, FILES, HEAD } from '../support/scripts.ts';

// The name holds what a source map would take for parts of a URL.
const folder = mkdtempSync(join(tmpdir(), 'gpumem run #1 100% é-'));
afterAll(() => rmSync(folder, { recursive: true }));
const CLI = join(root, 'dist', 'cli.js');

function write(name, contents) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), contents);
  return name;
}
for (const [name, contents] of Object.entries(FILES)) write(name, contents);

const gpumem = (...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [CLI, 'run', ...args], { cwd: folder, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
const run = (text, ...flags) => gpumem(write('my script #%41.gpu.ts', HEAD + text), '--quick', ...flags);

test('every example is tested', () => {
  expect(readdirSync(join(root, 'examples')).filter((name) => name.endsWith('.gpu.ts'))).toEqual(Object.keys(EXAMPLES));
});

test.for(Object.entries(EXAMPLES))('the example %s runs, and frees all that it made', async ([name, output]) => {
  const { stdout, stderr } = await gpumem(join(root, 'examples', name), '--json', '--quick');
  expect(stderr).toBe('');
  const report = JSON.parse(stdout);
  expect(report.output).toEqual(output);
  expect(report.snapshots.length + report.results.length).toBeGreaterThan(0);
  expect(report.allocations.filter(({ leaked }) => leaked)).toEqual([]);
});

test("the manual's scripts run", async () => {
  const page = readFileSync(join(root, 'docs', 'scripts.md'), 'utf8');
  const scripts = Array.from(page.matchAll(/^```ts\n(import [^]*?)^```/gm), ([, text]) => text);
  expect(scripts.length).toBeGreaterThan(1);
  for (const text of scripts) expect((await gpumem(write('manual.gpu.ts', text), '--quick')).stderr).toBe('');
});

test.for(Object.entries(CASES))('a script that %s', async ([, { text, output, error, line, file = '.gpu.ts' }]) => {
  const { status, stdout, stderr } = await run(text, '--json');
  if (output) return expect([stderr, JSON.parse(stdout).output]).toEqual(['', output]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(error);
  expect(stderr).not.toMatch(/^\s+at /m);
  if (line) expect(stderr).toContain(`${file}:${line}:`);
});

test('allocations have their names and lines, and those never freed are listed', async () => {
  const text = `using image = new gm.DeviceMemory(device, f32, [3, 5], { align: 256 });
    const state = { sums: deviceMalloc(device, u32, 7) };
    inspect(image.region([1, 1], [2, 2]), 'corner', state);`;
  const { allocations, snapshots } = JSON.parse((await run(text, '--json')).stdout);
  expect(allocations.map(({ name, bytes, madeAt, leaked }) => [name, bytes, madeAt.line, leaked])).toEqual([
    ['image', 768, 2, undefined],
    ['sums', 28, 3, true],
  ]);
  expect(snapshots.map(({ label, takenAt, values }) => [label, takenAt.line, values.map(({ name }) => name)])).toEqual([
    ['corner', 4, ['image.region([1, 1], [2, 2])', 'sums']],
  ]);
  expect((await run(text)).stdout).toMatch(/Never freed\n +sums +\[7\] of u32 +28 B +.*\.gpu\.ts:3\n/);
});

test("a trace's findings are on the kernel's own lines, and give exit status 1", async () => {
  const text = `using p = deviceMalloc(device, u32, 64);
    await gm.trace(new Kernel(device, \`@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
      p_store(0, i);
    }\`), { workgroups: 1 }, { p });`;
  const { status, stdout } = await run(text, '--json');
  expect([status, JSON.parse(stdout).traces[0].findings]).toMatchObject([1, [{ kind: 'race', line: 4 }]]);
});

test('an endless loop times out, after what it printed and with the rest of that left out', async () => {
  const { status, stdout, stderr } = await run(`for (let i = 0; ; i++) console.log(i);`, '--timeout', '4');
  expect([status, stdout.slice(0, 4)]).toEqual([2, '0\n1\n']);
  expect(stdout.length).toBeLessThan(1e6);
  expect(stderr).toContain('Timed out after 4 s');
});

test('an endless kernel times out', async ({ skip }) => {
  if (!JSON.parse((await run('', '--json')).stdout).adapter.software) skip('it would freeze a real GPU');
  const text = `using p = deviceMalloc(device, gm.atomic(u32), 2);
    await new Kernel(device, '@compute @workgroup_size(1) fn main() { while (p_load(0) == 0) { p_atomicAdd(1, 1); } }')
      .launch({ workgroups: 1 }, { p });`;
  expect(await run(text, '--timeout', '1')).toMatchObject({ status: 2, stderr: 'gpumem: Timed out after 1 s.\n' });
});

test.skipIf(process.platform === 'win32')('a script in an endless loop does not outlive a killed gpumem', async () => {
  const script = write('spin.gpu.ts', `console.log('spinning'); for (;;);`);
  const cli = spawn(process.execPath, [CLI, 'run', script], { cwd: folder, detached: true });
  await once(cli.stdout, 'data');
  const living = () =>
    execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' }).match(
      new RegExp(`^ *${cli.pid} +[^Z ]`, 'gm'),
    );
  expect(living().length).toBeGreaterThan(1);
  cli.kill('SIGKILL');
  await expect.poll(living, { timeout: 30_000 }).toBeNull();
});
