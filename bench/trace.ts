// The time from start to exit of `gpumem trace` on a padded transpose, and of NVIDIA's tools on its CUDA twin.
// Run with: npm run bench -- trace [--cuda]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SIZES = [128, 4096];
const folder = mkdtempSync(join(tmpdir(), 'gpumem-bench-'));
const rows: object[] = [];

function time(tool: string, size: number, runs: number, program: string, ...args: string[]): void {
  const ms = Array.from({ length: runs }, () => {
    const start = performance.now();
    execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
    return Math.round(performance.now() - start);
  });
  rows.push({ tool, size, firstMs: ms[0], medianMs: ms.sort((a, b) => a - b)[runs >> 1] });
}

for (const n of SIZES) {
  const config = join(folder, `${n}.yaml`);
  const buffers = { src: { shape: [n, n] }, dst: { shape: [n, n] }, params: { value: { n } } };
  writeFileSync(config, JSON.stringify({ workgroups: [n / 32, n / 32], buffers }));
  for (const command of ['trace', 'bench']) {
    const args = ['dist/cli.js', command, 'examples/transpose-padded.wgsl', '--config', config];
    time(`gpumem ${command}`, n, 3, process.execPath, ...args);
  }
}

if (process.argv.includes('--cuda')) {
  const twin = join(folder, 'transpose');
  execFileSync('nvcc', ['-arch=native', '-lineinfo', '-o', twin, 'bench/transpose.cu']);
  for (const n of SIZES) {
    time('CUDA alone', n, 1, twin, `${n}`);
    for (const tool of ['memcheck', 'racecheck']) time(tool, n, 1, 'compute-sanitizer', '--tool', tool, twin, `${n}`);
  }
}
rmSync(folder, { recursive: true });
console.table(rows);
