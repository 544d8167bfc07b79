// Division and not bit masks throughout: offsets pass 2^32, where JavaScript's bitwise operators wrap.

export const ceilDiv = (value: number, divisor: number): number => Math.ceil(value / divisor);
export const roundUp = (value: number, multiple: number): number => ceilDiv(value, multiple) * multiple;
export const roundDown = (value: number, multiple: number): number => Math.floor(value / multiple) * multiple;
export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);
export const sum = (values: readonly number[]): number => values.reduce((all, value) => all + value, 0);
export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
export const isPowerOfTwo = (value: number): boolean => value >= 1 && 2 ** Math.round(Math.log2(value)) === value;

/** A loop, since `reduce` is slow on frozen arrays, which shapes are, and every call of the library comes here. */
export function product(values: readonly number[]): number {
  let all = 1;
  for (let i = 0; i < values.length; i++) all *= values[i]!;
  return all;
}

export const KiB = 2 ** 10;
export const MiB = 2 ** 20;
export const GiB = 2 ** 30;
