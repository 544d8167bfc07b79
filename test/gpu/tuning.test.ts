import { describe, expect, test } from 'vitest';
import { replayOf } from '../../src/protocol/bench.ts';
import { openShaders } from '../../src/source/open.ts';
import { jobOf } from '../../src/source/job.ts';
import { benchOn, mapping, withBlock } from '../support/bench.ts';
import { testDevice } from '../support/device.ts';
import { problemIn } from '../support/problems.ts';

const { bench, report, output } = await benchOn(await testDevice());

const SQUARES = '@group(0) @binding(2) var<storage, read_write> squares: array<f32>;';
const BOTH = 'dst[i] = src[i]; squares[i] = src[i] * src[i];';

describe('variants', () => {
  async function check(first, second, yaml = 'threads: 256', type = 'f32') {
    const code = mapping(first, { name: 'a', type }) + mapping(second, { name: 'b', declare: false });
    return (
      await bench(withBlock(`variants: [a, b]\n${yaml}`, `struct S { n: u32, v: vec2f }\n${code}`), { entry: 'b' })
    ).checks[0];
  }
  const NAN = 'bitcast<f32>(0x7fc00000u | (i >> 30))';

  test.each([
    ['rounding', 'dst[i] = src[i] / 3;', 'dst[i] = src[i] * 0.33333;', 'same'],
    [
      'what is left of a sum that cancels',
      'dst[i] = select(src[i], 1e-9, i == 5);',
      'dst[i] = select(src[i], -2e-9, i == 5);',
      'same',
    ],
    ['tiny outputs', 'dst[i] = src[i] * 1e-20;', 'dst[i] = src[i] * 2e-20;', 'different'],
    [
      'one huge value among the rest',
      'dst[i] = select(src[i], 1e38, i == 0);',
      'dst[i] = select(src[i] * 2, 1e38, i == 0);',
      'different',
    ],
    ['NaN and NaN', `dst[i] = ${NAN};`, `dst[i] = ${NAN.replace('7fc', 'ffd')};`, 'same'],
    ['NaN and a number', `dst[i] = ${NAN};`, 'dst[i] = 0;', 'different'],
  ])('%s', async (_, first, second, verdict) =>
    expect(await check(first, second)).toMatchObject({ against: 'a', verdict }),
  );

  test('the tolerance is the run block’s', async () => {
    const [first, second] = ['dst[i] = src[i];', 'dst[i] = src[i] * 1.01;'];
    expect((await check(first, second)).verdict).toBe('different');
    expect((await check(first, second, 'threads: 256\ntolerance: 0.02')).verdict).toBe('same');
  });

  test('the first differing cell is found in a pitched buffer of structs', async () => {
    const yaml = 'threads: 64\nbuffers: { dst: { shape: [4, 10], pitch: 256, fill: 0 } }';
    const { difference } = await check(
      'dst[0].n = 0;',
      'if (i == 37 || i == 50) { dst[i].v.y = 2.5; } dst[15].n = 1;',
      yaml,
      'S',
    );
    expect(difference).toEqual({
      buffer: 'dst',
      offset: 604,
      index: [2, 5],
      member: '.v.y',
      expected: '0',
      actual: '2.5',
      count: 2,
    });
  });

  test.each([
    ['array<mat2x2f>', 'dst[i][1].y', { index: [7], member: '[1].y' }],
    ['Deep', 'dst.items[i].list[1].y', { index: [7], member: '.list[1].y' }],
    ['Deep', 'dst.head[i % 8]', { index: [], member: '.head[7]' }],
  ])('the first differing cell of %s is named as WGSL would: %s', async (type, cell, expected) => {
    const code = `struct Item { list: array<vec2f, 2> } struct Deep { head: array<f32, 8>, items: array<Item> }
      @group(0) @binding(0) var<storage, read_write> dst: ${type};
      ${mapping(`${cell} = 1;`, { name: 'a', declare: false })}
      ${mapping(`${cell} = select(1.0, 2.0, i % 8 == 7);`, { name: 'b', declare: false })}`;
    const { checks } = await bench(withBlock('threads: 64\nvariants: [a, b]', code), { entry: 'b' });
    expect(checks[0].difference).toMatchObject(expected);
  });

  test('one that leaves an output unwritten differs, unless that output is not compared', async () => {
    const code = SQUARES + mapping(BOTH, { name: 'a' }) + mapping('dst[i] = src[i];', { name: 'b', declare: false });
    const checkOf = async (yaml) =>
      (await bench(withBlock(`threads: 64\nvariants: [a, b]\n${yaml}`, code), { entry: 'b' })).checks[0];
    expect(await checkOf('')).toMatchObject({ verdict: 'different', difference: { buffer: 'squares', count: 64 } });
    expect((await checkOf('compare: [dst]')).verdict).toBe('same');
  });

  test('a variant with a dispatch of its own gets the inputs that were guessed for the first', async () => {
    const code =
      mapping('dst[i] = src[i];', { name: 'a' }) +
      mapping('dst[2 * i] = src[2 * i]; dst[2 * i + 1] = src[2 * i + 1];', { name: 'b', declare: false });
    const [a, b] = (await report(withBlock('variants: [a, b]', code), { scale: 12 })).results;
    expect([a.workgroups[0], b.workgroups[0], b.checks[0].verdict]).toEqual([64, 32, 'same']);
    expect(b.assumed).toContain('src.length: 4096');
  });
});

describe('an earlier run', () => {
  async function against(before, after) {
    const earlier = await bench(before, { scale: 12 });
    const job = replayOf({ source: before }, earlier);
    return [earlier, await bench(after, { earlier: { main: { label: 'it', job, ...earlier } } })];
  }

  test('sets the size, also for a kernel that now takes vectors', async () => {
    const [before, after] = await against(mapping('dst[i] = src[i];'), mapping('dst[i] = src[i];', { type: 'vec4f' }));
    expect(after.inputs).toEqual(before.inputs);
    expect(after.outputs).toEqual(before.outputs);
    expect(after.checks).toEqual([{ against: 'it', verdict: 'same' }]);
  });

  test('runs again where the bits differ', async () => {
    const before = mapping('dst[i] = src[i] / 3;');
    expect((await against(before, mapping('dst[i] = src[i] * 0.33333;')))[1].checks[0].verdict).toBe('same');
    const [, wrong] = await against(before, mapping('dst[i] = src[i] / 3 + f32(i == 4095);'));
    expect(wrong.checks[0].difference).toMatchObject({ index: [4095], count: 1 });
  });

  test('differs once a store is lost, but not once a scratch buffer is gone', async () => {
    const [before, after] = [SQUARES + mapping(BOTH), mapping('dst[i] = src[i];')];
    expect((await against(before, SQUARES + after))[1].checks[0].verdict).toBe('different');
    expect((await against(before, after))[1].checks[0].verdict).toBe('same');
  });

  test('is not checked against on other inputs', async () => {
    const code = mapping('dst[i] = src[i];');
    expect((await against(code, withBlock('buffers: { src: { fill: 1 } }', code)))[1].checks).toEqual([]);
  });

  test('covers storage textures', async () => {
    const paint = (
      colour,
      format = 'rgba8unorm',
    ) => `@group(0) @binding(0) var image: texture_storage_2d<${format}, write>;
      @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(image, id.xy, vec4f(${colour})); }`;
    expect((await against(paint('0.4'), paint('0.404')))[1].checks[0].verdict).toBe('same');
    const { difference } = (await against(paint('0.4'), paint('select(0.4, 1.0, id.y == 3 && id.x == 7)')))[1]
      .checks[0];
    expect(difference).toMatchObject({ index: [3, 7], actual: '(255, 255, 255, 255)' });
    const [plain, spotted] = ['0', '0, 0, f32(id.y == 3 && id.x == 7), 0'].map((it) => paint(it, 'rgba32float'));
    expect((await against(plain, spotted))[1].checks[0].difference).toMatchObject({ index: [3, 7], member: '.z' });
  });
});

describe('a sweep', () => {
  const outcomes = ({ points }) =>
    points.map((point) => (point.refusal ? 'refused' : (point.check?.verdict ?? 'first')));

  test('of the workgroup size holds the threads, and goes on past a refusal', async () => {
    const { sweep, bytes } = await bench(
      withBlock('workgroups: 8\nsweep: { workgroup_size: [16, 99999, 128] }', mapping('dst[i] = src[i];')),
    );
    expect(outcomes(sweep)).toEqual(['same', 'refused', 'same']);
    expect([sweep.rankedBy, bytes]).toEqual(['time', 4096]);
  });

  test('cannot be won by a wrong point, however fast', async () => {
    const code = `override TURNS = 2000u;\n${mapping('var x = src[i]; for (var k = 0u; k < TURNS; k++) { x = x * 0.9999 + 1; } dst[i] = x;')}`;
    const { sweep } = await bench(withBlock('threads: 256\nsweep: { TURNS: [1, 2000] }', code));
    expect([outcomes(sweep), sweep.best]).toEqual([['different', 'same'], 1]);
  });

  test('of a pitch compares the elements, wherever they lie', async () => {
    const yaml = `threads: dst.length
sweep: { dst.pitch: { from: 64, to: 256, times: 2 } }
overrides: { ROW: dst.pitch / dst.stride }
buffers: { dst: { shape: [4, 16] } }`;
    const { sweep } = await bench(
      withBlock(yaml, `override ROW: u32;\n${mapping('dst[i / 16 * ROW + i % 16] = src[i];')}`),
    );
    expect(outcomes(sweep)).toEqual(['same', 'same', 'same']);
  });

  test('of sizes ranks by throughput, and compares within each size', async () => {
    const yaml = 'sweep: { K: [2, 3], n: [256, 512] }\nthreads: n';
    const { sweep } = await bench(withBlock(yaml, `const K = 2.0;\n${mapping('dst[i] = src[i] * K;')}`));
    expect([sweep.rankedBy, outcomes(sweep)]).toEqual(['throughput', ['same', 'first', 'different', 'different']]);
    expect(sweep.points[3].check.against).toBe('K = 2, n = 512');
  });

  test('of a define expands the shader anew', async () => {
    const text = withBlock(
      'defines: { OP: "+" }\nsweep: { OP: ["+", "*", "?"] }\nthreads: 64',
      mapping('dst[i] = src[i] {{OP}} src[i];'),
    );
    const job = jobOf(openShaders({ path: 'a.wgsl', text })[0]);
    expect(outcomes((await bench(job.source, job)).sweep)).toEqual(['same', 'different', 'refused']);
  });

  test('compares a point that binds fewer buffers', async () => {
    const body = 'let x = src[i];\n#if STORES\ndst[i] = x;\n#endif\n';
    const text = withBlock('defines: { STORES: true }\nsweep: { STORES: [false, true] }\nthreads: 64', mapping(body));
    const job = jobOf(openShaders({ path: 'a.wgsl', text })[0]);
    const { sweep } = await bench(job.source, job);
    expect([outcomes(sweep), sweep.best, sweep.rankedBy]).toEqual([['different', 'same'], 1, 'time']);
  });

  test('in which nothing runs says why', async () => {
    const problem = await problemIn(withBlock('sweep: { workgroup_size: [99999] }', mapping('dst[i] = 1;')), report);
    expect(problem).toMatchObject({ text: 'sweep', message: expect.stringContaining('At workgroup_size = 99999') });
  });
});

describe('passes', () => {
  const STEP = `@group(0) @binding(2) var<uniform> k: u32;\n${mapping('dst[i] = src[i] * 10 + k;', { name: 'step', type: 'u32' })}`;

  test('each runs on what the earlier ones left, with its own uniforms and bindings', async () => {
    const source = withBlock(
      `threads: 64
buffers: { src: { fill: 1 } }
passes:
  - { entry: step, buffers: { k: { value: 2 } } }
  - { entry: step, buffers: { k: { value: 3 } }, bind: { src: dst, dst: src } }
  - { entry: step, buffers: { k: { value: 4 } } }`,
      STEP,
    );
    expect(new Uint32Array(await output(source, 'step #3', 'dst'))).toEqual(new Uint32Array(64).fill(1234));
    const { results } = await report(source);
    expect(results.map(({ name, pass }) => [name, pass])).toEqual([
      ['step', 0],
      ['step #2', 1],
      ['step #3', 2],
    ]);
  });

  test('the bytes of a pass are those of the data that it is given', async () => {
    const code =
      mapping('dst[i] = u32(i < 8);', { name: 'mark', type: 'u32' }) +
      mapping('if (dst[i] == 1) { dst[i] = src[i]; }', { name: 'use_', declare: false });
    const { results } = await report(withBlock('passes: [mark, use_]', code), { scale: 10 });
    expect(results.map(({ bytes }) => bytes)).toEqual([4096, 4096 + 2 * 32]);
  });

  test('list each guess once, however many passes share it', async () => {
    const { results } = await report(withBlock('passes: [step, step, step]', STEP), { scale: 10 });
    expect(results[2].assumed.toSorted()).toEqual(results[0].assumed.toSorted());
  });

  test('get an array that is long enough for the one that reaches furthest', async () => {
    const code =
      mapping('dst[i] = 0;', { name: 'clear' }) + mapping('dst[4 * i] = src[i];', { name: 'spread', declare: false });
    const { results } = await report(withBlock('passes: [clear, spread]', code), { scale: 10 });
    expect(results.map(({ bytes, outOfBounds }) => [bytes, outOfBounds])).toEqual([
      [4 * 63 * 64, []],
      [8 * 1024, []],
    ]);
  });

  test('may lie in other files, and share textures', async () => {
    const id = '@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u)';
    const paint = `@group(0) @binding(0) var image: texture_storage_2d<r32uint, write>; ${id} { textureStore(image, id.xy, vec4u(id.y)); }`;
    const read = `@group(1) @binding(3) var image: texture_2d<u32>; @group(0) @binding(0) var<storage, read_write> dst: array<u32>;
      ${id} { dst[id.y * 8 + id.x] = textureLoad(image, id.xy, 0).x; }`;
    const source = withBlock('workgroups: 1\npasses: [main, { shader: read.wgsl }]', paint);
    const words = new Uint32Array(await output(source, 'main #2', 'dst', { shaders: { 'read.wgsl': read } }));
    expect([...words]).toEqual(Array.from({ length: 64 }, (_, i) => i >> 3));

    const { failures } = await report(source, { shaders: { 'read.wgsl': read.replace('.x; }', '.q; }') } });
    const { start, end, message } = failures[0].problems[0];
    expect([source.slice(start, end), message]).toEqual([
      'shader',
      expect.stringMatching(/^in read.wgsl, at ".*": invalid/),
    ]);
  });
});
