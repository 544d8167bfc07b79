// What a snapshot's values mean for the picture: which one to show, over which layout, and what to mark on it.
import { Layout } from '../../../src/layout/layout.ts';
import type { Part } from '../../../src/layout/split.ts';
import { sameType } from '../../../src/layout/types.ts';
import type { Region, Source } from '../../../src/protocol/memory.ts';
import type { AllocationReport, Capture, SnapshotReport, ValueReport } from '../../../src/protocol/snapshots.ts';
import type { Box } from './surface.ts';

/** The one with that name, else one in the allocation that was on show, else the one that tells most. */
export function chooseValue(capture: Capture, at: number, name?: string, allocation?: number): ValueReport | undefined {
  const { values, blocks } = capture.snapshots[at]!;
  const named =
    values.find((value) => value.name === name) ??
    values.find(({ target }) => target && target.allocation === allocation);
  if (named || capture.origin !== 'dispatch') return named ?? values[0];
  // A kernel's largest output: only what it writes has a block for each snapshot.
  const other = capture.snapshots.at(at - 1)!;
  const weight = ({ target }: ValueReport): number =>
    capture.allocations[target!.allocation]!.bytes *
    (blocks[target!.allocation] === other.blocks[target!.allocation] ? 1 : 2 ** 32);
  return values.toSorted((a, b) => weight(b) - weight(a))[0];
}

const parentOf = ({ layout, offset }: AllocationReport): Part => ({ layout: Layout.fromJSON(layout), offset });

/** Where a value lies in a layout, if it is a box of that layout's own elements. */
function boxIn({ layout, offset }: Part, { type, shape, pitches, target }: ValueReport): Box | undefined {
  const at = target!.offset - offset;
  const alike = sameType(type, layout.type) && pitches.join() === layout.pitches.getPitches().join();
  const place = alike && at >= 0 && at < layout.bytes ? layout.locate(at) : undefined;
  if (place?.kind !== 'element' || place.byte > 0 || shape.includes(0)) return undefined;
  const fits = place.index.every((i, axis) => i + shape[axis]! <= layout.shape[axis]!);
  return fits ? { origin: place.index, shape } : undefined;
}

/** A value is drawn inside its whole allocation, unless it reads those bytes in a way of its own. */
export function partFor(value: ValueReport, allocation: AllocationReport): Part {
  const parent = parentOf(allocation);
  const isArray = value.kind === 'Pointer' || value.kind === 'LocalMemory';
  const inside = isArray ? boxIn(parent, value) : sameType(value.type, parent.layout.type);
  if (inside || value.shape.includes(0)) return parent;
  return { layout: Layout.fromJSON(value), offset: value.target!.offset };
}

/** A value's elements in a snapshot. */
export const regionIn = ({ blocks }: SnapshotReport, { type, shape, pitches, target }: ValueReport): Region => ({
  block: blocks[target!.allocation]!,
  offset: target!.offset,
  layout: { type, shape, pitches },
});

/** The bytes that one array is compared with, to compare it with another. Undefined where their sizes differ. */
export function comparable(like: Region, from: Region): Source | undefined {
  const [ours, theirs] = [like, from].map(({ layout }) => Layout.fromJSON(layout)) as [Layout, Layout];
  if (ours.count * ours.stride !== theirs.count * theirs.stride) return undefined;
  const sameRows = [ours, theirs].map(({ shape, pitches }) =>
    [shape.slice(0, -1), pitches.getPitches().slice(0, -1)].join(),
  );
  const alike =
    like.offset === from.offset && (sameRows[0] === sameRows[1] || (ours.isContiguous && theirs.isContiguous));
  return alike ? from.block : { from, like };
}

/** A name pinned to a byte, or around a box. */
export interface Marker {
  readonly name: string;
  readonly offset: number;
  readonly box?: Box;
  readonly current: boolean;
}

/** Every pointer into the allocation of `current`, and every region of it that is not the whole. */
export function markersOf(
  { values }: SnapshotReport,
  current: ValueReport,
  { name }: AllocationReport,
  part: Part,
): Marker[] {
  return values.flatMap((value): Marker[] => {
    if (!value.target || value.target.allocation !== current.target?.allocation) return [];
    const marker = { name: value.name, offset: value.target.offset, current: value === current };
    if (value.kind === 'LocalMemory') {
      const box = boxIn(part, { ...value, shape: [value.size] });
      return box ? [{ ...marker, name: `size ${value.size}`, box }] : [];
    }
    // The pointer that an allocation is named after tells nothing.
    if (value.kind !== 'Pointer') return value.name === name && marker.offset === 0 ? [] : [marker];
    const box = boxIn(part, value);
    return box && box.shape.join() !== part.layout.shape.join() ? [{ ...marker, box }] : [];
  });
}
