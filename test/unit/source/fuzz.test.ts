// Text made of the pieces that each reader looks for, in any order, and sound files with pieces put into them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { helpAt, suggest } from '../../../src/formats/run-block-help.ts';
import { hintsOf } from '../../../src/structs/hints.ts';
import { declareForHost, obstacleTo } from '../../../src/structs/hosts/declare.ts';
import { findReorderings, reorderEdits } from '../../../src/structs/reorder.ts';
import { reportOn } from '../../../src/structs/report.ts';
import { checkLayouts } from '../../../src/structs/rules.ts';
import { surveyOf } from '../../../src/structs/survey.ts';
import { openAll } from '../../support/sources.ts';

const PIECES = [
  ...'#define #undef #if #ifdef #elif #else #endif #include #import #pragma'.split(' ').map((word) => `\n${word} `),
  ...'A F(x) F( x ## defined {{A}} #{A} ${ ${A} "b.wgsl" b once import package:: super:: constants:: as S N v'.split(
    ' ',
  ),
  ...'@if(A) @elif(x) @else @compute @group(0) @size( @align(16) struct alias const override fn var<uniform> var<workgroup>'.split(
    ' ',
  ),
  ...'f32 vec3f array< bool atomic<u32> 0 1 -1 1e99 4294967296 subgroupAdd( é 😀 ` " \' r#" "# R"( )" format!( \\ \\u{110000}'.split(
    ' ',
  ),
  ...'{}()[]<>,;:=+-*/!?.@\0\t\ufeff',
  ...['\n', '\r\n', ' ', '/*', '*/', '//', '\n/* gpumem\n', '\ndefines:\n  ', '\ninclude: ', '<script>', '</script>'],
];

const SOUND = `/* gpumem
defines: { A: 2 }
buffers:
  u: { length: 4 }
*/
import package::b::I;
#define F(x) (x * A)
const N = F(2);
struct S {
  a: f32, // first
  @if(A) i: I,
  v: array<vec3f, N>,
}
struct T { a: f32, v: vec4f, b: f32 }
@group(0) @binding(0) var<uniform> u: S;
var<workgroup> w: array<T, {{A}}>;
@compute @workgroup_size(1) fn main() { w[0] = T(u.a, vec4f(), u.i.x); }
`;

const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
const damaged = fc
  .array(fc.tuple(fc.nat(SOUND.length), fc.nat(12), fc.constantFrom('', ...PIECES)), { maxLength: 4 })
  .map((cuts) =>
    cuts.reduce((text, [at, length, piece]) => text.slice(0, at) + piece + text.slice(at + length), SOUND),
  );
const texts = fc.oneof(soup, damaged);
const HOSTS = {
  wgsl: ['', ''],
  js: ['const A = 2; f(`', '`)'],
  html: ['<script>f(`', '`)'],
  rs: ['format!("', '")'],
  cpp: ['R"(', ')"'],
};

function expectInFile({ file, start, end }) {
  if (!(start >= 0 && start <= end && end <= file.text.length))
    throw new Error(`${start}-${end} is not in ${file.path}`);
}

test('no text makes a reader throw, or point outside a file', () => {
  let laidOut = 0;
  const others = fc.oneof(fc.constant('struct I { x: f32 }'), texts);
  const property = fc.property(
    texts,
    others,
    fc.constantFrom(...Object.keys(HOSTS), 'wgsl'),
    fc.nat(),
    (text, other, host, at) => {
      for (const shader of openAll({ [`a.${host}`]: HOSTS[host].join(text), 'b.wgsl': other })) {
        const survey = surveyOf(shader);
        const offset = at % (shader.wgsl.length + 1);
        const fixes = [shader.definesFix, ...shader.problems.map(({ fix }) => fix)].filter(Boolean);
        const edits = findReorderings(survey)
          .map((each) => reorderEdits(survey, each))
          .filter(Array.isArray);
        [
          ...shader.problems,
          ...shader.entries.map(({ place }) => place),
          ...shader.explain([{ start: offset, end: offset, message: 'unresolved value' }]),
          ...checkLayouts(survey),
          ...[...fixes, ...edits.flat()].map((edit) => edit.at),
          ...hintsOf(survey).map((hint) => ({ ...shader.place, start: hint.offset, end: hint.offset })),
        ].forEach(expectInFile);
        const targets = [
          survey.named(offset),
          survey.around(offset),
          ...survey.declarations.map((declaration) => ({ declaration })),
        ];
        for (const target of targets.filter(Boolean))
          expect(reportOn(survey, target).verdict).not.toMatch(/NaN|undefined/);
        const known = survey.declarations.filter((declaration) => !obstacleTo(declaration));
        for (const language of ['c', 'rust', 'typescript']) declareForHost(known, language);
        laidOut += known.length;
      }
      for (const { start, end } of [
        ...suggest(text, at % (text.length + 1), () => []),
        helpAt(text, at % (text.length + 1)) ?? [],
      ].flat()) {
        expectInFile({ file: { text }, start, end });
      }
    },
  );
  fc.assert(property, { numRuns: 1500 });
  expect(laidOut).toBeGreaterThan(500);
});
