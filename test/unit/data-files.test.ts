import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csvLines } from '../../src/formats/csv.ts';
import { npyHeader, readNpy } from '../../src/formats/npy.ts';
import * as gpu from '../../src/index.ts';
import { formatScalar, parseScalar } from '../../src/layout/value-text.ts';
import { leavesOf, readValue } from '../../src/layout/values.ts';
import { npyFile } from '../support/npy.ts';

const { f32, Layout, u8 } = gpu;
const bytes = (...list) => Uint8Array.from(list);

function valuesOf(file) {
  const { layout, bytes } = readNpy(file, 'a.npy');
  return {
    type: layout.type.name,
    shape: layout.shape,
    values: new gpu.HostMemory(layout, { buffer: bytes }).toArray(),
  };
}

describe('.npy', () => {
  test.each([
    ["'<f4'", Float32Array.of(1.5, -2), 'f32', [1.5, -2]],
    ["'<f8'", Float64Array.of(0.1, 1e300), 'f64', [0.1, 1e300]],
    ["'<f2'", Uint16Array.of(0x3c00, 0xfc00), 'f16', [1, -Infinity]],
    ["'|b1'", bytes(1, 0), 'u8', [1, 0]],
    ["'|i1'", Int8Array.of(-128, 7), 'i8', [-128, 7]],
    ["'<i8'", BigInt64Array.of(-(2n ** 63n), 1n), 'i64', [-(2n ** 63n), 1n]],
    ["'<M8[ns]'", BigInt64Array.of(5n, 6n), 'i64', [5n, 6n]],
    ["'>u2'", bytes(1, 2, 3, 4), 'u16', [0x102, 0x304]],
    ["'>f4'", bytes(0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0), 'f32', [1, -2]],
    [
      "'<c8'",
      Float32Array.of(1, 2, 3, 4),
      'vec2<f32>',
      [
        [1, 2],
        [3, 4],
      ],
    ],
    [
      "[('a', '|u1'), ('', '|V1'), (('title', 'b'), '>i2', (2,))]",
      bytes(1, 9, 0, 2, 0, 3, 4, 9, 255, 254, 1, 0),
      'record',
      [
        { a: 1, b: [2, 3] },
        { a: 4, b: [-2, 256] },
      ],
    ],
  ])('reads %s', (descr, data, type, values) => {
    expect(valuesOf(npyFile(descr, '(2,)', data))).toEqual({ type, shape: [2], values });
  });

  test('reads every version, a single value, and the longs of Python 2', () => {
    expect(valuesOf(npyFile("'|u1'", '()', bytes(7), { version: 2 }))).toMatchObject({ shape: [1], values: [7] });
    expect(valuesOf(npyFile("[('Δ', '|u1')]", '(1L,)', bytes(7), { version: 3 })).values).toEqual([{ Δ: 7 }]);
  });

  test('an index means the same element in Fortran order, and the file is left as it was', () =>
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 4 }),
        fc.nat(40),
        fc.boolean(),
        (outer, more, big) => {
          const shape = outer.with(-1, outer.at(-1) + more);
          const stored = new DataView(new ArrayBuffer(new Layout(f32, shape).bytes));
          const transposed = new Layout(f32, shape.toReversed());
          const wanted = Array.from(
            new Layout(f32, shape).indices(),
            (index, i) => (stored.setFloat32(transposed.offsetOf(index.toReversed()), i, !big), i),
          );
          const file = npyFile(big ? "'>f4'" : "'<f4'", `(${shape.join(', ')},)`, stored, { fortran: true });
          const original = Buffer.from(file);
          expect(valuesOf(file)).toEqual({ type: 'f32', shape, values: wanted });
          expect(file.equals(original)).toBe(true);
        },
      ),
      { numRuns: 30 },
    ));

  const good = npyFile("'<f4'", '(2, 3)', new Float32Array(6));
  test.each([
    [
      good.subarray(0, -1),
      'cannot read a.npy: it is truncated: shape [2, 3] of f32 needs 24 bytes, and only 23 follow',
    ],
    [good.subarray(0, 40), 'it ends in its header, after 40 bytes'],
    [good.subarray(0, 3), 'it ends in its header'],
    [bytes(), 'it is empty'],
    [Buffer.from('PK\x03\x04'), 'zip archive'],
    [Buffer.from('version https://git-lfs.github.com/spec/v1'), 'Git LFS'],
    [Buffer.from('1,2,3'), 'does not start as a .npy file does'],
    [npyFile("'|O'", '(1,)', bytes()), 'pickled Python objects'],
    [npyFile("'<U5'", '(1,)', bytes()), 'holds text'],
    [npyFile("'<f16'", '(1,)', bytes()), 'extended-precision'],
    [npyFile("'<f4'", '(1,)', bytes(), { version: 4 }), 'version 4'],
    [npyFile("'<f4'", '(-1,)', bytes()), 'malformed at "-"'],
    [npyFile("'<f4'", '(99999999999, 99999999999)', bytes()), '2^53'],
    [npyFile('['.repeat(10_000), '(1,)', bytes()), 'malformed'],
    [npyFile(' '.repeat(70_000), '(1,)', bytes(), { version: 2 }), 'limit of 64 KiB'],
  ])('names what is wrong with a file (%#)', (file, cause) => expect(() => readNpy(file, 'a.npy')).toThrow(cause));

  test('a damaged file is read whole or refused by name', () => {
    const file = npyFile("[('a', '>f4', (2,)), ('b', '<c8')]", '(2, 2)', new Float32Array(16), { fortran: true });
    const letter = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('()[]{}\'",:019<>|VOf ')));
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(110), letter), { maxLength: 3 }), fc.nat(4), (changes, cut) => {
        const damaged = Buffer.from(file.subarray(0, file.length - cut ** 4));
        for (const [at, byte] of changes) damaged[at] = byte;
        try {
          const { layout, bytes } = readNpy(damaged, 'a.npy');
          return bytes.length === layout.bytes;
        } catch (error) {
          return error instanceof gpu.GpuMemoryError && error.message.startsWith('cannot read a.npy: ');
        }
      }),
      { numRuns: 3000 },
    );
  });

  test.each([
    gpu.u16,
    gpu.struct('Padded', { mass: f32, at: gpu.vec3f, count: gpu.atomic(gpu.u32) }),
    gpu.struct('Nested', { turn: gpu.mat3x3f, größe: gpu.array(gpu.struct('Pair', { a: u8, b: f32 }), 2) }),
  ])('what is written for $name reads back with each scalar in its place', (type) => {
    const layout = new Layout(type, [2, 3]);
    const header = npyHeader(type, layout.shape);
    const back = readNpy(Buffer.concat([header, new Uint8Array(layout.bytes)]), 'a.npy').layout;
    const scalars = (type) => Array.from(leavesOf(type), ({ type, offset }) => `${type.name} ${offset}`);
    expect([header.length % 64, back.shape, back.stride, scalars(back.type)]).toEqual([
      0,
      layout.shape,
      layout.stride,
      scalars(type),
    ]);
  });
});

describe('CSV', () => {
  const csv = (type, shape, data) => [...csvLines(new Layout(type, shape), new Uint8Array(data.buffer))];

  test('scalars make a plain grid, and anything else a line for each element', () => {
    expect(csv(f32, [2, 2], Float32Array.of(0.1, -2, NaN, 1e-9))).toEqual(['0.1,-2', 'NaN,1e-9']);
    expect(csv(u8, [2], bytes(1, 2))).toEqual(['1', '2']);
    expect(csv(u8, [2, 1, 1], bytes(1, 2))).toEqual(['"z","y","x","value"', '0,0,0,1', '1,0,0,2']);
    expect(csv(gpu.vec2u, [1], Uint32Array.of(3, 4))).toEqual(['"x","value.x","value.y"', '0,3,4']);
  });

  test("a field's name stays text in a spreadsheet", () => {
    const type = gpu.struct('Named', { '=SUM(1,2)': u8, '@a': u8, 'b"c': u8 });
    expect(csv(type, [1], bytes(1, 2, 3))[0]).toBe(`"x","'=SUM(1,2)","'@a","b""c"`);
  });
});

describe('a typed value', () => {
  test.each(['f16', 'f32', 'f64', 'i8', 'u16', 'i32', 'u64', 'i64'])('of %s reads back from its text', (name) =>
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 8, maxLength: 8 }), ({ buffer }) => {
        const type = gpu[name];
        const cell = new gpu.HostMemory(type, [1]).at(0);
        const value = readValue(type, new DataView(buffer));
        cell.write(parseScalar(type, formatScalar(type, value)));
        expect(cell.read()).toBe(value);
      }),
    ),
  );

  test.each([
    ['f32', ' −1.5f ', -1.5],
    ['f32', '.5e1', 5],
    ['f32', '-INF', -Infinity],
    ['u32', '0xFFu', 255],
    ['i32', '1e3', 1000],
  ])('of %s may be written %s', (name, text, value) => expect(Number(parseScalar(gpu[name], text))).toBe(value));

  test.each([
    ['f32', '1,5', 'decimal point'],
    ['f32', '', 'not a number'],
    ['f16', '70000', 'too large for f16'],
    ['u8', '-1', 'from 0 to 255'],
    ['i32', '1.5', 'whole number'],
    ['i32', 'NaN', 'whole number'],
    ['u64', '1.1e18', 'every digit'],
  ])('of %s may not be %s', (name, text, cause) => expect(() => parseScalar(gpu[name], text)).toThrow(cause));
});
