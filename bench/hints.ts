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

/** The thread's own time leaves out what other programs take. */
const CLOCKS: Record<string, () => number> = {
  clock: () => performance.now(),
  thread() {
    const { user, system } = process.threadCpuUsage();
    return (user + system) / 1000;
  },
};

/** The median by each clock. */
function editToHintsMs(lines: number, [path, text]: [string, string]): number[] {
  const clocks = Object.values(CLOCKS);
  const times = Array.from({ length: EDITS }, (_, edit) => {
    const edited = text.replace('mass', `mass${edit}`);
    const starts = clocks.map((now) => now());
    const hints = openShaders({ path, text: edited }).flatMap((shader) => hintsOf(surveyOf(shader)));
    if (hints.length !== (lines / 20) * 6) throw new Error(`${path} has ${hints.length} hints`);
    return clocks.map((now, i) => now() - starts[i]!);
  });
  return clocks.map((_, i) => Math.round(median(times.map((each) => each[i]!))));
}

const SIZES = [2000, 5000, 10_000, 20_000];
const rows = Object.entries(FILES).flatMap(([file, make]) => {
  const times = SIZES.map((lines) => editToHintsMs(lines, make(lines)));
  if (times[0]![0]! > BUDGET_MS) process.exitCode = 1;
  return Object.keys(CLOCKS).map((by, i) => ({
    file,
    'ms by': by,
    ...Object.fromEntries(SIZES.map((lines, size) => [`${lines} lines`, times[size]![i]])),
  }));
});
console.table(rows);
