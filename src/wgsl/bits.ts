/** Takes whether the result is signed, and then each scalar of the arguments. Only its low 32 bits count. */
type BitFunction = (signed: boolean, ...words: number[]) => number;

const digitsOf = (x: number): string[] => [...(x >>> 0).toString(2).padStart(32, '0')];
const highestBit = (x: number): number => 31 - Math.clz32(x);
const lowestBit = (x: number): number => highestBit(x & -x);
const pack4: BitFunction = (_, x, y, z, w) => (x & 0xff) | ((y & 0xff) << 8) | ((z & 0xff) << 16) | (w << 24);

/** The integer builtins that wesl does not evaluate. */
export const BIT_FUNCTIONS: Readonly<Record<string, BitFunction>> = {
  bitcast: (_, x) => x,
  countLeadingZeros: (_, x) => Math.clz32(x),
  countTrailingZeros: (_, x) => (x === 0 ? 32 : lowestBit(x)),
  countOneBits: (_, x) => digitsOf(x).filter((digit) => digit === '1').length,
  firstLeadingBit: (signed, x) => highestBit(signed && x < 0 ? ~x : x),
  firstTrailingBit: (_, x) => lowestBit(x),
  reverseBits: (_, x) => parseInt(digitsOf(x).reverse().join(''), 2),
  extractBits(signed, x, offset, count) {
    if (count === 0) return 0;
    const atTop = x << (32 - offset - count);
    return signed ? atTop >> (32 - count) : atTop >>> (32 - count);
  },
  insertBits(_, x, bits, offset, count) {
    const mask = (2 ** count - 1) << offset;
    return (x & ~mask) | ((bits << offset) & mask);
  },
  pack4xU8: pack4,
  pack4xI8: pack4,
};
