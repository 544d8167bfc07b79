import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACCESS_MODELS } from '../../../src/protocol/trace.ts';
import * as model from '../../../src/trace/counters/model.ts';
import { sectorsOf, Sheet, wordsOf } from '../../../webview/inspector/access/geometry.ts';

test('the picture of a request has as many sectors and wavefronts as were counted', () => {
  const lanes = fc.array(fc.option(fc.nat(300)), { minLength: 1, maxLength: 32 });
  const models = fc.constantFrom(...Object.values(ACCESS_MODELS));
  fc.assert(
    fc.property(models, fc.constantFrom(2, 4, 8, 12, 16), lanes, (hardware, size, indices) => {
      const offsets = indices.map((index) => (index === null ? null : index * (size === 12 ? 16 : size)));
      const wavefronts = new Set(wordsOf({ offsets, size }, hardware).map(({ wavefront }) => wavefront));
      expect(wavefronts.size).toBe(model.wavefrontsOf(hardware, offsets, size).cost);
      expect(sectorsOf({ offsets, size }, hardware)).toHaveLength(model.sectorsOf(hardware, offsets, size).cost);
    }),
  );
});

test('a cell of a pitched buffer is named by its elements', () => {
  const grid = { pitch: 64, cellRows: 2, cellBytes: 8, rows: 5, columns: 8 };
  const sheet = new Sheet({ name: 'a', bytes: 16 + 9 * 64, lead: 16, shape: [9, 10], pitches: [64, 4], grid });
  expect(sheet.describe(9)).toBe('a[2][2] to a[3][3]');
  expect(sheet.describe(32)).toBe('a[8][0] to a[8][1]');
  expect(sheet.describe(5)).toMatch(/^padding/);
  expect(sheet.dataColumns).toBe(5);
  expect(sheet.pointOf(16 + 3 * 64 + 12)).toEqual([1.5, 1.75]);
});
