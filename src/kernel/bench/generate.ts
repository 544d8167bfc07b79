import type { Arena } from '../../device/arena.ts';
import { encodePass } from '../../device/dispatch.ts';
import { linearDispatch, linearEntry, program } from '../../device/pipelines.ts';
import { ceilDiv, product } from '../../layout/arithmetic.ts';
import { isFloat } from '../../layout/values.ts';
import type { ScalarRun } from '../../plan/contents.ts';

const THREADS = 128;
const PATTERNS = ['values', 'iota', 'random'];

/** One invocation writes one scalar. Making a buffer's contents here is a thousand times faster than uploading them. */
const SOURCE = /* wgsl */ `
struct Axis { count: u32, bytes: u32, scalars: u32 }
struct Run {
  count: u32, offset: u32, ordinal: u32, seed: u32,
  isFloat: u32, isHalf: u32, pattern: u32, rank: u32, valueCount: u32,
  // The axes, fastest first, and then the bits of the pattern's numbers.
  rest: array<u32>,
}
@group(0) @binding(0) var<storage, read_write> words: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> run: Run;

fn hash(input: u32) -> u32 {
  var x = (input ^ (input >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

fn number(i: u32) -> u32 { return run.rest[3 * run.rank + i]; }

fn random(ordinal: u32) -> u32 {
  let bits = hash(ordinal + hash(run.seed));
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
  var left = i;
  var offset = run.offset;
  var ordinal = run.ordinal;
  for (var at = 0u; at < 3 * run.rank; at += 3) {
    let axis = Axis(run.rest[at], run.rest[at + 1], run.rest[at + 2]);
    offset += left % axis.count * axis.bytes;
    ordinal += left % axis.count * axis.scalars;
    left /= axis.count;
  }
  var bits: u32;
  switch (run.pattern) {
    case ${PATTERNS.indexOf('values')}: { bits = number(i % run.valueCount); }
    case ${PATTERNS.indexOf('iota')}: { bits = select(ordinal, bitcast<u32>(f32(ordinal)), run.isFloat == 1); }
    default: { bits = random(ordinal); }
  }
  if (run.isHalf == 1) {
    let half = pack2x16float(vec2f(clamp(bitcast<f32>(bits), -65504.0, 65504.0), 0));
    atomicOr(&words[offset / 4], half << (offset % 4 * 8));
  } else {
    atomicStore(&words[offset / 4], bits);
  }
}`;

/** A binding holds the same random numbers for every entry point, and other numbers than its neighbours. */
export const seedOf = ({ group, binding }: { group: number; binding: number }): number => group * 2 ** 16 + binding;

/** Writes `contents` into a buffer that holds zeros. The same seed gives the same bytes on every device. */
export function encodeContents(
  arena: Arena,
  encoder: GPUCommandEncoder,
  buffer: GPUBuffer,
  contents: readonly ScalarRun[],
  seed: number,
): void {
  const { device } = arena;
  const runs = contents.filter(
    ({ pattern }) => pattern.kind !== 'values' || pattern.values.some((x) => !Object.is(x, 0)),
  );
  if (runs.length === 0) return;
  const size = Math.min(buffer.size, device.limits.maxStorageBufferBindingSize);
  const dispatches = runs.map((run) => {
    const description = describe(run, seed);
    const bindings = [{ buffer, size }, { buffer: arena.upload(description) }];
    return linearDispatch(
      device,
      program(device, 'contents', () => SOURCE),
      bindings,
      ceilDiv(description[0]!, THREADS),
    );
  });
  encodePass(encoder, dispatches);
}

function describe({ type, offset, ordinal, axes, pattern }: ScalarRun, seed: number): Uint32Array<ArrayBuffer> {
  const numbers =
    pattern.kind === 'values' ? pattern.values : pattern.kind === 'random' ? [pattern.min, pattern.max] : [0];
  return Uint32Array.from([
    ...[product(axes.map(({ count }) => count)), offset, ordinal, seed],
    ...[Number(isFloat(type)), Number(type.size === 2), PATTERNS.indexOf(pattern.kind), axes.length, numbers.length],
    ...axes.toReversed().flatMap(({ count, bytes, scalars }) => [count, bytes, scalars]),
    ...(isFloat(type) ? new Uint32Array(Float32Array.from(numbers).buffer) : numbers),
  ]);
}
