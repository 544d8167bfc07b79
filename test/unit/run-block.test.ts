import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GpuMemoryError } from '../../src/layout/errors.ts';
import { checkRunBlock } from '../../src/plan/inspect.ts';
import { chooseKernels } from '../../src/plan/kernels.ts';
import { planRun } from '../../src/plan/plan.ts';

const SHADER = `
struct Params { width: u32, tint: vec3f }
struct List { count: u32, items: array<vec4f> }
override TILE = 8u;
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> src: array<f32>;
@group(0) @binding(2) var<storage, read_write> dst: List;
@compute @workgroup_size(TILE, TILE) fn one() { dst.items[0].x = src[params.width]; }
@compute @workgroup_size(4) fn two() { dst.count = 1; }`;

const withBlock = (yaml: string) => `/* gpumem\n${yaml}\n*/${SHADER}`;
const plan = (source: string, entry = 'one', config?: string) =>
  planRun(chooseKernels({ source, entry, config })[0], 10);
const buffer = (yaml: string, name: string) =>
  plan(withBlock(yaml)).buffers.find(({ report }) => report.name === name).report;

test('threads round up to whole workgroups of the overridden size', () => {
  expect(plan(withBlock('threads: [100, 33]\noverrides: { TILE: 16 }'))).toMatchObject({
    workgroups: [7, 3, 1],
    workgroupSize: [16, 16, 1],
  });
});

test("a buffer is bound at exactly its size, the last row's padding included", () => {
  expect(buffer('buffers: { src: { shape: [3, 10], pitch: 256, offset: 8 } }', 'src')).toMatchObject({
    bytes: 776,
    offset: 8,
  });
  expect(buffer('buffers: { src: { shape: [2, 3, 10], pitch: [1024, 64] } }', 'src').bytes).toBe(2048);
  expect(buffer('buffers: { dst: { length: 5 } }', 'dst')).toMatchObject({ bytes: 96, offset: 16 });
  expect(buffer('buffers: { src: { value: [1, 2, 3] } }', 'src').bytes).toBe(12);
});

test('an entry overrides the top of the block, and a configuration file overrides both', () => {
  const source = withBlock('workgroups: [2]\nentries: { two: { threads: 40 } }');
  expect(
    [plan(source), plan(source, 'two'), plan(source, 'two', 'workgroups: 7')].map(({ workgroups }) => workgroups[0]),
  ).toEqual([2, 10, 7]);
});

test('`entry` chooses the kernel', () => {
  expect(chooseKernels({ source: withBlock('entry: two') }).map(({ entry }) => entry.name)).toEqual(['two']);
});

test.each([
  ['CRLF', withBlock('buffers:\n  src: { length: 7 }').replaceAll('\n', '\r\n')],
  ['tabs', withBlock('buffers:\n\tsrc:\n\t\tlength: 7')],
  ['stars', `/**\n * gpumem\n * buffers:\n *   src: { length: 7 }\n */${SHADER}`],
  ['line comments', `// gpumem\n// buffers:\n//   src: { length: 7 }\n${SHADER}`],
  ['one line', `/* gpumem buffers: { src: { length: 7 } } */${SHADER}`],
  ['no-break spaces', withBlock('buffers:\n\u00a0\u00a0src: {\u00a0length:\u00a07 }')],
])('a block written with %s reads the same', (_, source) => {
  expect(plan(source).buffers[1].report.bytes).toBe(28);
});

describe('a mistake is marked where it was written', () => {
  test.each([
    ['workgroup: [4]', 'workgroup', 'unknown key'],
    ['workgroups: [4, 0]', '0', 'whole number, 1 or more'],
    ['workgroups: [4]\nthreads: [4]', 'threads', 'not both'],
    ['entry: three', 'entry', 'it has one, two'],
    ['buffers: { source: {} }', 'source', 'it has params, src, dst'],
    ['buffers: { src: {length:4} }', 'length:4', 'space after the colon'],
    ['buffers: { src: { shape: [10, 10], pitch: 10 } }', 'pitch', 'pitches are in bytes'],
    ['buffers: { src: { shape: [10, 10], pitch: 42 } }', 'pitch', 'multiples of 4'],
    ['buffers: { src: { fill: ones } }', 'fill', 'must be a number, iota'],
    ['buffers: { params: { length: 4 } }', 'length', 'not an array'],
    ['buffers: { params: { value: { widht: 4 } } }', 'widht', 'it has width, tint'],
    ['buffers: { params: { value: { width: -1 } } }', 'width', 'from 0 to 4294967295'],
    ['buffers: { params: { value: { tint: [1, 2] } } }', 'tint', 'a list of 3'],
    ['entries: { one: { overrides: { TILE: 1.5 } } }', 'TILE', 'whole number'],
    ['bytes: 4\nbytes: 8', 'b', 'unique'],
  ])('%j', (yaml, marked, cause) => {
    const source = withBlock(yaml);
    const [{ start, end, message }] = checkRunBlock(source);
    expect(source.slice(start, end).slice(0, marked.length)).toBe(marked);
    expect(message).toContain(cause);
  });

  test('but not while the code is half typed', () => {
    expect(checkRunBlock(withBlock('entry: two').replace('fn two()', 'fn two('))).toEqual([]);
  });

  test('aliases that multiply are refused', () => {
    const levels = Array.from({ length: 20 }, (_, i) => `k${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`);
    expect(checkRunBlock(withBlock(['k0: &a0 [1]', ...levels].join('\n')))[0].message).toMatch(/alias/i);
  });
});

test.each([
  ['deep nesting', withBlock(`buffers: { src: { value: ${'['.repeat(50_000)} } }`)],
  ['a list that holds itself', withBlock('buffers: { src: { value: &a [*a, *a] } }')],
  ['a map that holds itself', withBlock('buffers: &a { params: { value: *a } }\nentries: { one: { buffers: *a } }')],
  ['an absurd shape', withBlock('buffers: { src: { shape: [1e15, 1e15] } }')],
  ['deep arithmetic', withBlock(`bytes: ${'('.repeat(10_000)}1`)],
  ['absurdly many passes', withBlock(`passes: [${'one,'.repeat(50_000)}]`)],
  [
    'structs that multiply',
    SHADER.replace('tint: vec3f', 'tint: S27') +
      `struct S0 { a: f32 } ${Array.from({ length: 27 }, (_, i) => `struct S${i + 1} { a: S${i}, b: S${i} }`).join('\n')}`,
  ],
])('%s is refused', (_, source) => expect(() => plan(source)).toThrow(GpuMemoryError));

test('any run block gives a plan, or a mistake in its own place', () => {
  const words = 'entry entries variants passes sweep compare tolerance threads workgroups overrides buffers bytes bind';
  const more = 'src dst params one two TILE width tint length shape pitch align offset fill value min max from to';
  const key = fc.constantFrom(...`${words} ${more} src.pitch workgroup_size constructor __proto__`.split(' '));
  const leaf = fc.oneof(
    key,
    fc.constantFrom(0, 1, 4, 64, -1, 0.5, 1e30, true, null, '', 'iota', 'TILE * 2', 'src.bytes'),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('tree'), { maxLength: 3 }),
      fc.dictionary(key, tie('tree'), { maxKeys: 2 }),
    ),
  }));
  const settings = fc.dictionary(fc.constantFrom(...more.split(' ').slice(8, 15)), tree, { maxKeys: 2 });
  const buffers = fc.record({ buffers: fc.dictionary(fc.constantFrom('src', 'dst', 'params'), settings) });
  fc.assert(
    fc.property(
      fc.oneof(buffers, fc.dictionary(fc.constantFrom(...words.split(' ')), tree, { maxKeys: 2 })),
      (block) => {
        const source = withBlock(JSON.stringify(block));
        for (const { end } of checkRunBlock(source)) expect(end).toBeLessThan(source.indexOf('*/'));
        try {
          expect(Math.min(...plan(source).workgroups)).toBeGreaterThan(0);
        } catch (error) {
          if (!(error instanceof GpuMemoryError)) throw error;
        }
      },
    ),
    { numRuns: 1000 },
  );
});
