// How a kernel of ours walks the scalars of a buffer. See ScalarRun.
import { sum } from '../../layout/arithmetic.ts';
import { isFloat } from '../../layout/values.ts';
import { countOf, type ScalarRun } from '../../plan/contents.ts';

export const HASH = /* wgsl */ `
fn hash(input: u32) -> u32 {
  var x = (input ^ (input >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}`;

/** Binds a described run as `name`. `name_at(i)` gives a scalar's byte offset and ordinal, and `name_extra(i)` a word of the extras. */
export const bindRun = (name: string, binding: number): string => /* wgsl */ `
struct ${name}_Run {
  count: u32, offset: u32, ordinal: u32, isFloat: u32, isHalf: u32, rank: u32,
  // Each axis's count, bytes and scalars, fastest axis first, and then the extras.
  rest: array<u32>,
}
@group(0) @binding(${binding}) var<storage, read> ${name}: ${name}_Run;

fn ${name}_extra(i: u32) -> u32 { return ${name}.rest[3 * ${name}.rank + i]; }

fn ${name}_at(i: u32) -> vec2u {
  var left = i;
  var at = vec2u(${name}.offset, ${name}.ordinal);
  for (var axis = 0u; axis < 3 * ${name}.rank; axis += 3) {
    at += left % ${name}.rest[axis] * vec2u(${name}.rest[axis + 1], ${name}.rest[axis + 2]);
    left /= ${name}.rest[axis];
  }
  return at;
}`;

export function describeRun(run: ScalarRun, ...extras: ArrayLike<number>[]): Uint32Array<ArrayBuffer> {
  const { type, offset, ordinal, axes } = run;
  const parts = [
    [countOf(run), offset, ordinal, Number(isFloat(type)), Number(type.size === 2), axes.length],
    axes.toReversed().flatMap(({ count, bytes, scalars }) => [count, bytes, scalars]),
    ...extras,
  ];
  // A runtime-sized array holds at least one element.
  const words = new Uint32Array(sum(parts.map(({ length }) => length)) + 1);
  let at = 0;
  for (const part of parts) {
    words.set(part, at);
    at += part.length;
  }
  return words;
}

export const floatBits = (values: ArrayLike<number>): Uint32Array => new Uint32Array(Float32Array.from(values).buffer);
