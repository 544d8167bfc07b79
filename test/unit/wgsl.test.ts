import { describe, expect, test } from 'vitest';
import { struct } from '../../src/layout/types.ts';
import { vec3f } from '../../src/layout/builtins.ts';
import { openShaders } from '../../src/source/open.ts';
import { Shader } from '../../src/wgsl/shader.ts';
import { parseType } from '../../src/wgsl/type-text.ts';
import { problemIn } from '../support/problems.ts';

const entryOf = (source: string) => new Shader(source).entryPoints[0];
const listEntries = (text: string) => openShaders({ path: 'a.wgsl', text })[0].entries;

describe('constants', () => {
  test.each([
    ['N / 2', 4],
    ['SHAPE.x * SHAPE.y', 15],
    ['32 - countLeadingZeros(255u)', 8],
    ['1u << firstLeadingBit(100u)', 64],
    ['bitcast<u32>(1.0f) >> 23', 127],
    ['pack4xU8(vec4u(3, 0, 0, 0))', 3],
    ['reverseBits(0x40000000u)', 2],
    ['extractBits(0x30u, 4, 2)', 3],
    ['-extractBits(0x30i, 4, 2)', 1],
    ['insertBits(15u, 2u, 1, 2)', 13],
    ['countOneBits(7u) + countTrailingZeros(8u) + firstTrailingBit(12u)', 8],
    ['i32(HALF * 6)', 3],
  ])('%s is %i', (expression, value) => {
    const source = `const N = 8; const SHAPE = vec2u(3, 5); const HALF = 0.5; @compute @workgroup_size(${expression}) fn f() {}`;
    expect(entryOf(source).workgroupSize()).toEqual([value, 1, 1]);
  });

  test('overrides flow through the overrides that use them', () => {
    const entry = entryOf('override a = 4u; override b = a * 2; @compute @workgroup_size(a, b) fn f() {}');
    expect([entry.workgroupSize(), entry.workgroupSize({ a: 3 })]).toEqual([
      [4, 8, 1],
      [3, 6, 1],
    ]);
  });

  test('a chain that doubles its uses is evaluated once a link', () => {
    const chain = Array.from({ length: 60 }, (_, i) => `const c${i + 1} = max(c${i}, c${i});`).join('');
    expect(entryOf(`const c0 = 7; ${chain} @compute @workgroup_size(c60) fn f() {}`).workgroupSize()[0]).toBe(7);
  });

  test('a size that cannot be evaluated is said to be unknown', async () => {
    const problem = await problemIn('const a = b; const b = a; @compute @workgroup_size(a) fn f() {}', (text) =>
      entryOf(text).workgroupSize(),
    );
    expect(problem).toMatchObject({ text: 'a', message: expect.stringContaining('unknown') });
  });
});

test('an entry point has the bindings that it reaches, whatever shadows them', () => {
  const { bindings } = entryOf(`
    @group(0) @binding(0) var<storage> a: array<u32>;
    @group(0) @binding(1) var<storage> b: array<u32>;
    @group(1) @binding(2) var<storage, read_write> c: array<u32>;
    fn put(x: u32) { c[0] = x; }
    @compute @workgroup_size(1) fn f() { let a = 1u; let b = b[0]; put(a + b); }`);
  expect(bindings).toMatchObject([
    { name: 'b', usage: 'read' },
    { name: 'c', group: 1, binding: 2, usage: 'read_write' },
  ]);
});

test('entry points are listed from half-typed text, and not from comments', () => {
  const source = '// @compute fn no() {}\n@compute @workgroup_size(1) fn one() { let x = ; }\n@vertex fn two() {}';
  expect(listEntries(source).map(({ name }) => name)).toEqual(['one']);
  expect(listEntries(`fn f() { _ = ${'('.repeat(100_000)} }`)).toEqual([]);
});

test.each([
  'select(1.0, select(a, b, i < p.n), p.bias > 0)',
  'f(a[u32(i < n)], b >> 2)',
  'array<vec2<f32>, select(1, 2, a < b) << 1>()',
  'vec2<bool>(a < b, (c > d))',
])('comparisons are told from template lists in %s', (expression) => {
  expect(new Shader(`fn f() { _ = ${expression}; }`).syntaxErrors).toEqual([]);
});

describe('types as typed', () => {
  test.each([
    ['vec3f', 12, 16],
    ['mat3x3h', 24, 8],
    ['array<u8, 3>', 3, 1],
    ['array<vec3<f32>, 2 + 1>', 48, 16],
    ['atomic<u32>', 4, 4],
    ['struct S { a: f32, @align(32) b: u32 }', 64, 32],
    ['array<Ray, 2>', 64, 16],
  ])('%s', (text, size, align) => {
    expect(parseType(text, [struct('Ray', { from: vec3f, to: vec3f })])).toMatchObject({ size, align });
  });

  test.each([
    ['float', 'unknown type float'],
    ['bool', 'use u32'],
    ['vec3', 'needs a type'],
    ['array<f32, 0>', 'above 0'],
    ['struct S { next: S }', 'contains itself'],
  ])('%s is refused', (text, cause) => {
    expect(() => parseType(text)).toThrow(cause);
  });
});
