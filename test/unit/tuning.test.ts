import { describe, expect, test } from 'vitest';
import { RunBlock } from '../../src/formats/run-block.ts';
import { axesOf } from '../../src/formats/sweep.ts';
import { compareTimes } from '../../src/measure/comparison.ts';
import { checkRunBlock } from '../../src/plan/inspect.ts';
import { chooseKernels, Program } from '../../src/plan/kernels.ts';
import { planRun } from '../../src/plan/plan.ts';
import { compareRuns, describeChange } from '../../src/protocol/comparison.ts';
import { openShaders } from '../../src/source/open.ts';
import { pointWritten, settingsWritten } from '../../src/source/rewrite.ts';
import { parseGuess } from '../../webview/inspector/tuning/guess-text.ts';
import { gridOf } from '../../webview/inspector/tuning/sweep-model.ts';
import { KERNELS } from '../support/kernels.ts';

const CODE = `const TILE = 8u;
const SCALE = 1.5;
override LANES: u32 = 2 * TILE;
override OPEN: u32;
struct Params { width: u32, row: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> src: array<vec3f>;
@compute @workgroup_size(LANES) fn main() { src[params.row * TILE + OPEN].x = SCALE; }
`;
const withBlock = (yaml: string, code = CODE) => `/* gpumem\n${yaml}\n*/\n${code}`;

describe('arithmetic', () => {
  const SRC = 'buffers: { src: { shape: [2, 3, 10], align: 256 }, params: { value: { width: 7 } } }';
  const valueOf = (text, more = '') =>
    chooseKernels({ source: withBlock(`bytes: ${text}\n${SRC}\n${more}`) })[0].settings.values.bytes;

  test.each([
    ['1 + 2 * (3 - -4)', 15],
    ['1 << 40', 2 ** 40],
    ['ceil(100 / TILE)', 13],
    ['0x1f + 1u', 32],
    ['LANES * SCALE', 24],
    ['src.pitch / src.stride', 16],
    ['src.slicePitch', 768],
    ['src.bytes', 1536],
    ['src.length + src.width + src.height + src.depth', 75],
    ['params.width', 7],
  ])('%s', (text, value) => expect(valueOf(text)).toBe(value));

  test('sees the overrides, defines and swept variables of its own block', () => {
    expect(valueOf('LANES + N + n', 'overrides: { LANES: n * 2 }\ndefines: { N: 100 }\nsweep: { n: [3, 4] }')).toBe(
      109,
    );
  });

  test.each([
    ['bytes: 10 / 4', 'bytes', 'comes to 2.5'],
    ['bytes: 1 / 0', 'bytes', 'comes to Infinity'],
    ['bytes: 2 ^ 10', 'bytes', 'arithmetic has + -'],
    ['bytes: process.exit(1)', 'bytes', 'neither a number nor arithmetic'],
    ['bytes: constructor(1)', 'bytes', 'cannot be worked out'],
    ['bytes: 1; const y = 2', 'bytes', 'neither a number nor arithmetic'],
    ['bytes: OPEN', 'bytes', 'OPEN is not'],
    ['threads: 4096, 4096', 'threads', 'neither a number nor arithmetic'],
    ['threads: src.length', 'threads', 'needs a shape or a length'],
    ['buffers: { src: { length: src.length + 1 } }', 'length', 'depends on itself'],
    ['sweep: { TIEL: [1, 2] }', 'TIEL', 'no arithmetic uses it'],
    ['sweep: { dst.pitch: [1, 2] }', 'dst.pitch', 'no binding named dst'],
    ['sweep: { TILE: { from: 1, to: 1e15 } }', 'sweep', '1,024 points'],
    ['sweep: { TILE: { from: 2, to: 1 } }', 'TILE', 'no values'],
    ['variants: [main, other]', 'other', 'it has main'],
    ['entry: main\npasses: [main]', 'passes', 'not both'],
    ['passes: [{ entry: main, bind: { dst: src } }]', 'dst', 'no binding'],
    ['passes: [{ entry: main, threads: 0.5 * 3 }]', 'threads', 'comes to 1.5'],
  ])('%j is marked', (yaml, marked, cause) => {
    const source = withBlock(yaml);
    const [{ start, end, message }] = checkRunBlock(source);
    expect([source.slice(start, end), message]).toEqual([marked, expect.stringContaining(cause)]);
  });
});

describe('writing back', () => {
  const open = (text, path = 'a.wgsl') => openShaders({ path, text })[0];
  const applied = (text, rewrites) =>
    rewrites
      .toSorted((a, b) => b.at.start - a.at.start)
      .reduce((all, { at, text }) => all.slice(0, at.start) + text + all.slice(at.end), text);
  function withPoint(text, point) {
    const shader = open(text);
    return applied(
      text,
      pointWritten(shader, { entry: 'main' }, point, new Program(shader.job()).changesAt('main', point)),
    );
  }
  const withSetting = (text, path, value, whose = { entry: 'main' }, file?) =>
    applied(text, [settingsWritten(open(text, file), whose, [{ path, value }])]);

  test('a point changes the code, keeps each type, and leaves no empty block', () => {
    expect(
      withPoint(withBlock('sweep: { TILE: [4, 16], SCALE: [2], LANES: [32] }'), { TILE: 16, SCALE: 2, LANES: 32 }),
    ).toBe(CODE.replace('8u', '16u').replace('1.5', '2.0').replace('2 * TILE', '32'));
  });

  test('a point changes the run block, and keeps its comments and the number of threads', () => {
    const yaml =
      '# Mine.\nworkgroups: [8] # Eight.\nbytes: 4 * n\nsweep:\n  workgroup_size: [32]\n  OPEN: [1, 2]\n  n: [5, 6]\n  params.row: [3]';
    expect(withPoint(withBlock(yaml), { workgroup_size: 32, OPEN: 2, n: 6, 'params.row': 3 })).toBe(
      withBlock(
        '# Mine.\nworkgroups: [4] # Eight.\nbytes: 4 * n\noverrides:\n  OPEN: 2\nsweep:\n  n: 6\nbuffers:\n  params: {value: {row: 3}}',
        CODE.replace('size(LANES)', 'size(32)'),
      ),
    );
  });

  test.each([
    ['// gpumem\n// bytes: 4\n', '// gpumem\n// bytes: 4\n// threads: [1, 2]\n'],
    ['/**\n * gpumem\n * bytes: 4\n */\n', '/* gpumem\n * bytes: 4\n * threads: [1, 2]\n */\n'],
    ['/* gpumem bytes: 4 */\r\n', '/* gpumem\r\nbytes: 4\r\nthreads: [1, 2]\r\n*/\r\n'],
    ['/* gpumem */\n', '/* gpumem\nthreads: [1, 2]\n*/\n'],
    ['', '/* gpumem\nthreads: [1, 2]\n*/\n'],
  ])('a block written as %j keeps its style', (before, after) => {
    expect(withSetting(before + CODE, ['threads'], [1, 2])).toBe(after + CODE);
  });

  test('a setting goes under its own entry point or pass, and into a host string', () => {
    const two = `${CODE}@compute @workgroup_size(1) fn other() {}`;
    expect(withSetting(two, ['bytes'], 4)).toBe(withBlock('entries:\n  main:\n    bytes: 4', two));
    expect(withSetting(withBlock('passes:\n  - other\n  - main', two), ['bytes'], 4, { entry: 'main', pass: 1 })).toBe(
      withBlock('passes:\n  - other\n  - entry: main\n    bytes: 4', two),
    );
    const host = (block) => `const code = \`\n${block}  @compute @workgroup_size(1) fn main() {}\n\`;`;
    expect(withSetting(host(''), ['bytes'], 4, undefined, 'a.ts')).toBe(host('  /* gpumem\n  bytes: 4\n  */\n'));
  });

  test.each(Object.entries(KERNELS))('the guesses for %s leave nothing to guess', (_, { source }) => {
    const plan = (text) => planRun(chooseKernels({ source: text })[0], 12);
    const { guesses, workgroups, overrides, buffers, textures } = plan(source);
    const written = applied(source, [settingsWritten(open(source), { entry: 'main' }, guesses)]);
    expect(plan(written)).toMatchObject({ assumed: [], workgroups, overrides, buffers, textures });
  });
});

describe('a comparison', () => {
  test.each([
    [1.02, 0.001, 'the same within noise'],
    [1.04, 0.001, '4.0% slower'],
    [1.1, 0.06, 'the same within noise'],
    [0.8, 0.01, '25% faster'],
    [0.25, 0.01, '4× faster'],
  ])('of 1 ms with %d ms at noise %d', (medianMs, noise, text) => {
    expect(describeChange(compareTimes({ medianMs: 1, noise }, { medianMs, noise }))).toBe(text);
  });

  test('names what differs besides the kernel', () => {
    const run = (name, inputs) => ({ adapter: { name, runtime: 'dawn' }, result: { medianMs: 1, noise: 0, inputs } });
    expect(
      compareRuns(run('A', { a: '4 f32 #1' }), run('A', { a: '4 f32 #1', scratch: '1 u32 #2' })).obstacles,
    ).toEqual([]);
    expect(
      compareRuns(run('A', { a: '4 f32 #1', b: '1 u32 #1' }), run('B', { a: '8 f32 #2', b: '1 u32 #2' })).obstacles,
    ).toEqual([
      'the adapter was A (dawn) and is B (dawn)',
      'a was 4 f32 and is 8 f32',
      'b has other values or another pitch',
    ]);
  });
});

test.each([
  ['from: 0, to: 0.3, step: 0.1', [0, 0.1, 0.2, 0.3]],
  ['from: -0.3, to: 0, step: 0.1', [-0.3, -0.2, -0.1, 0]],
  ['from: -2.09, to: 0.01, step: 0.7', [-2.09, -1.39, -0.69, 0.01]],
  ['from: 0.1, to: 0.9, times: 3', [0.1, 0.3, 0.9]],
])('a sweep %s reaches its end, with no rounding error', (range, values) => {
  expect(axesOf(new RunBlock(withBlock(`sweep: { K: { ${range} } }`)))).toEqual([{ name: 'K', values }]);
});

test('a sweep is laid out with its last varied axis across', () => {
  const axes = [
    { name: 'A', values: [1, 2] },
    { name: 'B', values: [[8, 8], 4] },
    { name: 'C', values: [0] },
  ];
  const timed = (A, medianMs, verdict = 'same') => ({ point: { A }, medianMs, check: { verdict } });
  const points = [timed(1, 4), timed(1, 1, 'different'), { point: { A: 2 }, refusal: 'no' }, timed(2, 2)];
  expect(gridOf({ axes, points, best: 3, rankedBy: 'time' })).toMatchObject({
    across: 'B',
    down: 'A',
    columns: ['8×8', '4'],
    rows: [
      { label: '1', cells: [{ state: 'right', share: 0.5 }, { state: 'wrong' }] },
      { label: '2', cells: [{ state: 'refused' }, { state: 'best', text: '2 ms' }] },
    ],
  });
});

test('a guess is read as people type it', () => {
  const fill = ['buffers', 'a', 'fill'];
  expect(['64, 32', '[64 32]', '64 × 32', '64 x 32'].map((text) => parseGuess(text, ['threads'], [1]))).toEqual(
    Array(4).fill([64, 32]),
  );
  expect([parseGuess('−1 to 1e3', fill, 0), parseGuess(' 7 ', fill, { min: 0, max: 1 })]).toEqual([
    { min: -1, max: 1000 },
    7,
  ]);
  expect(() => parseGuess('1,000', ['buffers', 'a', 'length'], 1)).toThrow('no separators');
  expect(() => parseGuess('many', fill, 1)).toThrow('"many" is not a number');
});
