// WGSL's scalar operators and functions, on the host. A bool is 0 or 1.
import { clamp } from '../../layout/arithmetic.ts';

export type Numeric = 'f32' | 'i32' | 'u32';
export type Scalar = Numeric | 'bool';

/** Rounds or wraps a result as its type does. */
export const NARROW: Record<Scalar, (value: number) => number> = {
  f32: Math.fround,
  i32: (value) => value | 0,
  u32: (value) => value >>> 0,
  bool: Number,
};

export const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

const word = new ArrayBuffer(4);
const views = { f32: new Float32Array(word), i32: new Int32Array(word), u32: new Uint32Array(word) };

export function bitcast(value: number, from: Numeric, to: Numeric): number {
  views[from][0] = value;
  return views[to][0]!;
}

/** A float saturates at the nearest integer that a float can hold. */
export function convert(value: number, from: Scalar, to: Scalar): number {
  if (to === 'bool') return Number(value !== 0);
  if (from !== 'f32' || to === 'f32') return value;
  return to === 'i32' ? clamp(value, -(2 ** 31), 2 ** 31 - 128) : clamp(value, 0, 2 ** 32 - 256);
}

type Apply = (a: number, b: number, c: number) => number;

/** For each type that the arguments can all have. The length of a function is its number of arguments. */
export type Overloads = Partial<Record<Scalar, Apply>>;

const floats = (f32: Apply): Overloads => ({ f32 });
const integers = (apply: Apply): Overloads => ({ i32: apply, u32: apply });
const numbers = (apply: Apply): Overloads => ({ f32: apply, ...integers(apply) });
/** Masks of every other bit, pair of bits, nibble, byte and half. */
const ALTERNATE = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff];
const ones = (value: number): number => ALTERNATE.reduce((a, mask, k) => (a & mask) + ((a >>> (1 << k)) & mask), value);
const reversed = (value: number): number =>
  ALTERNATE.reduce((a, mask, k) => ((a & mask) << (1 << k)) | ((a >>> (1 << k)) & mask), value);
const leading = (value: number): number => 31 - Math.clz32(value);
const and: Apply = (a, b) => a & b;
const or: Apply = (a, b) => a | b;
const equal: Apply = (a, b) => Number(a === b);
const unequal: Apply = (a, b) => Number(a !== b);

export const UNARY: Record<string, Overloads> = {
  '-': { f32: (a) => -a, i32: (a) => -a },
  '~': integers((a) => ~a),
  '!': { bool: (a) => 1 - a },
};

/** These give a bool. */
export const COMPARISONS: Record<string, Overloads> = {
  '==': { ...numbers(equal), bool: equal },
  '!=': { ...numbers(unequal), bool: unequal },
  '<': numbers((a, b) => Number(a < b)),
  '<=': numbers((a, b) => Number(a <= b)),
  '>': numbers((a, b) => Number(a > b)),
  '>=': numbers((a, b) => Number(a >= b)),
};

/** The second argument of these is a u32. */
export const SHIFTS: Record<string, Overloads> = {
  '<<': integers((a, b) => a << b),
  '>>': { i32: (a, b) => a >> b, u32: (a, b) => a >>> b },
};

export const BINARY: Record<string, Overloads> = {
  ...COMPARISONS,
  ...SHIFTS,
  '+': numbers((a, b) => a + b),
  '-': numbers((a, b) => a - b),
  '*': { f32: (a, b) => a * b, ...integers(Math.imul) },
  '/': { f32: (a, b) => a / b, ...integers((a, b) => (b === 0 ? a : a / b)) },
  '%': { f32: (a, b) => a % b, ...integers((a, b) => (b === 0 ? 0 : a % b)) },
  '^': integers((a, b) => a ^ b),
  '&': { ...integers(and), bool: and },
  '|': { ...integers(or), bool: or },
  '&&': { bool: and },
  '||': { bool: or },
};

const AS_IN_MATH = [
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh'] as const),
  ...(['atanh', 'exp', 'log', 'log2', 'pow', 'sqrt', 'floor', 'ceil', 'trunc'] as const),
];

export const FUNCTIONS: Record<string, Overloads> = {
  ...Object.fromEntries(AS_IN_MATH.map((name) => [name, floats((Math as Record<typeof name, Apply>)[name])])),
  abs: numbers(Math.abs),
  min: numbers((a, b) => Math.min(a, b)),
  max: numbers((a, b) => Math.max(a, b)),
  clamp: numbers(clamp),
  sign: { f32: Math.sign, i32: Math.sign },
  exp2: floats((a) => 2 ** a),
  inverseSqrt: floats((a) => 1 / Math.sqrt(a)),
  fract: floats((a) => a - Math.floor(a)),
  // Halves go to the even neighbour.
  round: floats((a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a))),
  saturate: floats((a) => clamp(a, 0, 1)),
  degrees: floats((a) => (a * 180) / Math.PI),
  radians: floats((a) => (a * Math.PI) / 180),
  step: floats((edge, a) => Number(edge <= a)),
  fma: floats((a, b, c) => a * b + c),
  mix: floats((a, b, share) => a * (1 - share) + b * share),
  smoothstep: floats((low, high, a) => {
    const share = clamp((a - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
  }),
  countOneBits: integers(ones),
  countLeadingZeros: integers(Math.clz32),
  countTrailingZeros: integers((a) => (a === 0 ? 32 : leading(a & -a))),
  firstLeadingBit: { i32: (a) => leading(a < 0 ? ~a : a), u32: leading },
  firstTrailingBit: integers((a) => leading(a & -a)),
  reverseBits: integers(reversed),
};
