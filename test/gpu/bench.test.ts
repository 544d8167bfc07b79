import { describe, expect, test } from 'vitest';
import { npyHeader } from '../../src/formats/npy.ts';
import { f64, i64 } from '../../src/layout/builtins.ts';
import { benchOn, mapping, withBlock } from '../support/bench.ts';
import { gpu, testDevice } from '../support/device.ts';
import { KERNELS } from '../support/kernels.ts';
import { problemIn } from '../support/problems.ts';

const { bench, report, output } = await benchOn(await testDevice());
const COPY = mapping('dst[i] = src[i];');

test('a result has the bytes that the kernel touches, and not those that are bound', async () => {
  const result = await bench(withBlock('threads: 1024\nbuffers: { src: { length: 65536 } }', COPY));
  expect(result).toMatchObject({ bytes: 8192, requestedBytes: 8192, bytesFrom: 'measured', outOfBounds: [] });
  expect(result.gbPerSecond).toBeCloseTo(8192 / result.medianMs / 1e6);
  expect(Math.min(result.medianMs, result.warmMs, result.peakGbPerSecond)).toBeGreaterThan(0);
});

test('declared bytes win', async () => {
  expect(await bench(withBlock('threads: 64\nbytes: 4 * 100', COPY))).toMatchObject({
    bytes: 400,
    bytesFrom: 'declared',
  });
});

test('a kernel that returns early has no speed', async () => {
  const { source } = KERNELS['a guard and an offset'];
  const idle = (n) =>
    bench(withBlock(`threads: 4096\nbuffers: { a: { length: 4096 }, p: { value: { v: ${n} } } }`, source));
  expect([(await idle(0)).gbPerSecond, (await idle(2)).gbPerSecond]).toEqual([null, null]);
  expect((await idle(4096)).gbPerSecond).toBeGreaterThan(0);
});

test('an overrun is named', async () => {
  expect((await bench(withBlock('threads: 128\nbuffers: { src: { length: 100 } }', COPY))).outOfBounds).toEqual([
    'src',
  ]);
});

test.each(Object.keys(KERNELS))('under our guesses, %s does its work in bounds', async (name) => {
  const { outOfBounds, gbPerSecond, requestedBytes } = await bench(KERNELS[name].source, { scale: 10 });
  expect(outOfBounds).toEqual([]);
  expect(gbPerSecond).toBeGreaterThan(0);
  expect(requestedBytes).toBeGreaterThanOrEqual(4096);
});

describe('contents', () => {
  const contents = (settings, type = 'f32', job = {}) =>
    output(
      withBlock(
        `workgroups: 1\nbuffers: { dst: ${settings} }`,
        `struct S { a: f32, b: vec2u }\n${mapping('if (i > 999) { dst[0] = dst[1]; }', { type })}`,
      ),
      'main',
      'dst',
      job,
    );
  const npy = (type, shape, values) => ({
    files: { f: Uint8Array.of(...npyHeader(type, shape), ...new Uint8Array(values.buffer)).buffer },
  });

  test('iota skips padding', async () => {
    expect([...new Float32Array(await contents('{ shape: [2, 3], pitch: 16, fill: iota }'))]).toEqual([
      0, 1, 2, 0, 3, 4, 5, 0,
    ]);
    expect([...new Uint32Array(await contents('{ length: 2, fill: iota }', 'vec3u'))]).toEqual([
      0, 1, 2, 0, 3, 4, 5, 0,
    ]);
  });

  test('a fill by member reaches each element', async () => {
    const words = new Uint32Array(await contents('{ length: 2, fill: { a: 0, b: 7 } }', 'S'));
    expect([...words]).toEqual([0, 0, 7, 7, 0, 0, 7, 7]);
  });

  test('random numbers are seeded, spread over their range, and the same as vectors', async () => {
    const settings = (length) => `{ length: ${length}, fill: { min: -3, max: 3 } }`;
    const scalars = new Int32Array(await contents(settings(400), 'i32'));
    expect(new Set(scalars)).toEqual(new Set([-3, -2, -1, 0, 1, 2, 3]));
    expect(new Int32Array(await contents(settings(100), 'vec4i'))).toEqual(scalars);
  });

  test('a .npy file gives its shape and its numbers, converted and pitched', async () => {
    const job = npy(f64, [2, 3], Float64Array.of(1, 2, 3, 4, 5, 6.5));
    expect([...new Float32Array(await contents('{ file: f, pitch: 16 }', 'f32', job))]).toEqual([
      1, 2, 3, 0, 4, 5, 6.5, 0,
    ]);
    expect([...new Float32Array(await contents('{ file: f }', 'vec3f', job))]).toEqual([1, 2, 3, 0, 4, 5, 6.5, 0]);
  });

  test('a raw file gives its bytes', async () => {
    expect([
      ...new Uint32Array(await contents('{ file: f }', 'u32', { files: { f: Uint32Array.of(9, 8, 7).buffer } })),
    ]).toEqual([9, 8, 7]);
  });

  test.each([
    ['{ file: f }', 'u32', npy(i64, [2], BigInt64Array.of(1n, -1n)), 'not -1'],
    ['{ file: f, length: 3 }', 'f32', npy(f64, [2], new Float64Array(2)), 'has 2 numbers, and the buffer takes 3'],
    ['{ file: f }', 'vec2f', { files: { f: new ArrayBuffer(12) } }, 'has 12 bytes'],
  ])('%s of %s is refused', (settings, type, job, cause) =>
    expect(contents(settings, type, job)).rejects.toThrow(cause),
  );
});

describe('mistakes are marked', () => {
  test("the compiler's, after text that is not ASCII", async () => {
    const problem = await problemIn(`// größe 😀\n${mapping('let größe = 1; /* 😀 */ dst[i] = missing;')}`, report);
    expect(problem).toMatchObject({ text: 'missing', message: expect.stringContaining('unresolved') });
  });

  test.each([
    ['loop', 'loop { dst[i] += 1; if (dst[i] < 0) { break; } }'],
    ['while', 'while (src[0] >= 0) { workgroupBarrier(); }'],
  ])('an endless %s', async (keyword, body) => {
    const problem = await problemIn(withBlock('workgroups: 1\nloopBudget: 100', mapping(body)), report);
    expect(problem).toMatchObject({ text: keyword, message: expect.stringContaining('after 100 iterations') });
  });

  test.each([
    ['buffers: { src: { length: 1e12 } }', 'src', 'limit'],
    ['workgroups: 1e7', 'workgroups', 'limit'],
  ])('%s', async (yaml, text, cause) => {
    expect(await problemIn(withBlock(yaml, COPY), report)).toMatchObject({
      text,
      message: expect.stringContaining(cause),
    });
  });
});

test('where random integers make a loop endless, plainer ones are tried', async () => {
  const chase = mapping('var at = src[i]; while (at != 0) { at = src[at] | 1; } dst[i] = at;', { type: 'u32' });
  expect((await bench(withBlock('threads: 64\nloopBudget: 99', chase))).assumed).toContain('src.fill: 0');
});

test('one kernel that fails leaves the results of the others', async () => {
  const { results, failures } = await report(
    withBlock('workgroups: 1', COPY + mapping('', { name: 'huge', size: '9999', declare: false })),
  );
  expect([results.map(({ entry }) => entry), failures.map(({ entry }) => entry)]).toEqual([['main'], ['huge']]);
});

test('a job can be ended at any checkpoint, and the next one works', async () => {
  const source = withBlock('threads: 64', COPY);
  let checkpoints = 0;
  await report(source, {}, () => void checkpoints++);
  for (let left = 0; left < checkpoints; left += 2) {
    let count = 0;
    const outcome = await report(source, {}, () => {
      if (count++ === left) throw new RangeError('cancelled');
    }).catch((error) => error);
    // How many checkpoints a job has depends on its timing.
    expect(count > left).toBe(outcome instanceof RangeError);
  }
  expect((await bench(source)).bytes).toBe(512);
});

test("a device with no timestamps and WebGPU's default limits is timed by the wall clock", async () => {
  const device = await (await gpu.requestAdapter()).requestDevice();
  const slots = Array.from(
    { length: 8 },
    (_, i) => `@group(0) @binding(${i}) var<storage, read_write> b${i}: array<u32>;`,
  );
  const source = `${slots.join('\n')} @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { ${slots.map((_, i) => `b${i}[id.x] = 1;`).join('')} }`;
  expect(await (await benchOn(device)).bench(withBlock('threads: 64', source))).toMatchObject({
    timer: 'wall clock',
    bytes: 2048,
  });
  device.destroy();
});
