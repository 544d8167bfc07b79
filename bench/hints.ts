// The time from an edit to the layout hints of a whole file: expanding, parsing, laying out and placing them.
// Run with: npm run bench -- hints
import { median } from '../src/measure/statistics.ts';
import { openShaders } from '../src/source/open.ts';
import { hintsOf } from '../src/structs/hints.ts';
import { surveyOf } from '../src/structs/survey.ts';

const EDITS = 21;
const BUDGET_MS = 30;

/** Twenty lines, a third of which get a hint. */
const block = (i: number, lanes: string): string => `struct Body${i} {
  mass: f32, // in kg
  at: vec3f,
  trail: array<vec4f, ${lanes} * 2>,
  spin: mat3x3f,
}
@group(0) @binding(${i}) var<storage, read_write> bodies${i}: array<Body${i}>;

fn advance${i}(index: u32, dt: f32) -> f32 {
  var body = bodies${i}[index];
  var energy = 0.0;
  for (var k = 0u; k < ${lanes}; k++) {
    let pull = body.trail[k].xyz - body.at;
    energy += dot(pull, pull) / max(body.mass, 1e-6);
  }
  body.at += body.spin * vec3f(dt, 0.5 * dt, energy);
  bodies${i}[index] = body;
  return energy;
}

`;

const blocks = (lines: number, lanes: string): string =>
  Array.from({ length: lines / 20 }, (_, i) => block(i, lanes)).join('');

const FILES: Record<string, (lines: number) => [path: string, text: string]> = {
  plain: (lines) => ['a.wgsl', blocks(lines, '4')],
  'half typed': (lines) => ['a.wgsl', `fn unclosed() { if true {\n${blocks(lines, '4')}`],
  'with macros': (lines) => ['a.wgsl', `#define LANES 4\n${blocks(lines, 'LANES')}`],
  'in TypeScript': (lines) => ['a.ts', `const lanes = 4;\nexport const code = \`${blocks(lines, '${lanes}')}\`;`],
};

function editToHintsMs(lines: number, [path, text]: [string, string]): number {
  const times = Array.from({ length: EDITS }, (_, edit) => {
    const edited = text.replace('mass', `mass${edit}`);
    const start = performance.now();
    const hints = openShaders({ path, text: edited }).flatMap((shader) => hintsOf(surveyOf(shader)));
    if (hints.length !== (lines / 20) * 6) throw new Error(`${path} has ${hints.length} hints`);
    return performance.now() - start;
  });
  return Math.round(10 * median(times)) / 10;
}

const SIZES = [2000, 5000, 10_000, 20_000];
const rows = Object.entries(FILES).map(([file, make]) => ({
  file,
  ms: SIZES.map((lines) => editToHintsMs(lines, make(lines))),
}));
console.table(
  rows.map(({ file, ms }) => ({ file, ...Object.fromEntries(SIZES.map((lines, i) => [`${lines} lines, ms`, ms[i]])) })),
);
if (rows.some(({ ms }) => ms[0]! > BUDGET_MS)) process.exitCode = 1;
