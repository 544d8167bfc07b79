import { product } from '../layout/arithmetic.ts';

/** An array of opaque elements. Copies and fills need no more of a layout than this and a Placement. */
export interface Box {
  readonly shape: readonly number[];
  readonly elementBytes: number;
}

/** Where a box lies in some memory: one byte pitch for each axis. */
export interface Placement {
  readonly offset: number;
  readonly pitches: readonly number[];
}

export interface BufferPlacement extends Placement {
  readonly buffer: GPUBuffer;
}

export const bytesOf = ({ shape, elementBytes }: Box): number => product(shape) * elementBytes;

/** The bytes from the start of the first element to the end of the last. */
export function spanOf(box: Box, { pitches }: Placement): number {
  if (bytesOf(box) === 0) return 0;
  return box.shape.reduce((span, extent, axis) => span + (extent - 1) * pitches[axis]!, box.elementBytes);
}

/** A box with no padding, at the start of its memory. */
export function packed({ shape, elementBytes }: Box): Placement {
  return { offset: 0, pitches: shape.map((_, axis) => product(shape.slice(axis + 1)) * elementBytes) };
}

export const isPacked = (box: Box, place: Placement): boolean => spanOf(box, place) === bytesOf(box);

/**
 * The same bytes with the fewest axes. Each element of the result is a row: a run that is contiguous in every
 * placement. A box that is contiguous throughout becomes one row with no axes.
 */
export function collapse<P extends Placement>(box: Box, places: readonly P[]): [Box, P[]] {
  let { elementBytes } = box;
  const shape: number[] = [];
  const kept: number[] = [];
  for (let axis = box.shape.length - 1; axis >= 0; axis--) {
    const extent = box.shape[axis]!;
    if (extent === 1) continue;
    const continues = places.every(
      ({ pitches }) => pitches[axis] === (kept.length > 0 ? shape[0]! * pitches[kept[0]!]! : elementBytes),
    );
    if (!continues) {
      shape.unshift(extent);
      kept.unshift(axis);
    } else if (kept.length > 0) shape[0]! *= extent;
    else elementBytes *= extent;
  }
  const narrowed = places.map((place) => ({ ...place, pitches: kept.map((axis) => place.pitches[axis]!) }));
  return [{ shape, elementBytes }, narrowed];
}

/** Calls `visit` with the offset of each element in two placements, x fastest. */
export function forEachOffset(
  shape: readonly number[],
  a: Placement,
  b: Placement,
  visit: (inA: number, inB: number) => void,
): void {
  const walk = (axis: number, inA: number, inB: number): void => {
    if (axis === shape.length) return visit(inA, inB);
    for (let i = 0; i < shape[axis]!; i++) walk(axis + 1, inA + i * a.pitches[axis]!, inB + i * b.pitches[axis]!);
  };
  walk(0, a.offset, b.offset);
}
