import { ceilDiv, gcd, product, roundDown, roundUp } from '../layout/arithmetic.ts';
import { type Box, type BufferPlacement, bytesOf, collapse, spanOf } from './box.ts';
import type { Commands, Window } from './commands.ts';
import { VECTOR_BYTES } from './copy-contiguous.ts';
import { program } from './pipelines.ts';
import { fitted, LINE_BYTES, PEEL_BYTES, SECTOR_BYTES, type Tuning, tuningFor } from './tuning.ts';
import { type Unit, type Walker, walkSource } from './walk-source.ts';
import { reachOf, windowOf } from './windows.ts';

export interface Step {
  readonly walker: Walker;
  /** The four words of `params.extra`. */
  readonly extra?: readonly number[];
  readonly bindings?: readonly Window[];
  /** The buffer that the kernel writes, if not the first operand's. */
  readonly written?: GPUBuffer;
}

type Slots = Pick<Walker, 'unit' | 'inSectors'>;

/** The part of a box that one dispatch covers: a run of its bytes, counted x fastest, from `start` on. */
export interface Piece {
  readonly box: Box;
  readonly places: readonly BufferPlacement[];
  readonly start: number;
}

/**
 * Runs kernels over every byte of a box, in as many pieces as it takes. Rows are cut only at multiples of `grain`.
 * @param plan chooses the kernel for a piece whose rows all start and end on multiples of `unit` bytes
 */
export function walk(
  commands: Commands,
  box: Box,
  places: readonly BufferPlacement[],
  grain: number,
  plan: (unit: Unit, piece: Piece) => Step,
): void {
  for (const piece of piecesOf(commands.device, box, places, grain)) {
    walkPiece(commands, piece, plan(unitOf(piece), piece));
  }
}

export function piecesOf(device: GPUDevice, box: Box, places: readonly BufferPlacement[], grain: number): Piece[] {
  if (bytesOf(box) === 0) return [];
  const pieces = [];
  for (const part of peel(pieceOf(box, places, 0), grain)) pieces.push(...split(part, grain, reachOf(device)));
  return pieces;
}

function pieceOf(whole: Box, given: readonly BufferPlacement[], start: number): Piece {
  const [box, places] = collapse(whole, given);
  return { box, places, start };
}

/** Part of the outermost axis, or with no axes, of the bytes of the one row. */
function slice({ box, places, start }: Piece, from: number, to: number): Piece {
  const { shape, elementBytes } = box;
  const moved = places.map((place) => ({ ...place, offset: place.offset + from * (place.pitches[0] ?? 1) }));
  if (shape.length === 0) return pieceOf({ shape, elementBytes: to - from }, moved, start + from);
  return pieceOf({ shape: shape.with(0, to - from), elementBytes }, moved, start + from * (bytesOf(box) / shape[0]!));
}

/** Cuts the ragged ends off one long row of bytes, where that leaves whole vectors in every operand. */
function peel(piece: Piece, grain: number): Piece[] {
  const { box, places } = piece;
  const { elementBytes } = box;
  if (box.shape.length > 0 || elementBytes < PEEL_BYTES || unitOf(piece) > 1) return [piece];
  const head = roundUp(places[0]!.offset, VECTOR_BYTES) - places[0]!.offset;
  const aligns = places.every(({ offset }) => (offset + head) % VECTOR_BYTES === 0);
  if (!aligns || gcd(VECTOR_BYTES, head) % grain !== 0) return [piece];
  const tail = head + roundDown(elementBytes - head, VECTOR_BYTES);
  const parts = [slice(piece, 0, head), slice(piece, head, tail), slice(piece, tail, elementBytes)];
  return parts.filter((part) => part.box.elementBytes > 0);
}

/** Halves a piece until each operand spans at most `limit` bytes. */
function split(piece: Piece, grain: number, limit: number): Piece[] {
  const { box, places } = piece;
  if (places.every((place) => spanOf(box, place) <= limit)) return [piece];
  const length = box.shape[0] ?? box.elementBytes;
  const half = roundDown(length / 2, box.shape.length > 0 ? 1 : grain * VECTOR_BYTES);
  if (half === 0) return [piece];
  return [slice(piece, 0, half), slice(piece, half, length)].flatMap((part) => split(part, grain, limit));
}

export function unitOf({ box, places }: Piece): Unit {
  let unit = gcd(VECTOR_BYTES, box.elementBytes);
  for (const { offset, pitches } of places) unit = pitches.reduce(gcd, gcd(unit, offset));
  return unit < 4 ? 1 : (unit as Unit);
}

function slotsOf({ elementBytes }: Box, { unit, inSectors }: Slots): number {
  if (inSectors) return roundUp(elementBytes, SECTOR_BYTES) / VECTOR_BYTES;
  // A row of bytes may start up to 3 bytes into its first word.
  return unit === 1 ? ceilDiv(elementBytes + 3, 4) : elementBytes / unit;
}

/** The threads that sit idle ahead of a single row, so that each subgroup after them starts on a cache line. */
const skewOf = ({ box, places }: Piece, { unit }: Slots): number =>
  box.shape.length > 0 ? 0 : Math.floor((places[0]!.offset % LINE_BYTES) / Math.max(unit, 4));

export const workgroupsOf = (piece: Piece, slots: Slots, { threads, items }: Tuning): number =>
  ceilDiv(skewOf(piece, slots) + slotsOf(piece.box, slots) * product(piece.box.shape), threads * items);

export function walkPiece(
  commands: Commands,
  piece: Piece,
  { walker, extra = [0, 0, 0, 0], bindings = [], written = piece.places[0]!.buffer }: Step,
): void {
  const { device } = commands;
  const { box, places } = piece;
  const rank = box.shape.length;
  const { unit } = walker;
  const tuning = fitted(device, walker.tuning ?? tuningFor(unit, box.elementBytes));

  const extents = [slotsOf(box, walker), ...box.shape.toReversed()];
  const steps = extents.map((extent, axis) => {
    const step = Math.floor(tuning.threads / product(extents.slice(0, axis)));
    return axis < rank ? step % extent : step;
  });
  const words = [
    ...extra,
    product(extents),
    skewOf(piece, walker),
    piece.start / 4,
    box.elementBytes,
    ...extents,
    ...steps,
  ];
  const windows = places.map((place, k) => {
    const window = windowOf(device, place, spanOf(box, place), k === 0 && walker.inSectors ? SECTOR_BYTES : 4);
    words.push((place.offset - window.offset) / unit, ...place.pitches.map((pitch) => pitch / unit).reverse());
    return window;
  });

  const writable = places.map(({ buffer }) => buffer === written);
  const name = `${walker.name}, unit ${unit}, rank ${rank}, ${tuning.threads} × ${tuning.items}, writable ${writable.join()}`;
  const kernel = program(device, name, () => walkSource(walker, rank, tuning, writable));
  commands.run(kernel, [...windows, commands.constants(words), ...bindings], workgroupsOf(piece, walker, tuning));
}
