import { ceilDiv, gcd, MiB, product, roundDown, roundUp } from '../layout/arithmetic.ts';
import { type Box, type BufferPlacement, bytesOf, collapse, spanOf } from './box.ts';
import type { Commands, Window } from './commands.ts';
import { VECTOR_BYTES } from './copy-contiguous.ts';
import { limitsOf } from './limits.ts';
import { linearDispatch, program } from './pipelines.ts';
import { tuningFor } from './tuning.ts';
import { type Unit, type Walker, walkSource } from './walk-source.ts';

export interface Step {
  readonly walker: Walker;
  /** The four words of `params.extra`, or a word of device memory to put in the first. */
  readonly extra?: readonly number[] | Omit<Window, 'size'>;
  readonly bindings?: readonly Window[];
}

/** Chooses the kernel for a piece whose rows all start and end on multiples of `unit` bytes. */
type Plan = (unit: Unit) => Step;

type Piece = [Box, BufferPlacement[]];

/** Below this, two more dispatches for the ends of a row cost more than vectors in the middle save. */
const PEEL_BYTES = MiB;

/** Runs kernels over every byte of a box, in as many pieces as it takes. Rows are cut only at multiples of `grain`. */
export function walk(
  commands: Commands,
  box: Box,
  places: readonly BufferPlacement[],
  grain: number,
  plan: Plan,
): void {
  if (bytesOf(box) === 0) return;
  const { alignment, bindingBytes } = limitsOf(commands.device);
  for (const part of peel(collapse(box, places), grain)) {
    for (const piece of split(part, grain, bindingBytes - alignment - VECTOR_BYTES))
      dispatch(commands, piece, plan(unitOf(piece)));
  }
}

/** Part of the outermost axis, or with no axes, of the bytes of the one row. */
function slice([{ shape, elementBytes }, places]: Piece, start: number, end: number): Piece {
  const moved = places.map((place) => ({ ...place, offset: place.offset + start * (place.pitches[0] ?? 1) }));
  if (shape.length === 0) return [{ shape, elementBytes: end - start }, moved];
  return collapse({ shape: shape.with(0, end - start), elementBytes }, moved);
}

/** Cuts the ragged ends off one long row, where that leaves whole vectors in every operand. */
function peel(piece: Piece, grain: number): Piece[] {
  const [{ shape, elementBytes }, places] = piece;
  if (shape.length > 0 || elementBytes < PEEL_BYTES) return [piece];
  const head = roundUp(places[0]!.offset, VECTOR_BYTES) - places[0]!.offset;
  const aligns = places.every(({ offset }) => (offset + head) % VECTOR_BYTES === 0);
  if (!aligns || gcd(VECTOR_BYTES, head) % grain !== 0) return [piece];
  const tail = head + roundDown(elementBytes - head, VECTOR_BYTES);
  const parts = [slice(piece, 0, head), slice(piece, head, tail), slice(piece, tail, elementBytes)];
  return parts.filter(([box]) => box.elementBytes > 0);
}

/** Halves a piece until each operand spans at most `limit` bytes. */
function split(piece: Piece, grain: number, limit: number): Piece[] {
  const [box, places] = piece;
  if (places.every((place) => spanOf(box, place) <= limit)) return [piece];
  const length = box.shape[0] ?? box.elementBytes;
  const half = roundDown(length / 2, box.shape.length > 0 ? 1 : grain * VECTOR_BYTES);
  if (half === 0) return [piece];
  return [slice(piece, 0, half), slice(piece, half, length)].flatMap((part) => split(part, grain, limit));
}

function unitOf([{ elementBytes }, places]: Piece): Unit {
  let unit = gcd(VECTOR_BYTES, elementBytes);
  for (const { offset, pitches } of places) unit = pitches.reduce(gcd, gcd(unit, offset));
  return unit < 4 ? 1 : (unit as Unit);
}

function dispatch(commands: Commands, piece: Piece, { walker, extra = [0, 0, 0, 0], bindings = [] }: Step): void {
  const { device } = commands;
  const [box, places] = piece;
  const rank = box.shape.length;
  const { unit } = walker;
  const tuning = tuningFor(unit, box.elementBytes);

  // A row of bytes may start up to 3 bytes into its first word.
  const slots = unit === 1 ? ceilDiv(box.elementBytes + 3, 4) : box.elementBytes / unit;
  const extents = [slots, ...box.shape.toReversed()];
  const count = product(extents);
  const steps = extents.map((extent, axis) => {
    const step = Math.floor(tuning.threads / product(extents.slice(0, axis)));
    return axis < rank ? step % extent : step;
  });
  const words = [...('buffer' in extra ? [0, 0, 0, 0] : extra), count, box.elementBytes, ...extents, ...steps];

  const windows = places.map((place): Window => {
    const offset = roundDown(place.offset, limitsOf(device).alignment);
    words.push((place.offset - offset) / unit, ...place.pitches.map((pitch) => pitch / unit).reverse());
    return { buffer: place.buffer, offset, size: roundUp(place.offset + spanOf(box, place), 4) - offset };
  });
  const params = commands.constants(words);
  if ('buffer' in extra)
    commands.encoder.copyBufferToBuffer(extra.buffer, extra.offset, params.buffer, params.offset, 4);

  const name = `${walker.name}, unit ${unit}, rank ${rank}, ${tuning.threads} × ${tuning.items}`;
  const kernel = program(device, name, () => walkSource(walker, rank, tuning));
  const workgroups = ceilDiv(count, tuning.threads * tuning.items);
  commands.dispatch(linearDispatch(device, kernel, [...windows, params, ...bindings], workgroups));
}
