// Digests and comparisons of outputs. Both are reduced on the device, so only a few words come back.
import { Arena } from '../device/arena.ts';
import { encodePass } from '../device/dispatch.ts';
import { linearDispatch, linearEntry, program } from '../device/pipelines.ts';
import { readBuffer, submitAndRead } from '../device/submit.ts';
import { bindRun, describeRun, floatBits, HASH } from '../kernel/bench/scalar-runs.ts';
import { ceilDiv, roundDown, sum } from '../layout/arithmetic.ts';
import { isFloat, readValue } from '../layout/values.ts';
import { countOf, flatten, placeInRun, type ScalarRun } from '../plan/contents.ts';
import { digestWords, type Fingerprint } from '../plan/fingerprint.ts';
import type { Difference } from '../protocol/results.ts';
import type { Output, Outputs } from './outputs.ts';

const THREADS = 64;
const SCALARS_PER_THREAD = 64;

/** Some 800 roundings of an f32, as a long sum taken in another order gathers, and 10 of an f16. */
const TOLERANCES = { 4: 1e-4, 2: 1e-2 };

/** Each dispatch adds to one `Totals`: the one that its run's first extra numbers. */
const TOTALS_WORDS = 4;

const bindScalars = (name: string, binding: number): string => /* wgsl */ `
${bindRun(name, binding)}
@group(0) @binding(${binding + 1}) var<storage, read> ${name}_words: array<u32>;

// An f16 comes as the bits of the same f32.
fn ${name}_bits(i: u32) -> u32 {
  let offset = ${name}_at(i).x;
  let word = ${name}_words[offset / 4];
  if (${name}.isHalf == 0) { return word; }
  let half = (word >> (offset % 4 * 8)) & 0xffff;
  // WGSL need not convert an infinity or a NaN.
  if ((half & 0x7c00) == 0x7c00) { return ((half & 0x8000) << 16) | 0x7f800000 | (half & 0x3ff); }
  return bitcast<u32>(unpack2x16float(half).x);
}`;

const overScalars = (before: string, each: string, after: string): string => /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> totals: array<array<atomic<u32>, ${TOTALS_WORDS}>>;
${bindScalars('a', 1)}
fn exponent(bits: u32) -> u32 { return (bits >> 23) & 0xff; }
${linearEntry(THREADS)}
  let total = &totals[a_extra(0)];
  let start = group * ${THREADS * SCALARS_PER_THREAD};
  ${before}
  for (var i = start + lane; i < min(start + ${THREADS * SCALARS_PER_THREAD}, a.count); i += ${THREADS}) { ${each} }
  ${after}
}`;

/** Totals: a digest, and the sum and the count of the exponents of a sample of the finite floats that are not 0. */
const SURVEY = /* wgsl */ `${HASH}
${overScalars(
  'var digest = 0u; var sample = 0u;',
  `let bits = a_bits(i);
   digest += hash(bits ^ hash(i));
   if (exponent(bits) % 255 != 0) { sample = exponent(bits); }`,
  `atomicAdd(&total[0], digest);
   if (sample != 0) { atomicAdd(&total[1], sample); atomicAdd(&total[2], 1); }`,
)}`;

/** Totals: how many scalars differ, and the complement of the first one's number. */
const COMPARE = /* wgsl */ `${bindScalars('b', 3)}
// The other extras are the tolerance, the typical size of a value, and whether a word is four rounded colours.
fn agree(x: u32, y: u32) -> bool {
  if (x == y) { return true; }
  if (a_extra(3) == 1) { return all(abs(unpack4x8unorm(x) - unpack4x8unorm(y)) < vec4f(1.5 / 255)); }
  if (a.isFloat == 0) { return false; }
  if (max(exponent(x), exponent(y)) == 255) { return min(x & 0x7fffffff, y & 0x7fffffff) > 0x7f800000; }
  let p = bitcast<f32>(x);
  let q = bitcast<f32>(y);
  return abs(p / 2 - q / 2) <= bitcast<f32>(a_extra(1)) / 2 * max(max(abs(p), abs(q)), bitcast<f32>(a_extra(2)));
}
${overScalars(
  'var count = 0u; var first = 0u;',
  'if (!agree(a_bits(i), b_bits(i))) { count++; first = max(first, ~i); }',
  'if (count > 0) { atomicAdd(&total[0], count); atomicMax(&total[1], first); }',
)}`;

interface Operand {
  readonly buffer: GPUBuffer;
  readonly run: ScalarRun;
  readonly extras?: ArrayLike<number>;
}

/** One dispatch for each list of operands. Returns the totals of each. */
async function reduce(device: GPUDevice, name: string, source: string, jobs: Operand[][]): Promise<Uint32Array[]> {
  if (jobs.length === 0) return [];
  using arena = new Arena(device);
  const totals = arena.buffer(4 * TOTALS_WORDS * jobs.length);
  const bytes = await submitAndRead(device, totals.size, (encoder, staging) => {
    const kernel = program(device, name, () => source);
    const dispatches = jobs.map((operands, slot) => {
      const buffers = operands.flatMap(({ buffer, run, extras = [] }) => [
        arena.upload(describeRun(run, [slot], extras)),
        buffer,
      ]);
      const bindings = [totals, ...buffers].map((buffer) => ({ buffer }));
      const workgroups = ceilDiv(countOf(operands[0]!.run), THREADS * SCALARS_PER_THREAD);
      return linearDispatch(device, kernel, bindings, workgroups);
    });
    encodePass(encoder, dispatches);
    encoder.copyBufferToBuffer(totals, 0, staging, 0, totals.size);
  });
  return jobs.map((_, slot) => new Uint32Array(bytes, 4 * TOTALS_WORDS * slot, TOTALS_WORDS));
}

function survey(device: GPUDevice, buffer: GPUBuffer, runs: readonly ScalarRun[]): Promise<Uint32Array[]> {
  const jobs = runs.map((run) => [{ buffer, run }]);
  return reduce(device, 'survey', SURVEY, jobs);
}

/** Of the scalars alone, so padding and pitches make no difference. */
export async function digestsOf({ device, all }: Outputs): Promise<Fingerprint> {
  const digests = [...all].map(async ([name, { buffer, contents }]) => {
    const totals = await survey(device, buffer, flatten(contents));
    return [name, digestWords(totals.map(([digest]) => digest!))] as const;
  });
  return Object.fromEntries(await Promise.all(digests));
}

/** Two outputs' runs side by side, or undefined where they do not hold the same scalars. */
export function pairRuns(expected: Output, actual: Output): [ScalarRun, ScalarRun][] | undefined {
  const match = (a: readonly ScalarRun[], b: readonly ScalarRun[]): [ScalarRun, ScalarRun][] | undefined =>
    a.length === b.length && a.every((run, i) => run.type.name === b[i]!.type.name && countOf(run) === countOf(b[i]!))
      ? a.map((run, i) => [run, b[i]!])
      : undefined;
  // Each member has a typical size of its own, so runs are flattened only where that alone makes them match.
  return match(expected.contents, actual.contents) ?? match(flatten(expected.contents), flatten(actual.contents));
}

/**
 * Floats agree within `tolerance` of the larger of them, or of the typical value where that is larger still:
 * what is left of a sum that cancels has the error of its terms.
 */
export async function firstDifference(
  device: GPUDevice,
  name: string,
  [expected, actual]: readonly [Output, Output],
  tolerance: number | undefined,
): Promise<Difference | undefined> {
  const pairs = pairRuns(expected, actual)!;
  const expectedRuns = pairs.map(([run]) => run);
  const surveys = await survey(device, expected.buffer, expectedRuns);
  const isColour = tolerance !== 0 && /8unorm/.test(expected.format ?? '');
  const jobs = pairs.map(([a, b], i) => {
    const [, exponents, samples] = surveys[i]!;
    const typical = samples ? 2 ** (exponents! / samples - 127) : 0;
    const extras = [...floatBits([tolerance ?? TOLERANCES[a.type.size as 2 | 4], typical]), Number(isColour)];
    return [
      { buffer: expected.buffer, run: a, extras },
      { buffer: actual.buffer, run: b },
    ];
  });
  const totals = await reduce(device, 'compare', COMPARE, jobs);

  const [first] = pairs
    .flatMap(([a, b], i) => (totals[i]![0] ? { a, b, at: ~totals[i]![1]! >>> 0 } : []))
    .sort((p, q) => placeInRun(p.b, p.at, 'bytes') - placeInRun(q.b, q.at, 'bytes'));
  if (!first) return undefined;
  const offset = placeInRun(first.b, first.at, 'bytes');
  return {
    buffer: name,
    offset,
    ...actual.cellAt(offset),
    expected: await scalarAt(device, expected, first.a, first.at),
    actual: await scalarAt(device, actual, first.b, first.at),
    count: sum(totals.map(([count]) => count!)),
  };
}

async function scalarAt(device: GPUDevice, { buffer, format }: Output, run: ScalarRun, i: number): Promise<string> {
  const offset = placeInRun(run, i, 'bytes');
  const bytes = await readBuffer(device, buffer, roundDown(offset, 4), 4);
  if (/8(u|s)/.test(format ?? '')) return `(${new Uint8Array(bytes).join(', ')})`;
  const value = Number(readValue(run.type, new DataView(bytes), offset % 4));
  return String(isFloat(run.type) ? Number(value.toPrecision(run.type.size === 2 ? 4 : 8)) : value);
}
