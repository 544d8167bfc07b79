import { type Box, bytesOf, collapse, forEachOffset, type Placement, spanOf } from '../device/box.ts';
import type { Commands } from '../device/commands.ts';
import { asRun, collide } from '../device/copy-box.ts';
import { ArgumentError } from '../layout/errors.ts';
import { requireOptions } from '../layout/given.ts';
import type { Numeric } from './expression/arithmetic.ts';
import { sortWords } from './kernels/sort.ts';
import { arrayOf, Call, type Column, type NumberArray, type NumberType, placeOf, store } from './numbers.ts';
import type { Destination } from './operands.ts';

export interface SortOptions {
  /** Of f32, i32 or u32. Each moves with its key. */
  readonly values?: Destination<NumberType>;
  readonly descending?: boolean;
  /** How many elements of flat operands to sort, if not all. */
  readonly count?: number;
}

/**
 * Sorts in place, x fastest, and keeps equal keys in their order. Floats follow IEEE 754's total order:
 * -0 comes before 0, and a NaN beyond the infinity of its sign.
 */
export async function sort(keys: Destination<NumberType>, options: SortOptions = {}): Promise<void> {
  requireOptions('sort', options, ['values', 'descending', 'count']);
  const { values, descending = false, count } = options;
  const call = new Call('sort');
  const [box, columns] = call.columns(values ? [keys, values] : [keys], 2, count);
  const [first, second] = columns as [Column, Column?];
  if (second && shareBytes(box, first, second)) throw new ArgumentError('the keys and the values of a sort overlap');
  const length = bytesOf(box) / 4;
  if (length < 2) return;
  if (length > 2 ** 31) throw new ArgumentError(`sort takes at most 2^31 keys, not ${length}`);

  if (call.onHost) {
    const arrays = columns.map((column) => arrayOf(box, column, undefined, 'u32'));
    sortOnHost(arrays, first.type, descending);
    return columns.forEach((column, k) => store(box, column, arrays[k]!));
  }
  const work = (commands: Commands): void =>
    asRun(commands, box, placeOf(first), { keep: true }, (run) => {
      if (!second) return sortWords(commands, [run], length, { type: first.type, descending });
      const place = placeOf(second);
      const usable = !collide(commands.device, [box, place], [box, run]);
      asRun(commands, box, place, { keep: true, usable }, (along) =>
        sortWords(commands, [run, along], length, { type: first.type, descending }),
      );
    });
  return call.run(work);
}

/** Exact, since two columns of one matrix lie between each other and share nothing. */
function shareBytes(box: Box, ...columns: [Column, Column]): boolean {
  const [a, b] = columns.map(({ memory: { allocation, offset }, pitches }) =>
    'data' in allocation
      ? { storage: allocation.data.buffer, offset: allocation.data.byteOffset + offset, pitches }
      : { storage: allocation, offset, pitches },
  ) as [Located, Located];
  const endsBefore = (first: Located, second: Located): boolean => first.offset + spanOf(box, first) <= second.offset;
  if (a.storage !== b.storage || endsBefore(a, b) || endsBefore(b, a)) return false;
  // Both rise, so a merge of their rows finds any two that meet.
  const [{ shape, elementBytes }, [rowsA, rowsB]] = collapse(box, [a, b]);
  const starts: [number[], number[]] = [[], []];
  forEachOffset(shape, rowsA!, rowsB!, (inA, inB) => {
    starts[0].push(inA);
    starts[1].push(inB);
  });
  for (let i = 0, j = 0; i < starts[0].length && j < starts[1].length;) {
    const gap = starts[1][j]! - starts[0][i]!;
    if (Math.abs(gap) < elementBytes) return true;
    if (gap > 0) i++;
    else j++;
  }
  return false;
}

interface Located extends Placement {
  readonly storage: unknown;
}

/** The device's algorithm, a byte at a time, on the bits of the keys and of any values. */
function sortOnHost(arrays: readonly NumberArray[], type: Numeric, descending: boolean): void {
  const flip = (type === 'u32' ? 0 : 0x80000000) ^ (descending ? ~0 : 0);
  const ifNegative = type === 'f32' ? 0x7fffffff : 0;
  let from = arrays;
  let to: readonly NumberArray[] = arrays.map(({ length }) => new Uint32Array(length));
  for (let shift = 0; shift < 32; shift += 8) {
    const digitOf = (key: number): number => ((key ^ ((key >> 31) & ifNegative) ^ flip) >>> shift) & 255;
    const [keys, values] = from as [NumberArray, NumberArray?];
    const [keysOut, valuesOut] = to as [NumberArray, NumberArray?];
    const next = new Uint32Array(257);
    for (let i = 0; i < keys.length; i++) next[digitOf(keys[i]!) + 1]!++;
    for (let digit = 1; digit < 256; digit++) next[digit]! += next[digit - 1]!;
    for (let i = 0; i < keys.length; i++) {
      const at = next[digitOf(keys[i]!)]!++;
      keysOut[at] = keys[i]!;
      if (values) valuesOut![at] = values[i]!;
    }
    [from, to] = [to, from];
  }
}
