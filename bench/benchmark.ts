// How good the benchmark itself is: how long it takes, how well it repeats, and whether its comparisons can be trusted.
// npm run bench -- benchmark [FOLDER WITH cli.js AND dawn.js]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchDawn } from '../src/dawn/launch.ts';
import { compareRuns } from '../src/protocol/comparison.ts';
import { bestPoint, describePoint } from '../src/protocol/summary.ts';

const dist = process.argv[2] ?? 'dist';
const side = Number(process.env.SIDE ?? 4096);
const folder = mkdtempSync(join(tmpdir(), 'gpumem-bench-'));
const SIZE = `buffers: { params: { value: { n: ${side} } }, src: { shape: [${side}, ${side}] }, dst: { shape: [${side}, ${side}] } }`;

const example = (name: string) => readFileSync(`examples/${name}.wgsl`, 'utf8');
const kernel = (threads: number, body: string) => `/* gpumem threads: ${threads} */
@group(0) @binding(0) var<storage, read> src: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> dst: array<vec4f>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) { var x = src[id.x]; ${body} dst[id.x] = x; }`;
const turning = (turns: number) =>
  kernel((side * side) / 64, `for (var i = 0; i < ${turns}; i++) { x = x * x + 0.1; }`);
const us = (ms: number) => `${(ms * 1000).toFixed(2)} µs`;

function gpumem(source: string, config = '{}') {
  const [shader, block] = [join(folder, 'a.wgsl'), join(folder, 'a.yaml')];
  writeFileSync(shader, source);
  writeFileSync(block, config);
  const start = performance.now();
  const output = execFileSync(process.execPath, [join(dist, 'cli.js'), 'bench', shader, '--config', block, '--json']);
  const { adapter, results } = JSON.parse(String(output));
  return { ...results[0], adapter, wall: `${((performance.now() - start) / 1000).toFixed(2)} s from start to exit` };
}

for (const name of ['naive', 'tiled', 'padded']) {
  const { adapter, medianMs, gbPerSecond, peakGbPerSecond, wall } = gpumem(example(`transpose-${name}`), SIZE);
  const speeds = `${gbPerSecond.toFixed(0)} of ${peakGbPerSecond.toFixed(0)} GB/s`;
  console.log(`${adapter.name}, ${name} transpose of ${side}²: ${us(medianMs)}, ${speeds}, ${wall}`);
}
const guessed = gpumem(example('transpose-padded'));
console.log(`padded transpose with no run block: ${guessed.assumed[1]}, ${us(guessed.medianMs)}, ${guessed.wall}`);
const swept = gpumem(example('tune-transpose'), SIZE);
console.log(
  `sweep of ${swept.sweep.points.length} points: best at ${describePoint(bestPoint(swept))}, ${us(swept.medianMs)}, ${swept.wall}`,
);

for (const timer of ['fine', 'quantised']) {
  if (timer === 'quantised') process.env.GPUMEM_DAWN_OPTIONS = '';
  const { client } = await launchDawn({ node: process.execPath, script: join(dist, 'dawn.js') });
  async function repeat(times: number, source: string, config?: string) {
    const runs = [];
    while (runs.length < times) {
      const { value, message } = await client.run('bench', { source, config });
      if (!value) throw new Error(message);
      runs.push({ adapter: value.adapter, result: value.results[0] });
    }
    return runs;
  }
  const verdicts = (pairs) => pairs.map(([before, after]) => compareRuns(before, after).verdict);
  const spread = (runs) => {
    const times = runs.map(({ result }) => result.medianMs);
    const [least, most] = [Math.min(...times), Math.max(...times)];
    return `${us(least)} to ${us(most)} (${((most / least - 1) * 100).toFixed(1)}%), ${runs[0].result.timer}`;
  };

  console.log(`${timer}: five runs of a short copy: ${spread(await repeat(5, kernel((side * side * 9) / 64, '')))}`);
  const start = performance.now();
  const same = await repeat(timer === 'fine' ? 21 : 5, example('transpose-padded'), SIZE);
  const each = ((performance.now() - start) / same.length / 1000).toFixed(2);
  const falses = verdicts(same.slice(1).map((run, i) => [same[i], run])).filter((verdict) => verdict !== 'same');
  console.log(
    `${timer}: ${same.length} runs of the padded transpose: ${spread(same)}, ${each} s each; ${falses.length} false verdicts`,
  );

  const pairs = [];
  while (pairs.length < (timer === 'fine' ? 10 : 3))
    pairs.push([...(await repeat(1, turning(1000))), ...(await repeat(1, turning(1100)))]);
  const caught = verdicts(pairs).filter((verdict) => verdict === 'slower').length;
  console.log(
    `${timer}: 10% more work, ${pairs[0].map(({ result }) => us(result.medianMs)).join(' to ')}: caught ${caught} of ${pairs.length}`,
  );
  client.close();
}
rmSync(folder, { recursive: true });
