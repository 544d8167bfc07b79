// A least-significant-digit radix sort. Each pass counts, scans and moves, so no workgroup waits for another.
import type { Commands, Window } from '../../device/commands.ts';
import { limitsOf } from '../../device/limits.ts';
import { program } from '../../device/pipelines.ts';
import { fitted, SORT } from '../../device/tuning.ts';
import { type Address, type Chunk, chunksOf } from '../../device/windows.ts';
import { ceilDiv, clamp } from '../../layout/arithmetic.ts';
import { monoidOf } from '../operators.ts';
import { scanWords } from './scan.ts';
import { countSource, CREW_WITHOUT_SUBGROUPS, DIGITS, moveSource, type SortShape } from './sort-source.ts';

export type Order = Pick<SortShape, 'type' | 'descending'>;

/** The first tuning that fits. Subgroups of very uncertain size go unused, since the smallest need the most counters. */
function shapeOf(device: GPUDevice, order: Order): SortShape {
  const { workgroupBytes, subgroups } = limitsOf(device);
  const shapes = [subgroups, { min: 1, max: 1 }].flatMap((widths) =>
    SORT.tiles.map(({ crews, items }) => {
      const crewSize = widths.max === 1 ? CREW_WITHOUT_SUBGROUPS : widths.min;
      const { threads } = fitted(device, { threads: clamp(crews * crewSize, widths.max, DIGITS) });
      return { ...order, threads, items, crews: threads / crewSize, widths };
    }),
  );
  const wordsOf = ({ threads, items, crews, widths }: SortShape): number =>
    ((widths.max === 1 ? 2 : 1) * crews + 1) * DIGITS + threads * items + threads / widths.min + 64;
  return shapes.find((shape) => 4 * wordsOf(shape) <= workgroupBytes)!;
}

/** Sorts the words of the first array in place, and those of any second, which does not `collide` with it, along with them. */
export function sortWords(commands: Commands, arrays: readonly Address[], count: number, order: Order): void {
  const { device } = commands;
  const shape = shapeOf(device, order);
  const tile = shape.threads * shape.items;
  const tiles = ceilDiv(count, tile);
  const tilesInBlock = ceilDiv(tiles, SORT.blocks);
  const blocks = ceilDiv(tiles, tilesInBlock);
  const name = `${order.type} ${order.descending ? 'down' : 'up'}, ${shape.threads} × ${shape.items}, ${shape.widths.max}`;
  const move = program(device, `sort ${name}, ${arrays.length} arrays${tiles === 1 ? ', one tile' : ''}`, () =>
    moveSource(shape, arrays.length > 1, tiles === 1),
  );

  /** Each entry has the same chunk of every array. */
  const chunked = (all: readonly Address[]): Chunk[][] => {
    const [keys, ...rest] = all.map((array) => chunksOf(device, array, count, tile * tilesInBlock));
    return keys!.map((chunk, k) => [chunk, ...rest.map((chunks) => chunks[k]!)]);
  };
  const paramsOf = (shift: number, [keys, values]: Chunk[], [keysOut, valuesOut]: Chunk[]): Window =>
    commands.constants([
      ...[shift, tilesInBlock, blocks],
      ...[keys!.first / tile, keys!.count, keys!.skip, values?.skip ?? 0],
      ...[keysOut!.first, keysOut!.count, keysOut!.skip, valuesOut?.skip ?? 0],
    ]);
  const windows = (chunks: Chunk[]): Window[] => chunks.map(({ window }) => window);
  const scratch = (words: number): Window => ({ buffer: commands.scratch(4 * words), offset: 0, size: 4 * words });

  let from = chunked(arrays);
  if (tiles === 1) return commands.run(move, [paramsOf(0, from[0]!, from[0]!), ...windows(from[0]!)], 1);

  let to = chunked(arrays.map(() => scratch(count)));
  const [inBlocks, inTiles] = [scratch(DIGITS * blocks), scratch(DIGITS * tiles)];
  // A tile has fewer counts than keys, so those of a chunk fit a binding too.
  const countsOf = ([keys]: Chunk[]): Window[] => [
    inBlocks,
    { ...inTiles, offset: (4 * DIGITS * keys!.first) / tile, size: 4 * DIGITS * ceilDiv(keys!.count, tile) },
  ];
  const counter = program(device, `count digits of ${name}`, () => countSource(shape));
  const sum = { operator: monoidOf('sum', 'u32').expression, identity: 0, initial: 0 };
  for (let shift = 0; shift < 32; shift += Math.log2(DIGITS)) {
    for (const input of from) {
      const bindings = [paramsOf(shift, input, input), input[0]!.window, ...countsOf(input)];
      commands.run(counter, bindings, ceilDiv(input[0]!.count, tile * tilesInBlock));
    }
    scanWords(commands, 'exclusive', inBlocks, inBlocks, DIGITS * blocks, sum);
    // A key can go anywhere, so past one binding each chunk is moved once for each chunk of the result.
    for (const input of from) {
      for (const output of to) {
        const bindings = [paramsOf(shift, input, output), ...windows(output), ...windows(input), ...countsOf(input)];
        commands.run(move, bindings, ceilDiv(input[0]!.count, tile));
      }
    }
    [from, to] = [to, from];
  }
}
