import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { layoutOf, shapes, spacings } from '../support/layouts.ts';

const { array, DataPitches, f32, HostMemory, Layout, LocalMemory, struct, u8 } = gm;

test('pitches follow from extents, a pitch or an alignment', () => {
  expect(DataPitches.fromExtents(f32, [42, 10, 2]).getPitches()).toEqual([80, 8, 4]);
  expect(DataPitches.fromExtents(array(f32, 3), [2, 3, 5], { align: 512 }).getPitches()).toEqual([1536, 512, 12]);
  expect(new DataPitches(f32, 3).getPitches()).toEqual([0, 0, 0]);
  expect(() => new Layout(f32, [2, 10], { pitch: 12 })).toThrow(/pitches are in bytes/);
});

test('locate inverts offsetOf, and all other bytes are padding', () => {
  fc.assert(
    fc.property(shapes, spacings, (shape, spacing) => {
      const { layout } = layoutOf(array(u8, 3), shape, spacing);
      const indices = [...layout.indices()];
      expect(indices.map((index) => layout.locate(layout.offsetOf(index) + 2).index)).toEqual(indices);
      const padding = Array.from({ length: layout.bytes }, (_, at) => layout.locate(at).kind).filter(
        (kind) => kind !== 'element',
      );
      expect(padding.length).toBe(layout.paddingBytes);
    }),
    { numRuns: 40 },
  );
});

test('offsets stay exact past 2^32', () => {
  const layout = new Layout(f32, [100_000, 100_000], { align: 512 });
  expect(layout.offsetOf({ x: 99_999, y: 99_999 })).toBe(99_999 * 400_384 + 399_996);
  expect(layout.region([99_998, 1], [2, 2]).offset).toBe(99_998 * 400_384 + 4);
});

test("structs follow WGSL's rules, and refuse values that they cannot hold", () => {
  const type = struct('S', { a: f32, b: gm.vec3f, c: gm.u32, d: gm.mat3x3f });
  expect([type.members.map(({ offset }) => offset), type.size]).toEqual([[0, 16, 28, 32], 80]);
  expect(() => new HostMemory(u8, [1]).at(0).write(256)).toThrow(gm.ValueError);
});

test('a Pointer has two index forms, iterates past padding, and shares storage with its views', () => {
  const image = new HostMemory(u8, [2, 3], { pitch: 4, name: 'image' });
  [...image].forEach((element, n) => element.write(n + 1));
  image.region({ x: 1, y: 1 }, [1, 2]).at([0, 1]).write(9);
  expect([...image.getBuffer()]).toEqual([1, 2, 3, 0, 4, 5, 9, 0]);
  expect([image.at(4).read(), image.at({ x: 0, y: 1 }).read()]).toEqual([4, 4]);
  expect(() => image.at([1, 3])).toThrow(/out of bounds.*byte offset 7 of "image"/);
  expect(() => image.readonly().at(0).write(1)).toThrow(gm.ReadOnlyError);
  expect(() => new HostMemory(array(f32, 3), [2, 2], { pitch: 512 }).at(0)).toThrow(gm.MisalignedError);
  expect([new HostMemory(f32).size, new gm.Pointer(f32, [2]).getBuffer()]).toEqual([0, null]);
  expect(() => new gm.Pointer(f32, [2]).at(0)).toThrow(gm.NullPointerError);
});

test('a LocalMemory starts full, and resizing keeps its data', () => {
  const local = new LocalMemory(f32, 3);
  const view = local.readonly();
  local.at(2).write(7);
  local.resize(1);
  expect(() => view.at(2)).toThrow(gm.OutOfBoundsError);
  local.resize(3);
  expect(view.toArray()).toEqual([0, 0, 7]);
  expect(() => local.resize(4)).toThrow(gm.CapacityError);
  expect(() => view.resize(1)).toThrow(gm.ReadOnlyError);
});
