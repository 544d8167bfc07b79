import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expression } from '../../src/algorithms/expression/expression.ts';
import * as gm from '../../src/index.ts';

const PARAMETERS = [
  ['x', 'f32'],
  ['n', 'u32'],
];

test.each([
  ['1 + 2 * n', 'u32', 7],
  ['x * 2 // twice', 'f32', 3],
  [' x\r\n+ 0x1.8p1', 'f32', 4.5],
  ['1 << n', 'i32', 8],
  ['n - 4', 'u32', 2 ** 32 - 1],
  ['select(1, 2.5, n > 2)', 'f32', 2.5],
  ['bitcast<u32>(x)', 'u32', 0x3fc00000],
  ['x + 0.1', 'f32', Math.fround(1.5 + Math.fround(0.1))],
])('%j is %s', (text, type, value) => {
  const found = expression(text, PARAMETERS);
  expect([found.type, found.evaluate(Float64Array.of(1.5, 3))]).toEqual([type, value]);
});

test.each([
  ['x + y', /character 5: y is none of x, n/],
  ['x * n', /character 5: this is u32, where f32 is needed/],
  ['n + -1', /u32 cannot hold -1/],
  ['n * 0.5', /abstract-float, where u32 is needed/],
  ['x > 1', /the result is a bool/],
  ['sqrt(n)', /sqrt does not take u32/],
  ['min(x)', /min takes 2, not 1 arguments/],
  ['constructor(x)', /constructor is not among/],
  ['vec2(x).y', /only scalars/],
  ['x +', /no WGSL expression/],
  ['', /no WGSL expression|only one/],
  ['x; fn more() {}', /only one expression/],
  ['x + '.repeat(600) + 'x', /at most 2000 characters/],
  ['('.repeat(990) + 'y' + ')'.repeat(990), /nest/],
])('mistake %# is refused', (text, cause) => expect(() => expression(text, PARAMETERS)).toThrow(cause));

test('any run of tokens is taken, or refused by name', () => {
  const tokens = fc.constantFrom(
    ...'x n 1 2u .5 1h 0x1p2 true ( ) ( ) + - * / % << < > & ! , ; . [ ] min select f32 bitcast<i32> bitcast vec2 /* } @'.split(
      ' ',
    ),
  );
  fc.assert(
    fc.property(fc.array(tokens, { maxLength: 7 }), (parts) => {
      try {
        expect(expression(parts.join(' '), PARAMETERS).evaluate(Float64Array.of(1.5, 3))).toBeTypeOf('number');
      } catch (error) {
        expect(error).toBeInstanceOf(gm.ArgumentError);
      }
    }),
    { numRuns: 5000 },
  );
});

test('calls that do not fit are refused by name', async () => {
  const [floats, words] = [new Float32Array(4), new Uint32Array(4)];
  await expect(gm.transform(floats, 'i', { i: 1 })).rejects.toThrow(/element's index/);
  await expect(gm.transform(floats, '1', { 'a) {': 1 })).rejects.toThrow(/cannot be called/);
  await expect(gm.transform(floats, 'x', { x: new Float32Array(5) })).rejects.toThrow(/shapes \[4\] and \[5\]/);
  await expect(gm.transformReduce('1', {})).rejects.toThrow(/needs some memory/);
  await expect(gm.reduce(new Float64Array(4))).rejects.toThrow(/reduce takes f32, i32 or u32, not f64/);
  await expect(gm.reduce(floats, { operator: 'mean' })).rejects.toThrow(/an operator is/);
  await expect(gm.reduce(floats, { into: words })).rejects.toThrow(/cannot go into u32/);
  await expect(gm.inclusiveScan(words, floats)).rejects.toThrow(/expected elements of u32/);
  await expect(gm.sequence(words, { step: -1 })).rejects.toThrow(gm.ValueError);
  await expect(gm.gather(floats, floats, floats)).rejects.toThrow(/u32 or i32/);
  await expect(gm.sort([3, 1, 2])).rejects.toThrow(/an operand must be/);
  await expect(gm.transpose(floats, floats)).rejects.toThrow(/two or three dimensions/);
  await expect(gm.transpose(new gm.HostMemory(gm.f32, [2, 3]), new gm.HostMemory(gm.f32, [2, 3]))).rejects.toThrow(
    /not the transpose/,
  );
});
