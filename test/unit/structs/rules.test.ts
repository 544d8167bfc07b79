import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findReorderings, reorderEdits } from '../../../src/structs/reorder.ts';
import { checkLayouts } from '../../../src/structs/rules.ts';
import { edited, textAt } from '../../support/sources.ts';
import { spell, structs, survey } from '../../support/wgsl-types.ts';

const uniform = (members) => `struct I { x: f32 }\nstruct U { ${members} }\n@group(0) @binding(0) var<uniform> u: U;`;
const breaches = (text) => checkLayouts(survey(text));

describe('uniform buffers', () => {
  test.each([
    ['a: array<f32, 4>', 'a', 'a stride of 4'],
    ['a: array<array<vec2f, 2>, 2>', 'a', 'a stride of 8'],
    ['a: f32, b: I', 'b', 'at offset 4'],
    ['a: I, b: f32', 'b', '4 bytes after the struct a, and a uniform buffer needs 16'],
  ])('{ %s } needs the standard layout, and each fix settles that', (members, marked, cause) => {
    const [breach, ...others] = breaches(uniform(members));
    expect([textAt(breach), breach.severity, others]).toEqual([marked, 'warning', []]);
    expect(breach.message).toContain(cause);
    expect(breach.fixes).toHaveLength(cause.includes('stride') ? 1 : 2);
    for (const fix of breach.fixes) expect(breaches(edited(fix))).toEqual([]);
    expect(breaches(uniform(members).replace('uniform', 'storage'))).toEqual([]);
  });

  test.each(['a: array<vec3f, 2>, b: mat3x2f', 'a: vec4f, b: I', '@size(16) a: I, b: f32'])(
    '{ %s } is fine',
    (members) => {
      expect(breaches(uniform(members))).toEqual([]);
    },
  );

  test('the standard layout allows no atomics', () => {
    const text = `requires uniform_buffer_standard_layout;\n${uniform('a: array<atomic<u32>, 2>')}`;
    expect(breaches(text)).toMatchObject([{ severity: 'error', message: expect.stringContaining('atomic') }]);
  });

  test('a bare array is marked on its variable', () => {
    expect(breaches('@group(0) @binding(0) var<uniform> w: array<f32, 4>;').map(textAt)).toEqual(['w']);
  });
});

test('workgroup memory is counted for each entry point, with its own overrides', () => {
  const text = `/* gpumem\nentries: { big: { overrides: { n: 4096 } } }\n*/
    override n = 64; var<workgroup> tile: array<f32, n>; var<workgroup> flag: u32;
    fn both() { tile[0] = f32(flag); }
    @compute @workgroup_size(1) fn small() { both(); }
    @compute @workgroup_size(1) fn big() { both(); }`;
  expect(breaches(text).map(textAt)).toEqual(['big']);
  expect(breaches(text)[0].message).toContain('16,400 bytes of workgroup memory (tile 16,384; flag 16)');
  expect(checkLayouts(survey(text), 32768)).toEqual([]);
});

function reordered(text, path?) {
  const found = survey(text, path);
  const [reordering] = findReorderings(found);
  const edits = reordering && reorderEdits(found, reordering);
  return Array.isArray(edits) ? edited(...edits) : edits;
}

describe('reordering', () => {
  const WASTEFUL = 'struct S { a: f32, v: vec3f, b: f32, w: vec3f }';

  test.each([
    [
      'struct S { // all\r\n\t// of a\r\n\ta: f32, // one\r\n\t@align(16) v: vec3f, /* two */\r\n\tb: f32,\r\n\tw: vec3f // four\r\n}',
      'struct S { // all\r\n\t@align(16) v: vec3f, /* two */\r\n\t// of a\r\n\ta: f32, // one\r\n\tw: vec3f, // four\r\n\tb: f32\r\n}',
    ],
    [
      `${WASTEFUL} alias T = S; const s = S(1, vec3f(2), 3, vec3f(4)); const t = T(5, x, 7, y); const z = S();`,
      'struct S { v: vec3f, a: f32, w: vec3f, b: f32 } alias T = S; const s = S(vec3f(2), 1, vec3f(4), 3); const t = T(x, 5, y, 7); const z = S();',
    ],
    ['struct S { a: f32, // one\n v: vec4f, b: f32 }', 'struct S {\n v: vec4f, a: f32, // one\n b: f32 }'],
    [
      '#define V vec4f\nstruct S { a: f32, v: V, b: f32, r: array<f32> }',
      '#define V vec4f\nstruct S { v: V, a: f32, b: f32, r: array<f32> }',
    ],
  ])('moves members with their comments, and constructors with them: %#', (before, after) => {
    expect(reordered(before)).toBe(after);
  });

  test.each([
    [WASTEFUL.replace('b:', '\n#ifndef X\nc: f32,\n#endif\nb:'), 'conditions'],
    [`${WASTEFUL}\n#ifdef X\nconst s = S(1, x, 2, y);\n#endif`, 'rules out'],
    [`${WASTEFUL}\n#define MAKE S(1, x, 2, y)\nconst s = MAKE;`, 'in a macro'],
    [
      `${WASTEFUL} var<private> n: f32; fn next() -> f32 { n += 1; return n; } fn f() { _ = S(next(), x, next(), y); }`,
      'may matter',
    ],
    [`${WASTEFUL} fn f() { _ = S(1, x, 2, y) }`, 'syntax errors'],
  ])('is refused where it could change what the shader means: %#', (text, cause) => {
    expect(reordered(text)).toContain(cause);
  });

  test('is not offered where a uniform buffer would no longer compile', () => {
    const text = 'struct I { x: f32 } struct U { a: f32, v: vec4f, i: I } @group(0) @binding(0) var<uniform> u: U;';
    expect(reordered(text)).toBeUndefined();
    expect(reordered(text.replace('uniform', 'storage'))).toContain('v: vec4f, a: f32, i: I');
  });

  test('saves the bytes that it promises', () => {
    let offered = 0;
    const property = fc.property(structs({ f16: true }), (root) => {
      const before = survey(spell(root, 'S').wgsl);
      for (const reordering of findReorderings(before)) {
        const { name, type } = reordering.declaration;
        const after = survey(edited(...reorderEdits(before, reordering))).declarations.find(
          (each) => each.name === name,
        );
        expect(after.type.size).toBe(type.size - reordering.saving);
        expect(after.members.map((member) => member.name).sort()).toEqual(type.members.map((member) => member.name));
        offered++;
      }
    });
    fc.assert(property, { numRuns: 300 });
    expect(offered).toBeGreaterThan(30);
  });
});
