// A least-significant-digit radix sort. Each pass counts, scans and moves, so no workgroup waits for another.
import type { Commands } from '../../device/commands.ts';
import { limitsOf } from '../../device/limits.ts';
import { program } from '../../device/pipelines.ts';
import { SORT } from '../../device/tuning.ts';
import { type Address, type Chunk, chunksOf } from '../../device/windows.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import type { Numeric } from '../expression/arithmetic.ts';
import { monoidOf } from '../operators.ts';
import { scanWords } from './scan.ts';
import { countSource, CREW_WITHOUT_SUBGROUPS, DIGITS, moveSource, type SortShape } from './sort-source.ts';

/** The bits of the keys that sort first and last. */
const EXTREMES: Record<Numeric, readonly [number, number]> = {
  u32: [0, 0xffffffff],
  i32: [0x80000000, 0x7fffffff],
  f32: [0xffffffff, 0x7fffffff],
};

function shapeOf(device: GPUDevice, type: Numeric): SortShape {
  const { workgroupBytes } = limitsOf(device);
  const widths = SORT.ballots ? limitsOf(device).subgroups : { min: 1, max: 1 };
  const crewSize = widths.max === 1 ? CREW_WITHOUT_SUBGROUPS : widths.min;
  const shapes = SORT.tiles.map(({ teams, items }) => {
    // A thread for each digit is the most, and a whole subgroup of any size the least.
    const threads = Math.max(Math.min(teams * crewSize, DIGITS), widths.max);
    return { type, threads, items, crews: threads / crewSize, widths };
  });
  const wordsOf = ({ threads, items, crews }: SortShape): number =>
    (widths.max === 1 ? 2 : 1) * crews * DIGITS + DIGITS + threads * items + (2 * threads) / widths.min + 8;
  return shapes.find((shape) => 4 * wordsOf(shape) <= workgroupBytes) ?? withoutSubgroups(shapes.at(-1)!);
}

/** For subgroups of such uncertain size that the counters of the smallest would not fit. */
const withoutSubgroups = (shape: SortShape): SortShape => ({
  ...shape,
  threads: 4 * CREW_WITHOUT_SUBGROUPS,
  crews: 4,
  widths: { min: 1, max: 1 },
});

/** Sorts the words of the first array in place, and those of any second, which is in another buffer, along with them. */
export function sortWords(
  commands: Commands,
  arrays: readonly Address[],
  count: number,
  type: Numeric,
  descending: boolean,
): void {
  const { device } = commands;
  const shape = shapeOf(device, type);
  const tile = shape.threads * shape.items;
  const tiles = ceilDiv(count, tile * SORT.workgroups);
  const block = tile * tiles;
  const blocks = ceilDiv(count, block);
  const alone = count <= tile;
  const name = `${type}, ${shape.threads} × ${shape.items}, ${shape.widths.max}`;
  const move = program(device, `sort ${name}, ${arrays.length} arrays${alone ? ', one tile' : ''}`, () =>
    moveSource(shape, arrays.length > 1, alone),
  );

  /** The same chunk of each array. */
  const chunked = (all: readonly Address[]): Chunk[][] => {
    const [keys, ...rest] = all.map((array) => chunksOf(device, array, count, block));
    return keys!.map((chunk, k) => [chunk, ...rest.map((chunks) => chunks[k]!)]);
  };
  const paramsOf = (
    shift: number,
    [keys, values]: Chunk[],
    [keysOut, valuesOut]: Chunk[],
  ): ReturnType<Commands['constants']> =>
    commands.constants([
      ...[shift, descending ? ~0 : 0, EXTREMES[type][descending ? 0 : 1], tiles, blocks],
      ...[keys!.first / block, ceilDiv(keys!.count, block), keys!.count, keys!.skip, values?.skip ?? 0],
      ...[keysOut!.first, keysOut!.count, keysOut!.skip, valuesOut?.skip ?? 0],
    ]);
  const windows = (chunks: Chunk[]): Chunk['window'][] => chunks.map(({ window }) => window);

  let from = chunked(arrays);
  if (alone) return commands.run(move, [paramsOf(0, from[0]!, from[0]!), ...windows(from[0]!)], 1);

  let to = chunked(arrays.map(() => ({ buffer: commands.scratch(4 * count), offset: 0 })));
  const counts = { buffer: commands.scratch(4 * DIGITS * blocks), offset: 0, size: 4 * DIGITS * blocks };
  const counter = program(device, `count digits of ${name}`, () => countSource(shape));
  const sum = { operator: monoidOf('sum', 'u32').expression, identity: 0, initial: 0 };
  for (let shift = 0; shift < 32; shift += Math.log2(DIGITS)) {
    for (const input of from) {
      commands.run(counter, [paramsOf(shift, input, input), input[0]!.window, counts], ceilDiv(input[0]!.count, block));
    }
    scanWords(commands, 'exclusive', counts, counts, DIGITS * blocks, sum);
    // A key can go anywhere, so past one binding each chunk is moved once for each chunk of the result.
    for (const input of from) {
      for (const output of to) {
        const bindings = [paramsOf(shift, input, output), ...windows(output), ...windows(input), counts];
        commands.run(move, bindings, ceilDiv(input[0]!.count, block));
      }
    }
    [from, to] = [to, from];
  }
}
