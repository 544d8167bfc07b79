import { bytesOf, isPacked } from '../device/box.ts';
import type { Commands } from '../device/commands.ts';
import { asRun, collide, snapshot } from '../device/copy-box.ts';
import { requireOptions } from '../layout/given.ts';
import { requireSameType } from '../memory/refs.ts';
import type { ScanKind } from './kernels/scan-source.ts';
import { hasRoomForVectors, scanWords } from './kernels/scan.ts';
import { arrayOf, Call, type Column, type NumberType, placeOf, store } from './numbers.ts';
import type { Destination, Source } from './operands.ts';
import { monoidOf } from './operators.ts';
import { FOLD_OPTIONS, type FoldOptions } from './reduce.ts';

/** Sets each element to the combination of the source's up to and with its own, x fastest. The two may overlap. */
export function inclusiveScan<T extends NumberType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
  options: FoldOptions<NoInfer<T>> = {},
): Promise<void> {
  return scan('inclusive', destination, source, options);
}

/** As `inclusiveScan`, but without each element's own value: the first is `initial`. */
export function exclusiveScan<T extends NumberType>(
  destination: Destination<T>,
  source: Source<NoInfer<T>>,
  options: FoldOptions<NoInfer<T>> = {},
): Promise<void> {
  return scan('exclusive', destination, source, options);
}

async function scan(
  kind: ScanKind,
  destination: Destination<NumberType>,
  source: Source<NumberType>,
  options: FoldOptions,
): Promise<void> {
  const call = new Call(`${kind}Scan`);
  requireOptions(call.algorithm, options, FOLD_OPTIONS);
  const [box, columns] = call.columns([destination, source], 1, options.count);
  const [to, from] = columns as [Column, Column];
  requireSameType(to.memory.type, from.memory.type);
  const { type } = to;
  const { expression: operator, identity, combine } = monoidOf(options.operator ?? 'sum', type);
  const { initial = identity } = options;
  const count = bytesOf(box) / 4;

  if (call.onHost) {
    let total = call.valueOf(initial, type);
    const results = arrayOf(box, to);
    const values = arrayOf(box, from, results);
    for (let i = 0; i < count; i++) {
      const next = combine(total, values[i]!);
      results[i] = kind === 'inclusive' ? next : total;
      total = next;
    }
    return store(box, to, results);
  }

  const fold = { operator, identity: call.wordOf(identity, type) as number, initial: call.wordOf(initial, type) };
  if (count === 0) return;
  const [target, origin] = [placeOf(to), placeOf(from)];
  const work = (commands: Commands): void =>
    asRun(commands, box, target, { keep: false, usable: hasRoomForVectors(target, count) }, (run) => {
      const inPlace = origin.buffer === run.buffer && origin.offset === run.offset;
      const readable = isPacked(box, origin) && (inPlace || !collide(commands.device, [box, origin], [box, run]));
      scanWords(commands, kind, run, readable ? origin : snapshot(commands, box, origin), count, fold);
    });
  return call.run(work, [operator]);
}
