// Reads a scalar of any type, at any byte, in a kernel. It uses integer arithmetic alone until the value is known to be
// finite, because WGSL lets a GPU assume that there is no NaN or infinity, and flush small values to zero.
import type { ScalarType } from '../layout/types.ts';
import { isFloat, readValue } from '../layout/values.ts';
import { Mark } from '../protocol/memory.ts';

/** Defines a function `name(at, size)` that gives up to four bytes of a binding in the low bits. Higher ones are junk. */
export const loader = (name: string, binding: string): string => /* wgsl */ `
fn ${name}(at: u32, size: u32) -> u32 {
  let shift = 8 * (at % 4);
  var word = ${binding}[at / 4] >> shift;
  if (at % 4 + size > 4) { word |= ${binding}[at / 4 + 1] << (32 - shift); }
  return word;
}`;

function decoder(type: ScalarType): string {
  if (!isFloat(type)) {
    const signed = type.name.startsWith('i');
    return /* wgsl */ `
  let negative = ${signed} && bits.x >= SIGN;
  let size = select(bits, vec2u(~bits.x + u32(bits.y == 0), ~bits.y + 1), negative);
  let key = vec2u(bits.x ^ ${signed ? 'SIGN' : '0'}, bits.y);
  return Sample(key, significand(size, negative), ${8 * type.size - 32}, ${Mark.value});`;
  }
  const exponentBits = { 2: 5, 4: 8, 8: 11 }[type.size]!;
  const fractionBits = 31 - exponentBits;
  const bias = 2 ** (exponentBits - 1) - 1;
  return /* wgsl */ `
  let negative = bits.x >= SIGN;
  let exponent = (bits.x & ~SIGN) >> ${fractionBits};
  let fraction = bits.x & ${2 ** fractionBits - 1};
  let special = select(${Mark.nan}u, ${Mark.infinity}u, (fraction | bits.y) == 0);
  let size = vec2u(fraction | (u32(exponent > 0) << ${fractionBits}), bits.y);
  return Sample(
    select(vec2u(bits.x | SIGN, bits.y), ~bits, negative),
    significand(size, negative),
    i32(max(exponent, 1)) - ${bias + fractionBits},
    select(${Mark.value}u, special, exponent == ${2 * bias + 1}));`;
}

/** Defines `sample(at)` on the binding `memory`, and a `Summary` to `include` finite samples in. */
export const sampler = (type: ScalarType): string => /* wgsl */ `
${loader('load', 'memory')}
const SIGN = 0x80000000u;

// The value is significand × 2^exponent. Keys are in the order of their values, high word first.
struct Sample { key: vec2u, significand: f32, exponent: i32, mark: u32 }

fn significand(size: vec2u, negative: bool) -> f32 {
  return select(1.0, -1.0, negative) * (f32(size.x) + f32(size.y) * 0x1p-32f);
}

fn sample(at: u32) -> Sample {
  let bits = ${type.size === 8 ? 'vec2u(load(at + 4, 4), load(at, 4))' : `vec2u(load(at, ${type.size}) << ${32 - 8 * type.size}, 0)`};
  ${decoder(type)}
}

// The sum has an exponent of its own, so that it neither overflows nor loses an f64's range.
struct Summary { least: vec2u, most: vec2u, leastAt: u32, mostAt: u32, sum: f32, exponent: i32, count: u32 }
const NOTHING = Summary(vec2u(), vec2u(), 0, 0, 0, ${LEAST_EXPONENT}, 0);

// 2^-times, or 0 where an f32 has no such value.
fn half(times: i32) -> f32 { return bitcast<f32>(max(127 - times, 0) << 23); }

fn below(a: vec2u, b: vec2u) -> bool { return a.x < b.x || (a.x == b.x && a.y < b.y); }

fn include(summary: ptr<function, Summary>, value: Sample, at: u32) {
  var s = *summary;
  if (s.count == 0 || below(value.key, s.least)) { s.least = value.key; s.leastAt = at; }
  if (s.count == 0 || below(s.most, value.key)) { s.most = value.key; s.mostAt = at; }
  let exponent = max(s.exponent, value.exponent);
  s.sum = s.sum * half(exponent - s.exponent) + value.significand * half(exponent - value.exponent);
  s.exponent = exponent;
  s.count++;
  *summary = s;
}`;

const LEAST_EXPONENT = -1074;
const POWERS = Float64Array.from({ length: 2098 }, (_, i) => 2 ** (i + LEAST_EXPONENT));

/** The mean of a Summary's values. */
export const meanOf = (sum: number, exponent: number, count: number): number =>
  (sum / count) * POWERS[exponent - LEAST_EXPONENT]!;

const SIGN = 2 ** 31;
const scratch = new DataView(new ArrayBuffer(8));

/** The exact value that has this key. */
export function valueOfKey(type: ScalarType, high: number, low: number): number | bigint {
  const negative = isFloat(type) && high < SIGN;
  scratch.setInt32(0, negative ? ~low : low, true);
  scratch.setInt32(4, negative ? ~high : type.name.startsWith('u') ? high : high ^ SIGN, true);
  return readValue(type, scratch, 8 - type.size);
}
