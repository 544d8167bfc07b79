import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { array, f32, f64, i32, Layout, struct, u32, u8, vec4f } from '../../../src/index.ts';
import { overrunsOf, readCopy } from '../../../webview/inspector/copy/form.ts';
import { Lens } from '../../../webview/inspector/memory/camera.ts';
import { abbreviate } from '../../../webview/inspector/memory/cell-text.ts';
import { comparable, partFor } from '../../../webview/inspector/memory/choice.ts';
import { parsePlace } from '../../../webview/inspector/memory/cursor.ts';
import { AS_IT_IS, recast } from '../../../webview/inspector/memory/recast.ts';
import { Surface } from '../../../webview/inspector/memory/surface.ts';

const surfaceOf = (layout, offset = 0) => new Surface({ layout, offset }, offset + layout.bytes);
const image = new Layout(f32, [48, 60], { pitch: 256 });

describe('a surface', () => {
  const surfaces = fc
    .tuple(
      fc.constantFrom(u8, f32, array(u8, 3)),
      fc.array(fc.integer({ min: 1, max: 11 }), { minLength: 1, maxLength: 3 }),
      fc.nat(9),
      fc.nat(40),
      fc.nat(5),
    )
    .map(([type, shape, rowPadding, slicePadding, offset]) => {
      const row = shape.at(-1) * type.size + rowPadding;
      return surfaceOf(
        new Layout(type, shape, { pitch: [row * shape.at(-2) + slicePadding, row].slice(3 - shape.length) }),
        offset,
      );
    });

  test('puts every byte in one cell, which is an element where the layout says so', () =>
    fc.assert(
      fc.property(surfaces, fc.nat(), (surface, any) => {
        const at = surface.offset + (any % surface.layout.bytes);
        const [cell, place] = [surface.cellAt(at), surface.layout.locate(at - surface.offset)];
        expect(at - surface.offsetOf(cell)).toBeGreaterThanOrEqual(0);
        expect(at - surface.offsetOf(cell)).toBeLessThan(surface.sizeOf(cell));
        expect(surface.nearest(cell)).toEqual(cell);
        expect(surface.indexOf(cell)).toEqual(place.index);
        if (place.index) expect(surface.cellOf(place.index)).toEqual(cell);
      }),
      { numRuns: 500 },
    ));

  test('selects only elements, wherever a drag ends', () =>
    fc.assert(
      fc.property(surfaces, fc.integer({ min: -3, max: 60 }), fc.integer({ min: -3, max: 60 }), (surface, x, y) => {
        const first = surface.cellAt(surface.offset);
        expect(
          surface.partOf(surface.between(first, surface.nearest({ ...first, x, y }))).layout.count,
        ).toBeGreaterThan(0);
      }),
      { numRuns: 500 },
    ));

  test('takes apart an element that is too large for a cell', () => {
    const { layout, offset } = surfaceOf(new Layout(struct('Table', { count: u32, rows: array(vec4f, 1000) }), [1]));
    expect([layout.type, layout.shape, offset]).toEqual([vec4f, [1000], 16]);
    expect(surfaceOf(new Layout(array(f32, 100), [3])).layout.toJSON()).toEqual(new Layout(f32, [3, 100]).toJSON());
  });
});

describe('the camera', () => {
  const extent = fc.integer({ min: 0, max: 29 }).map((power) => 2 ** power + 1);
  const lenses = fc.tuple(extent, extent).map((cells) => new Lens(cells, [460, 400], [56, 22]));

  test('sees all of any array from its overview, in few texels at any zoom', () =>
    fc.assert(
      fc.property(lenses, fc.double({ min: 0, max: 1, noNaN: true }), (lens, share) => {
        lens.span(lens.least).forEach((span, axis) => expect(span * 1.000001).toBeGreaterThan(lens.cells[axis]));
        const camera = lens.centre(
          lens.least * (lens.most / lens.least) ** share,
          lens.cells.map((cells) => cells / 3),
        );
        expect(
          [
            ...lens.visible(
              camera,
              lens.texel(camera.zoom).map((cells) => 64 * cells),
            ),
          ].length,
        ).toBeLessThanOrEqual(9 * 8);
      }),
    ));

  test('keeps the cell under the mouse still, all the way through a zoom', () => {
    const lens = new Lens([16384, 16384], [460, 400], [56, 22]);
    const [at, from] = [[200, 150], lens.overview];
    const cell = lens.cellUnder(from, at);
    const to = lens.place(22, cell, at);
    for (const share of [0.2, 0.5, 0.9, 1]) {
      lens
        .cellUnder(lens.between(from, to, share), at)
        .forEach((found, axis) => expect(found).toBeCloseTo(cell[axis], 3));
    }
  });
});

test.each([
  [{ pitch: '240' }, 'f32', [51, 60], [240, 4]],
  [{ pitch: '512' }, 'f32', [24, 60], [512, 4]],
  [{ pitch: '128' }, 'f32', [96, 32], [128, 4]],
  [{ type: 'u8' }, 'u8', [48, 240], [256, 1]],
  [{ type: 'vec4f', shape: '-1' }, 'vec4<f32>', [768], [16]],
  [{ shape: '-1 x 64' }, 'f32', [48, 64], [256, 4]],
  [{ shape: '3, -1, 64' }, 'f32', [3, 16, 64], [4096, 256, 4]],
  [{ shape: '4, -1', pitch: '100' }, 'f32', [4, 25], [100, 4]],
  [{ offset: '0x100' }, 'f32', [47, 60], [256, 4]],
])('an image viewed with %o', (form, name, shape, pitches) => {
  const { part } = recast({ layout: image, offset: 0 }, image.bytes, { ...AS_IT_IS, ...form });
  expect(part.layout.toJSON()).toMatchObject({ type: { name }, shape, pitches });
});

test.each([
  ['shape', '49, 64', 'that takes 12,544 bytes, and 12,288 bytes are there'],
  ['shape', '-1, -1', 'only one extent'],
  ['type', 'float', 'float'],
  ['pitch', '2', 'not even one'],
  ['pitch', '0', 'not even one'],
  ['offset', '12288', 'bytes 0 to 12,287'],
])('a %s of %s is refused at its field', (field, text, cause) => {
  expect(recast({ layout: image, offset: 0 }, image.bytes, { ...AS_IT_IS, [field]: text }).errors).toEqual({
    [field]: expect.stringContaining(cause),
  });
});

test('a place is a coordinate, an address or a name', () => {
  const [grid, line] = [surfaceOf(image), surfaceOf(new Layout(f32, [100]), 16)];
  const markers = [{ name: 'head', offset: 20 }];
  expect(['2, 3', '[2][3]', '0x20c', '524', 'head'].map((text) => parsePlace(text, grid, markers))).toEqual([
    524, 524, 524, 524, 20,
  ]);
  expect(['20', '@20', '0x14'].map((text) => parsePlace(text, line, []))).toEqual([96, 20, 20]);
  expect(() => parsePlace('48, 0', grid, [])).toThrow('out of bounds');
  expect(() => parsePlace('@4', line, [])).toThrow('outside this layout');
});

test('a value in a cell fits, and is right to the digits that it shows', () =>
  fc.assert(
    fc.property(
      fc.oneof(
        fc.double({ noNaN: true, min: -1e300, max: 1e300 }),
        fc.integer().map((n) => n / 1000),
      ),
      fc.integer({ min: 4, max: 20 }),
      (value, letters) => {
        const text = abbreviate(f64, value, letters);
        expect(text.length).toBeLessThanOrEqual(letters);
        if (text === '…') return void expect(letters).toBeLessThan(7);
        const [, decimals = '', exponent = '0'] = /^-?\d+(?:\.(\d*))?(?:e(-?\d+))?$/.exec(text);
        expect(Math.abs(Number(text) - value)).toBeLessThanOrEqual(
          0.51 * 10 ** (exponent - decimals.length) + Math.abs(value) * 1e-15 + 5e-324,
        );
        if (/^-?\d+$/.test(text)) expect(Number(text)).toBe(value);
      },
    ),
    { numRuns: 1000 },
  ));

test('a cell never rounds an integer in silence', () => expect(abbreviate(i32, 123456789, 7)).toBe('1.235e8'));

test('a region is drawn in its parent, and another reading of the bytes by itself', () => {
  const allocation = { layout: image.toJSON(), offset: 0 };
  const value = (layout, offset) => ({ kind: 'Pointer', ...layout.toJSON(), target: { allocation: 0, offset } });
  expect(partFor(value(image.region([2, 3], [4, 5]).layout, 524), allocation)).toMatchObject({
    layout: { shape: [48, 60] },
    offset: 0,
  });
  expect(partFor(value(new Layout(u8, [4, 5]), 524), allocation)).toMatchObject({
    layout: { shape: [4, 5] },
    offset: 524,
  });
});

test('arrays are compared directly only where they lie alike', () => {
  const region = (block, layout, offset = 0) => ({ block, offset, layout: layout.toJSON() });
  const ours = region('ours', image);
  expect(comparable(ours, region('theirs', new Layout(vec4f, [48, 15], { pitch: 256 })))).toBe('theirs');
  expect(comparable(ours, region('theirs', new Layout(f32, [48, 60])))).toMatchObject({ like: ours });
  expect(comparable(ours, region('theirs', image, 4))).toMatchObject({ like: ours });
  expect(comparable(ours, region('theirs', new Layout(f32, [48, 64])))).toBeUndefined();
});

test("a copy's form fills in the region, and places its mistakes", () => {
  const form = {
    type: 'f32',
    region: '',
    'source shape': '4, 6',
    'source pitch': '32',
    'source origin': '1, 2',
    'destination shape': '2, 9',
    'destination pitch': '',
    'destination origin': '',
  };
  expect(readCopy(form).copy.shape).toEqual([2, 4]);
  expect(overrunsOf(readCopy({ ...form, region: '2, 5' }).copy)).toEqual([
    "The region is out of bounds: it reaches x = 6, and the source's last is 5.",
  ]);
  expect(readCopy({ ...form, 'source pitch': '8' }).errors['source pitch']).toContain('pitches are in bytes');
  expect(readCopy({ ...form, 'destination origin': '1' }).errors['destination origin']).toContain('needs 2 numbers');
});
