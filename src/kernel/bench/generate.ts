import type { Arena } from '../../device/arena.ts';
import { encodePass } from '../../device/dispatch.ts';
import { linearDispatch, linearEntry, program } from '../../device/pipelines.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import { isFloat } from '../../layout/values.ts';
import { countOf, flatten, type ScalarRun } from '../../plan/contents.ts';
import { digest } from '../../plan/fingerprint.ts';
import { bindRun, describeRun, floatBits, HASH } from './scalar-runs.ts';

const THREADS = 128;
const PATTERNS = ['values', 'iota', 'random'];

/** One invocation writes one scalar. Making a buffer's contents here is a thousand times faster than uploading them. */
const SOURCE = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> words: array<atomic<u32>>;
${bindRun('run', 1)}
${HASH}

// The extras are the seed, the pattern, how many numbers it has, and their bits.
fn number(i: u32) -> u32 { return run_extra(3 + i); }

fn random(ordinal: u32) -> u32 {
  let bits = hash(ordinal + hash(run_extra(0)));
  if (run.isFloat == 0) {
    let choices = number(1) - number(0) + 1;
    return number(0) + select(bits % choices, bits, choices == 0);
  }
  // No more random bits than the type holds, so that rounding cannot reach the top of [0, 1).
  let digits = select(24u, 11u, run.isHalf == 1);
  let share = f32(bits >> (32 - digits)) / f32(1u << digits);
  return bitcast<u32>(mix(bitcast<f32>(number(0)), bitcast<f32>(number(1)), share));
}

${linearEntry(THREADS)}
  let i = group * ${THREADS} + lane;
  if (i >= run.count) { return; }
  let at = run_at(i);
  var bits: u32;
  switch (run_extra(1)) {
    case ${PATTERNS.indexOf('values')}: { bits = number(i % run_extra(2)); }
    case ${PATTERNS.indexOf('iota')}: { bits = select(at.y, bitcast<u32>(f32(at.y)), run.isFloat == 1); }
    default: { bits = random(at.y); }
  }
  if (run.isHalf == 1) {
    let half = pack2x16float(vec2f(clamp(bitcast<f32>(bits), -65504.0, 65504.0), 0));
    atomicOr(&words[at.x / 4], half << (at.x % 4 * 8));
  } else {
    atomicStore(&words[at.x / 4], bits);
  }
}`;

/** Writes `contents` into a buffer that holds zeros. The same name gives the same random numbers on every device. */
export function encodeContents(
  arena: Arena,
  encoder: GPUCommandEncoder,
  buffer: GPUBuffer,
  contents: readonly ScalarRun[],
  name: string,
): void {
  const { device } = arena;
  const runs = flatten(contents).filter(
    ({ pattern }) => pattern.kind !== 'values' || pattern.values.some((x) => !Object.is(x, 0)),
  );
  if (runs.length === 0) return;
  const size = Math.min(buffer.size, device.limits.maxStorageBufferBindingSize);
  const kernel = program(device, 'contents', () => SOURCE);
  const dispatches = runs.map((run) => {
    const { pattern } = run;
    const numbers =
      pattern.kind === 'values' ? pattern.values : pattern.kind === 'random' ? [pattern.min, pattern.max] : [0];
    const extras = [parseInt(digest(name), 16), PATTERNS.indexOf(pattern.kind), numbers.length];
    const description = describeRun(run, extras, isFloat(run.type) ? floatBits(numbers) : numbers);
    const bindings = [{ buffer, size }, { buffer: arena.upload(description) }];
    return linearDispatch(device, kernel, bindings, ceilDiv(countOf(run), THREADS));
  });
  encodePass(encoder, dispatches);
}

/** The same, but for as much of the buffer as an earlier pass has left. */
export function initialize(
  arena: Arena,
  encoder: GPUCommandEncoder,
  buffer: GPUBuffer,
  { contents, preset }: { readonly contents: readonly ScalarRun[]; readonly preset?: GPUBuffer },
  name: string,
): void {
  if (!preset || preset.size < buffer.size) encodeContents(arena, encoder, buffer, contents, name);
  if (preset) encoder.copyBufferToBuffer(preset, 0, buffer, 0, Math.min(preset.size, buffer.size));
}
