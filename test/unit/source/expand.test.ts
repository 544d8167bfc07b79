import { describe, expect, test } from 'vitest';
import { withoutComments } from '../../../src/source/code.ts';
import { positionOf } from '../../../src/source/files.ts';
import { mayBeWgsl } from '../../../src/source/hosts/languages.ts';
import { edited, open, openAll, textAt } from '../../support/sources.ts';

const MAIN = '@compute @workgroup_size(1) fn main() {}';
const words = (text) => withoutComments(text).replace(/\s+/g, ' ').trim();
const missing = (shader) => shader.problems.map((problem) => problem.missing);
const withDefines = (yaml, code) => `/* gpumem\ndefines: ${yaml}\n*/\n${code}`;

function expanded(texts, options?) {
  const shader = open(texts, options);
  expect(shader.problems).toEqual([]);
  return words(shader.wgsl);
}

describe('directives', () => {
  test.each([
    ['#define N 4\nconst a = N; // N', 'const a = 4;'],
    ['#define F(x, y) ((x) * \\\n  y)\nconst a = F(max(1, 2), F(3, 4));', 'const a = ((max(1, 2)) * ((3) * 4));'],
    ['#define V(n) vec##n##f\nalias a = V(3);', 'alias a = vec3f;'],
    ['#define M -1\n#define NEG(x) -x\nconst a = 2-M + NEG(M);', 'const a = 2- -1 + - -1;'],
    ['#define a a + 1\nconst b = a;', 'const b = a + 1;'],
    ['#define A\n#ifdef A\nconst a = 1;\n#else\nconst a = 2;\n#endif', 'const a = 1;'],
    ['#define N 3\n#if N > 4\nconst a = 1;\n#elif defined(N) && !defined B\nconst a = 2;\n#endif', 'const a = 2;'],
    ['#ifdef A\n#if 1\nconst a = 1;\n#endif\n#else ifndef B\nconst a = 2;\n#endif', 'const a = 2;'],
    ['#define N 1\n#undef N\n#ifndef N\nconst a = 1;\n#endif', 'const a = 1;'],
    ['/*\n#error no\n*/ const a = 1;', 'const a = 1;'],
  ])('%j', (text, wgsl) => {
    expect(expanded(text)).toBe(wgsl);
    expect(expanded(text.replaceAll('\n', '\r\n').replace(/^#/gm, '\t# '))).toBe(wgsl);
  });

  test('includes are found beside the file or elsewhere, once under a guard, and their directives go first', () => {
    const files = {
      'a b/main.wgsl': 'const z = 0;\n#include "größe.h"\n#include <lib/b.wgsl>\n#import c\n#import c',
      'a b/größe.h': '#pragma once\nenable f16;\nconst a = 1;',
      'far/lib/b.wgsl': '#include "../../a b/größe.h"\nconst b = 2;',
      'shared/c.wgsl': 'const c = 3;',
    };
    expect(expanded(files)).toBe('enable f16; const z = 0; const a = 1; const b = 2; const c = 3;');
  });

  test("naga_oil's imports bring what is used, by the module's own name", () => {
    const files = {
      'main.wgsl': '#import game::math::{twice as double}\nfn f() { _ = double(#{N}); }',
      'any.wgsl': '#define_import_path game::math\nfn twice(x: i32) -> i32 { return 2 * x; }\nfn unused() {}',
    };
    expect(expanded(files, { defines: { N: 4 } })).toBe(
      'fn f() { _ = twice(4); } fn twice(x: i32) -> i32 { return 2 * x; }',
    );
  });
});

describe('WESL', () => {
  test('imports are linked, cycles and clashing names included', () => {
    const files = {
      'shaders/main.wesl':
        'import package::util::{a}; import constants::N;\nconst k = N; fn f() { a(); super::other::b(); }',
      'shaders/util.wesl': 'import super::other::b; const k = 1; fn a() { _ = k; b(); }',
      'shaders/other.wgsl': 'fn b() { _ = package::util::k; }',
    };
    expect(expanded(files, { defines: { N: 2 } })).toBe(
      'const k = 2; fn f() { a(); b(); } fn a() { _ = k_util; b(); } fn b() { _ = k_util; } const k_util = 1;',
    );
  });

  test.each([
    [{}, 'struct S { b: u32 } fn f() { c(); }'],
    [{ A: true }, 'struct S { a: array<f32, 2>, b: u32 } fn f() { a(); }'],
    [{ A: false, B: true }, 'struct S { b: u32 } fn f() { b(); }'],
  ])('conditions, with %j', (defines, wgsl) => {
    const text = 'struct S { @if(A) a: array<f32, 2>, b: u32 } fn f() { @if(A) a(); @elif(B && !A) b(); @else c(); }';
    expect(expanded(text, { defines })).toBe(wgsl);
  });
});

describe('values', () => {
  test('come from the run block, then a configuration, then the command line, as they were typed', () => {
    const text = withDefines('{ a: 1.0, b: 2, c: 3, size: [8, 8] }', 'const x = f({{a}}, ${b}, #{c}, {{ size }});');
    const options = { config: { path: '/c.yaml', text: 'defines: { b: 5u, c: 6 }' }, defines: { c: 7 } };
    expect(expanded(text, options)).toBe('const x = f(1.0, 5u, 7, 8, 8);');
  });

  test("replace the shader's own #define, which is their default", () => {
    const text = '#define N 4\n#define FAST\n#ifdef FAST\nconst a = N;\n#else\nconst b = N;\n#endif';
    expect(expanded(text, { defines: { N: 8 } })).toBe('const a = 8;');
    expect(expanded(text, { defines: { FAST: false } })).toBe('const b = 4;');
  });

  test('those still missing are named, each once, and no others', () => {
    const code = `// {{commented}}\n#ifdef OFF\nconst o = {{ruledOut}};\n#endif\n#if LEVEL > 2\n#endif
      const a = {{given}} + {{x}} + {{x}} + TILE;\n${MAIN}`;
    const shader = open(withDefines('{ given: 1 }', code));
    expect(missing(shader)).toEqual(['LEVEL', 'x', 'TILE']);
    expect(shader.problems.map(textAt)).toEqual(['LEVEL', '{{x}}', 'TILE']);
    expect(() => shader.job()).toThrow('x has no value');
    expect(shader.with({ LEVEL: 1, x: 2, TILE: 3 }).problems).toEqual([]);
  });

  test('a name that a condition ruled out names the condition', () => {
    const { problems } = open('fn f() { @if(A) let r = 1; @if(B) let r = 2; _ = r; }');
    expect(problems).toMatchObject([{ missing: 'A', message: expect.stringContaining('set one of A, B') }]);
  });

  test.each([
    [`const a = {{x}};`],
    [`/* gpumem\r\nthreads: 4\r\n*/\r\nconst a = {{x}};`],
    [`// gpumem\n// defines:\n//   y: 1\nconst a = {{x}};`],
  ])('the fix makes room for them in %j', (text) => {
    expect(expanded(edited(open(text).definesFix).replace('x: ', 'x: 9'))).toBe('const a = 9;');
  });

  test('a missing enable has a fix, after any imports', () => {
    const files = { 'main.wesl': 'import package::b::n;\nfn f() { _ = subgroupAdd(n); }', 'b.wesl': 'const n = 1;' };
    const fixed = edited(open(files).problems[0].fix);
    expect(fixed).toContain('::n;\nenable subgroups;\nfn f');
    expect(open({ ...files, 'main.wesl': fixed }).problems).toEqual([]);
  });

  test("a compiler's message about an extension gets the fix too", () => {
    const [{ fix }] = open('const a = 1h;').explain([
      { start: 10, end: 12, message: "'f16' type used without 'f16' extension enabled" },
    ]);
    expect(edited(fix)).toBe('enable f16;\nconst a = 1h;');
  });

  test('a file that the host joins to the shader is pointed out, and can be included', () => {
    const files = { 'main.wgsl': `fn f(r: Ray) {}\n${MAIN}`, 'common.wgsl': 'struct Ray { t: f32 }' };
    const [problem] = open(files).problems;
    expect(problem.message).toContain('is in common.wgsl');
    expect(expanded({ ...files, 'main.wgsl': edited(problem.fix) })).toBe(
      `struct Ray { t: f32 } fn f(r: Ray) {} ${MAIN}`,
    );
  });
});

describe('host code', () => {
  const WGSL = '@compute @workgroup_size(64) fn main() {}';
  const holed = (hole) => WGSL.replace('64', hole);

  test.each([
    ['a.ts', `const n: number = 64; // \`\nconst r = /\`/; const code = /* wgsl */ \`${holed('${n}')}\`;`],
    [
      'a.js',
      `const head = '@compute'; const n = 64; const code = \`\${head} @workgroup_size(\` + n + ") fn main() {}";`,
    ],
    ['a.html', `<p>it's</p><script type="module">const code = \`${WGSL}\`</script>`],
    ['a.rs', `fn f<'a>(c: char) { let q = '"'; let code = r#"${WGSL}"#; }`],
    ['a.rs', `const N: u32 = 64; let code = format!("@compute @workgroup_size({N})\\n fn main() {{}}");`],
    ['a.cpp', `// "\nconst char* code = R"wgsl(${WGSL})wgsl";`],
    ['a.cpp', `const char code[] = "@compute @workgroup_size(64)\\n"\n  "fn main() {}";`],
    ['a.cpp', `const char* code = "@compute @workgroup_size(64)\\n" // the size\n  "fn main() {}";`],
    ['a.js', `const n = 64; const code = '@compute ' + // n\n '@workgroup_size(' + /* n */ n + ') fn main() {}';`],
  ])('%s: %j', (name, text) => {
    const [shader, ...others] = openAll({ [name]: text });
    expect([words(shader.wgsl), shader.problems, others]).toEqual([WGSL, [], []]);
    expect(shader.entries.map(({ place }) => textAt(place))).toEqual(['main']);
  });

  test.each([
    ['let n = 64;', 'n', 'n'],
    ['const n = 32 * 2;', 'n', 'n'],
    ['const n = 64; function f(n) {', 'n', 'n'],
    ['', 'process.exit(1)', 'process.exit(1)'],
    ['', 'big ? `a` : "b"', 'expression1'],
  ])('is never evaluated: after %j, ${%s} goes by %s', (before, expression, key) => {
    const text = `${before} const code = \`\n${holed(`\${${expression}}`)}\`; }`;
    const shader = open({ 'a.js': text });
    expect(missing(shader)).toEqual([key]);
    expect(expanded({ 'a.js': edited(shader.definesFix).replace(`${key}: `, `${key}: 64`) })).toBe(WGSL);
  });

  test("Rust's own structs are not taken for WGSL", () => {
    const struct = 'struct Point { x: f32 }';
    expect([struct, `r#"${struct}"#`].map((text) => mayBeWgsl(text, 'rust'))).toEqual([false, true]);
    expect(openAll({ 'a.rs': `${struct} const S: &str = "${struct}";` })).toHaveLength(1);
  });

  test('shaders go by their variables, and other strings are left alone', () => {
    const text = `const blur = \`${WGSL}\`; log('use @compute'); make({ code: \`${WGSL}\` });`;
    expect(openAll({ 'a.js': text }).map(({ name }) => name)).toEqual(['blur', '2']);
  });
});

test("every position maps back to the user's own file", () => {
  const shader = open({
    'a.ts':
      'const größe = "😀";\r\nconst code = `\r\n#include "b.wgsl"\r\n\t@compute fn main() { _ = TWICE(own) + \\u0061bc; }`;',
    'b.wgsl': '#define TWICE(x) (double * x)\nconst included = 1;',
  });
  const origin = (word) => {
    const start = shader.wgsl.indexOf(word);
    const place = shader.locate({ start, end: start + word.length });
    return [place.file.path, positionOf(place).line, textAt(place)];
  };
  expect(['included', 'own', 'double', 'abc'].map(origin)).toEqual([
    ['/p/b.wgsl', 2, 'included'],
    ['/p/a.ts', 4, 'own'],
    ['/p/a.ts', 4, 'TWICE(own)'],
    ['/p/a.ts', 4, '\\u0061bc'],
  ]);
  expect(shader.offsetOf(shader.place.file.text.indexOf('own'))).toBe(shader.wgsl.indexOf('own'));
});

const numbered = (count, line) => Array.from({ length: count }, (_, i) => line(i));

test.each([
  ['a cycle', { 'a.wgsl': '#include "b.wgsl"', 'b.wgsl': '#include "a.wgsl"' }, 'a.wgsl → b.wgsl → a.wgsl'],
  ['doubling macros', `${numbered(60, (i) => `#define M${i} M${i + 1} M${i + 1}\n`).join('')}M0`, 'limit'],
  ['doubling arguments', `#define D(x) x x\n${'D('.repeat(60)}a${')'.repeat(60)}`, 'limit'],
  [
    'doubling includes',
    Object.fromEntries(numbered(60, (i) => [`${i}.wgsl`, i < 59 ? `#include "${i + 1}.wgsl"\n`.repeat(2) : ''])),
    'limit',
  ],
  [
    'doubling strings',
    {
      'a.js': `${numbered(60, (i) => `const s${i} = \`\${s${i + 1}}\${s${i + 1}}\`;`).join('')} \`@compute fn f() {} \${s0}\``,
    },
    'limit',
  ],
  ['a deep condition', `#if ${'('.repeat(5000)}\n#endif`, 'limit'],
  ['a binary file', '\x89P\0\0', 'binary'],
  ['one with no NUL', '\x89P\x1a\x07', 'binary'],
  ['an included one', { 'a.wgsl': '#include "b"', b: 'P\0' }, 'binary'],
  ['a missing file', '#include "none.wgsl"', 'cannot find "none.wgsl"'],
  ['a missing module', 'import package::none::f; fn g() { f(); }', 'cannot find the module package::none'],
  ['an open condition', '#ifdef A\n', 'no #endif'],
  ['a stray #else', '#else\n', 'no #if'],
  ['too few arguments', '#define F(a, b) a\nF(1)', 'takes 2 arguments, not 1'],
])('%s is refused, with its cause', (_, texts, cause) => {
  expect(open(texts).problems[0].message).toContain(cause);
});

test('a refusal is told once, and a comment may hold a control character', () => {
  expect(open('P\0').refusals).toHaveLength(1);
  expect(expanded('const a = 1; // \x1b[0m')).toBe('const a = 1;');
});

test('a value from outside does not run into the operator before it', () => {
  expect(expanded('const a = 2-N;', { defines: { N: -1 } })).toBe('const a = 2- -1;');
});
