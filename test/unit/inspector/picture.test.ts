import fc from 'fast-check';
import { expect, test } from 'vitest';
import { f32 } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import { Allocation } from '../../../webview/inspector/model/allocation.ts';
import { follow, holds } from '../../../webview/inspector/picture/frames.ts';
import { Grid } from '../../../webview/inspector/picture/grid.ts';
import { arrange } from '../../../webview/inspector/picture/scene.ts';
import { allocationsWithByte } from './layouts.ts';

const KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'PageUp', 'PageDown', 'Home', 'End'];

test('a spot leads back to its byte, and no key leads out of the allocation', () => {
  const property = fc.property(
    allocationsWithByte,
    fc.constantFrom(...KEYS),
    fc.boolean(),
    ([allocation, offset], key, ctrl) => {
      const grid = new Grid(allocation);
      const spot = grid.spotOf(offset);
      fc.pre(spot !== undefined);
      expect(grid.offsetAt(spot)).toBe(offset);
      const next = grid.move(spot, key, ctrl);
      expect(grid.spotOf(grid.offsetAt(next))).toEqual(next);
    },
  );
  fc.assert(property, { numRuns: 500 });
});

test('a window stays put while it holds its subject, creeps to a neighbour, and centres on a jump', () => {
  expect([12, 15, 9, 50, 99].map((at) => follow(10, at, 5, 100).first)).toEqual([10, 11, 9, 48, 95]);
});

test.each([
  [[3]],
  [[10, 10], 256],
  [[4, 2, 3]],
  [[4096, 4096], 16640],
  [[2048, 2048, 2048]],
  [[67108864]],
  [[1, 1e6]],
  [[1e6, 3]],
  [[1e6, 1, 1]],
  [
    [2, 2, 2],
    [1e9, 8],
  ],
])('%j fits the panel, and its last element can be picked', (shape, pitch) => {
  const allocation = new Allocation(new Layout(f32, shape, { pitch }));
  const grid = new Grid(allocation);
  const spot = grid.spotOf(allocation.offsetOf(shape.map((extent) => extent - 1)));
  for (const width of [468, 868]) {
    const { slices, magnifier, height } = arrange(grid, spot, { width, height: 260 });
    const closest = magnifier ?? slices.at(-1);
    expect(height).toBeLessThan(450);
    expect(Math.max(slices[0].right, closest.right)).toBeLessThanOrEqual(width);
    expect([closest.slice, holds(closest.lines, spot.line), holds(closest.bytes, spot.byte)]).toEqual([
      spot.slice,
      true,
      true,
    ]);
    expect(Math.min(closest.byteWidth * 4, closest.lineHeight)).toBeGreaterThanOrEqual(15);
  }
});
