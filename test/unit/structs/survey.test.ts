import { describe, expect, test } from 'vitest';
import { hintsOf } from '../../../src/structs/hints.ts';
import { outline } from '../../../src/structs/outline.ts';
import { surveyOf } from '../../../src/structs/survey.ts';
import { signatureOf, verdictOf } from '../../../src/structs/wording.ts';
import { linesOf } from '../../../webview/inspector/model/byte-lines.ts';
import { edited, open } from '../../support/sources.ts';
import { survey } from '../../support/wgsl-types.ts';

/** The file with its hints written in. */
function hinted(texts, options?) {
  const shader = open(texts, options);
  const { file } = shader.place;
  const hints = hintsOf(surveyOf(shader));
  const edits = hints.map(({ offset, label }) => ({ at: { file, start: offset, end: offset }, text: `‹${label}›` }));
  return edits.length > 0 ? edited(...edits) : file.text;
}

/** Each case is a file with the hints that it should get. */
const holds = (expected, name = 'a.wgsl', others = {}) =>
  expect(hinted({ [name]: expected.replace(/‹.*?›/g, ''), ...others })).toBe(expected);

describe('hints', () => {
  const PLAIN = `struct Light {‹size 112, align 16, padding 24›
\tpower: f32,‹offset 0, size 4, align 4, pad 12›
\tgröße: vec3f,‹offset 16, size 12, align 16, pad 4› // 😀
\tcorners: array<vec4f, 4>,‹offset 32, size 64, stride 16›
\t@size(12) last: vec2f‹offset 96, size 8, align 8, pad 8›
}
struct Pair‹size 16› { a: u32‹@0›, b: vec2u‹@8› }
struct Varying { @builtin(position) at: vec4f }
@group(0) @binding(0) var<storage> lights: array<Light>;‹size 112n, align 16, padding 24 each›
@group(0) @binding(1) var image: texture_2d<f32>;
var<workgroup> flags: array<bool, 3>;‹size 12, stride 4›
`;

  test('give offsets, sizes, alignments, strides and padding', () => holds(PLAIN));
  test('are the same with CRLF', () => holds(PLAIN.replaceAll('\n', '\r\n')));
  test('are in the strings of host code', () => holds(`const n = '😀';\nconst code = \`${PLAIN}\`;`, 'a.ts'));

  test('follow macros, includes and conditions, and stay out of other files', () =>
    holds(
      `#include "b.wgsl"\nstruct S {‹size 28, align 4›\n#ifdef WIDE\n  w: vec4f,\n#endif\n  a: array<Inner, N>,‹offset 0, size 24, stride 8›\n  b: T‹offset 24, size 4, align 4›\n}`,
      'a.wgsl',
      { 'b.wgsl': '#define N 3\n#define T u32\nstruct Inner { x: f32, y: f32 }' },
    ));

  test.each([
    [
      'half a member',
      'struct A {‹size unknown›\n  a: f32,‹offset 0, size 4, align 4›\n  b: ,\n  c: u32,‹unknown›\n}\nstruct B‹size 4› { x: f32‹@0› }',
    ],
    [
      'an unclosed struct',
      'struct A {‹size unknown›\n  a: f32,‹offset 0, size 4, align 4›\n  b\nstruct B‹size 4› { x: f32‹@0› }',
    ],
    [
      'an unclosed function',
      'fn f() { if a {\n}\nconst N = 2;\nvar<workgroup> w: array<f32, N>;‹size 8, stride 4›\nfn g() {}',
    ],
    ['half a constant', 'const N = \nstruct B‹size 4› { x: f32‹@0› }\nvar<workgroup> w: array<B, N>;‹size unknown›'],
    ['half an attribute', '@group(0) @binding(\nstruct B‹size 4› { x: f32‹@0› }'],
    ['a user of a broken struct', 'struct A‹size unknown› { a: f32‹@0›, b: }\nvar<workgroup> w: A;‹size unknown›'],
    ['a placeholder for members', 'struct A {‹size unknown›\n  {{more}}\n  a: f32,‹unknown›\n}'],
    [
      'a missing include',
      'struct A {‹size unknown›\n  a: f32,‹offset 0, size 4, align 4›\n#include "x"\n  b: f32,‹unknown›\n}',
    ],
    ['an undecided condition', 'struct A {‹size unknown›\n#if N > 2\n  a: f32,\n#endif\n  b: f32,‹unknown›\n}'],
    [
      'half a condition',
      '#if\nconst N = 1;\n#else\nconst N = 2;\n#endif\nvar<workgroup> w: array<f32, N>;‹size unknown›',
    ],
  ])('keep what they can and guess nothing, with %s', (_, text) => holds(text));
});

test.each([
  ['var<workgroup> w: array<f32, {{n}} * 2>;', "the array's length is unknown: n has no value"],
  ['const A = B + 1; struct S { @size(A) a: f32 }', '@size is unknown: B has no value'],
  ['override n: u32; var<workgroup> w: array<f32, n>;', 'n has no value'],
  ['struct S { a: f32, a: u32 }', 'two members named a'],
  ['struct S { a: array<f32>, b: u32 }', 'needs a fixed size'],
  ['struct S { s: S }', 'contains itself'],
])('%s says why it is unknown', (text, cause) => {
  expect(verdictOf({ declaration: survey(text).declarations[0] })).toContain(cause);
});

test("an override takes the run block's value, and is unknown while that cannot be read", () => {
  const text =
    '/* gpumem\noverrides: { n: 8 }\n*/\noverride n = 2; var<workgroup> w: array<f32, n>;\n@compute @workgroup_size(1) fn f() { w[0] = 1; }';
  expect(survey(text).declarations[0].type.size).toBe(32);
  expect(survey(text.replace('8 }', '')).declarations[0].type).toBeUndefined();
});

test('a name is described where it is used, unless another hides it', () => {
  const text = `struct P { a: f32, at: vec3f } @group(0) @binding(0) var<storage> all: array<P>;
    fn f(p: ptr<function, P>) { let x = all[0].at.x + (*p).a + p.a; { let all = 1; _ = all; } }`;
  const described = (before) => {
    const target = survey(text).named(text.indexOf(before) + before.length);
    return target && signatureOf(target);
  };
  expect(['function, ', 'x = ', '[0].', '(*p).', '+ p.', '.at.', '_ = '].map(described)).toEqual([
    'struct P',
    'var<storage> all: array<P>',
    'P.at: vec3<f32>',
    'P.a: f32',
    'P.a: f32',
    undefined,
    undefined,
  ]);
});

test('the outline opens nested types, and its picture has every byte once', () => {
  const { type } = survey('struct I { v: vec3f } struct O { a: f32, items: array<I, 100>, m: mat2x3f }')
    .declarations[1];
  const rows = outline(type, 'O');
  expect(rows.map(({ kind, path, offset, size }) => `${kind === 'padding' ? '-' : path} ${offset} ${size}`)).toEqual([
    ...['a 0 4', '- 4 12', 'items 16 1600', 'items[0] 16 16', 'items[0].v 16 12', '- 28 4', 'items[1…99] 32 1584'],
    ...['m 1616 32', 'm[0] 1616 12', '- 1628 4', 'm[1] 1632 12', '- 1644 4'],
  ]);
  let end = 0;
  for (const { offset, cells, spans } of linesOf(rows)) {
    for (const { from, to } of cells) {
      expect(offset + from).toBe(end);
      end += spans ?? to - from;
    }
  }
  expect(end).toBe(type.size);
});

test('types that double at each level, or nest without end, stay small or are refused', () => {
  const chain = (count, body) =>
    `struct S0 { a: f32 } ${Array.from({ length: count }, (_, i) => `struct S${i + 1} { ${body(`S${i}`)} }`).join('')}`;
  const doubled = survey(chain(60, (inner) => `a: ${inner}, b: ${inner}`)).declarations;
  expect(doubled[40].type.size).toBe(2 ** 42);
  expect(outline(doubled[40].type, '').length).toBeLessThan(1100);
  expect(doubled[60].unknown.message).toContain('2^53');
  expect(survey(chain(5000, (inner) => `a: ${inner}`)).declarations.at(-1).unknown.message).toContain('255 levels');
  const constants = Array.from({ length: 20_000 }, (_, i) => `const c${i} = c${i + 1} + 1;`).join('');
  expect(
    survey(`struct S { a: array<f32, c0> } ${constants} const c20000 = 1;`).declarations[0].unknown.message,
  ).toContain('limit');
});
