import type { Commands } from '../../device/commands.ts';
import { fillBox } from '../../device/fill-box.ts';
import { limitsOf } from '../../device/limits.ts';
import { program, type Program } from '../../device/pipelines.ts';
import { uniformOf } from '../../device/scalars.ts';
import { fitted, LOOK_BACK, SCAN } from '../../device/tuning.ts';
import { type Address, chunksOf, reachOf, windowOf } from '../../device/windows.ts';
import { ceilDiv, roundDown } from '../../layout/arithmetic.ts';
import { type ScanKind, type ScanShape, scanSource, tileWordsOf } from './scan-source.ts';
import type { DeviceFold } from './teams.ts';

const ZERO = { bytes: new Uint8Array(8), mask: new Uint8Array(8).fill(0xff) };

/** Whether the vectors over some words end inside their buffer, as they may not in one of the caller's own. */
export const hasRoomForVectors = ({ buffer, offset }: Address, count: number): boolean =>
  offset + 4 * count <= roundDown(buffer.size, 16);

/**
 * Scans in one pass where tiles can look back. Otherwise it takes each tile's total, scans those, and reads the input
 * again. The source is the destination itself, or lies `apart` from it. The destination `hasRoomForVectors`.
 */
export function scanWords(
  commands: Commands,
  kind: ScanKind,
  to: Address,
  from: Address,
  count: number,
  fold: DeviceFold,
): void {
  const { device } = commands;
  const { subgroups } = limitsOf(device);
  const head = (to.offset % 16) / 4;
  const shares = from.buffer === to.buffer;
  const inPlace = shares && from.offset === to.offset;
  const inStep = from.offset % 16 === 4 * head && hasRoomForVectors(from, count);
  const looksBack =
    !inPlace &&
    subgroups.min >= LOOK_BACK.narrowest &&
    head + count > tileWordsOf(SCAN) &&
    head + count <= roundDown(reachOf(device) / 4, tileWordsOf(LOOK_BACK));
  const tuning = fitted(device, looksBack ? LOOK_BACK : SCAN);
  const tileWords = tileWordsOf(tuning);
  const tiles = ceilDiv(head + count, tileWords);

  const kernel = (job: ScanShape['job']): Program => {
    const reading = inPlace && job !== 'totals' ? 'in place' : inStep ? 'vectors' : 'scalars';
    const shape = { job, reading, looksBack, shares: shares && job !== 'totals' } as const;
    const name = `scan by ${fold.operator.key}, ${Object.values(shape).join()}, ${tuning.threads} × ${tuning.items}`;
    return program(device, name, () => scanSource(fold.operator, shape, tuning, subgroups));
  };
  const aligned = { buffer: to.buffer, offset: to.offset - 4 * head };
  const parts = chunksOf(device, aligned, head + count, tileWords, 16).map(({ first, count: end, window, skip }) => {
    const begin = first === 0 ? head : 0;
    const offset = from.offset + 4 * (first + begin - head);
    const read = windowOf(device, { buffer: from.buffer, offset }, 4 * (end - begin), inStep ? 16 : 4);
    const workgroups = ceilDiv(end, tileWords);
    // Where the source starts its binding, the index of element 0 is negative, and wraps.
    const words = [fold.identity, begin, end, workgroups, first / tileWords, (offset - read.offset) / 4 - begin, skip];
    return { params: commands.constants(words), read, data: inPlace ? [window] : [window, read], workgroups };
  });

  const tileBytes = looksBack ? 8 : 4;
  const isOneTile = tiles === 1 && !looksBack;
  const starts = isOneTile
    ? uniformOf(commands, [fold.initial])
    : { buffer: commands.scratch(tileBytes * tiles), offset: 0, size: tileBytes * tiles };
  if (looksBack) fillBox(commands, { shape: [tiles], elementBytes: 8 }, { ...starts, pitches: [8] }, ZERO);
  else if (!isOneTile) {
    for (const { params, read, workgroups } of parts.toReversed()) {
      commands.run(kernel('totals'), [params, starts, read], workgroups);
    }
    scanWords(commands, 'exclusive', starts, starts, tiles, fold);
  }
  const initial = looksBack ? [uniformOf(commands, [fold.initial])] : [];
  for (const { params, data, workgroups } of parts) {
    commands.run(kernel(kind), [params, starts, ...data, ...initial], workgroups);
  }
}
