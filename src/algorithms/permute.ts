import { type BufferPlacement, bytesOf, isPacked } from '../device/box.ts';
import type { Commands } from '../device/commands.ts';
import { apart, asRun, collide, snapshot } from '../device/copy-box.ts';
import { ArgumentError, OutOfBoundsError } from '../layout/errors.ts';
import type { ScalarType } from '../layout/types.ts';
import { fault } from '../memory/errors.ts';
import { requireSameType } from '../memory/refs.ts';
import { type Direction, permute } from './kernels/permute.ts';
import { arrayOf, Call, type Column, type NumberType, placeOf, store } from './numbers.ts';
import type { Destination, Source } from './operands.ts';

type Indices = Source<ScalarType<'u32' | 'i32'>>;

/**
 * `destination[i] = source[indices[i]]`, with elements numbered x fastest. Inputs are read before anything is written.
 * An index out of bounds moves nothing, and the call rejects once the rest have moved.
 * @param count how many indices to use, if not all
 */
export function gather<T extends NumberType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
  indices: Indices,
  count?: number,
): Promise<void> {
  return move('gather', destination, source, indices, count);
}

/** `destination[indices[i]] = source[i]`, and otherwise as `gather`. Where an index repeats, any of its values may stay. */
export function scatter<T extends NumberType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
  indices: Indices,
  count?: number,
): Promise<void> {
  return move('scatter', source, destination, indices, count);
}

const NONE = 2 ** 32 - 1;

/** @param beside the operand that is walked with the indices, which lead into the other, `indexed` */
async function move(
  direction: Direction,
  beside: Source<NumberType>,
  indexed: Source<NumberType>,
  given: Indices,
  count?: number,
): Promise<void> {
  const call = new Call(direction);
  const gathers = direction === 'gather';
  const [box, walked] = call.columns([beside, given], gathers ? 1 : 0, count);
  const [elements, indices] = walked as [Column, Column];
  const [whole, [table]] = call.columns([indexed], gathers ? 0 : 1) as [typeof box, [Column]];
  requireSameType(elements.memory.type, table.memory.type);
  if (indices.type === 'f32') throw new ArgumentError(`the indices of ${direction} are u32 or i32, not f32`);
  if (bytesOf(box) === 0) return;
  // A negative i32 reads as 2^31 or more.
  const length = Math.min(bytesOf(whole) / 4, indices.type === 'i32' ? 2 ** 31 : NONE);
  let stray = length > 0 ? NONE : 0;

  if (call.onHost) {
    const [toBox, fromBox] = gathers ? [box, whole] : [whole, box];
    const [to, from] = gathers ? [elements, table] : [table, elements];
    const results = arrayOf(toBox, to, undefined, 'u32');
    const [values, places] = [arrayOf(fromBox, from, results, 'u32'), arrayOf(box, indices, results, 'u32')];
    for (let i = 0; i < places.length; i++) {
      const place = places[i]!;
      if (place >= length) stray = Math.min(stray, i);
      else if (gathers) results[i] = values[place]!;
      else results[place] = values[i]!;
    }
    store(toBox, to, results);
  } else {
    const [along, places, at] = [placeOf(elements), placeOf(indices), placeOf(table)];
    await call.run((commands: Commands) => {
      if (length === 0) return;
      const report = commands.exchange([NONE], ([first]) => (stray = first!));
      if (!gathers) {
        return asRun(commands, whole, at, { keep: true }, (run) => {
          const inputs = apart(commands, [whole, run], [box, along], [box, places]);
          permute(commands, direction, box, inputs, run, length, report);
        });
      }
      const run = isPacked(whole, at) ? at : snapshot(commands, whole, at);
      const into = (target: BufferPlacement): void => {
        const [, readable] = apart(commands, [box, target], [whole, run], [box, places]);
        permute(commands, direction, box, [target, readable], run, length, report);
      };
      // The results go by way of scratch memory, since the table may be far larger.
      if (!collide(commands.device, [box, along], [whole, run])) into(along);
      else asRun(commands, box, along, { keep: true, usable: false }, into);
    });
  }
  if (stray === NONE) return;
  const { allocation, offset } = table.memory;
  const cause = `indices[${stray}] of ${direction} is out of bounds for the ${length} elements that start here`;
  throw fault(OutOfBoundsError, cause, allocation, offset);
}
