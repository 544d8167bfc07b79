import { ceilDiv, gcd, product, roundDown, roundUp } from '../layout/arithmetic.ts';
import { type Box, type BufferPlacement, bytesOf, collapse, spanOf } from './box.ts';
import type { Commands, Window } from './commands.ts';
import { VECTOR_BYTES } from './copy-contiguous.ts';
import { program } from './pipelines.ts';
import { PEEL, type Tuning, tuningFor } from './tuning.ts';
import { type Unit, type Walker, walkSource } from './walk-source.ts';
import { reachOf, windowOf } from './windows.ts';

export interface Step {
  readonly walker: Walker;
  /** The four words of `params.extra`. */
  readonly extra?: readonly number[];
  readonly bindings?: readonly Window[];
}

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
  plan: (unit: Unit) => Step,
): void {
  for (const piece of piecesOf(commands.device, box, places, grain)) walkPiece(commands, piece, plan(unitOf(piece)));
}

export function piecesOf(device: GPUDevice, box: Box, places: readonly BufferPlacement[], grain: number): Piece[] {
  if (bytesOf(box) === 0) return [];
  return peel(pieceOf(box, places, 0), grain).flatMap((part) => split(part, grain, reachOf(device)));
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

/** Cuts the ragged ends off one long row, where that leaves whole vectors in every operand. */
function peel(piece: Piece, grain: number): Piece[] {
  const { box, places } = piece;
  const { elementBytes } = box;
  if (box.shape.length > 0 || elementBytes < PEEL[unitOf(piece)]) return [piece];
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

/** A row of bytes may start up to 3 bytes into its first word. */
const slotsOf = ({ elementBytes }: Box, unit: Unit): number =>
  unit === 1 ? ceilDiv(elementBytes + 3, 4) : elementBytes / unit;

export const workgroupsOf = ({ box }: Piece, unit: Unit, { threads, items }: Tuning): number =>
  ceilDiv(slotsOf(box, unit) * product(box.shape), threads * items);

export function walkPiece(
  commands: Commands,
  piece: Piece,
  { walker, extra = [0, 0, 0, 0], bindings = [] }: Step,
): void {
  const { device } = commands;
  const { box, places } = piece;
  const rank = box.shape.length;
  const { unit, tuning = tuningFor(unit, box.elementBytes) } = walker;

  const extents = [slotsOf(box, unit), ...box.shape.toReversed()];
  const steps = extents.map((extent, axis) => {
    const step = Math.floor(tuning.threads / product(extents.slice(0, axis)));
    return axis < rank ? step % extent : step;
  });
  const words = [...extra, product(extents), piece.start / 4, box.elementBytes, ...extents, ...steps];
  const windows = places.map((place) => {
    const window = windowOf(device, place, spanOf(box, place));
    words.push((place.offset - window.offset) / unit, ...place.pitches.map((pitch) => pitch / unit).reverse());
    return window;
  });

  // Every binding of a buffer that is written must be writable.
  const writable = places.map(({ buffer }) => !walker.onlyReads && buffer === places[0]!.buffer);
  const name = `${walker.name}, unit ${unit}, rank ${rank}, ${tuning.threads} × ${tuning.items}, writable ${writable.join()}`;
  const kernel = program(device, name, () => walkSource(walker, rank, tuning, writable));
  commands.run(kernel, [...windows, commands.constants(words), ...bindings], workgroupsOf(piece, unit, tuning));
}
