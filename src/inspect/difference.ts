import { program } from '../device/pipelines.ts';
import { ceilDiv, roundDown } from '../layout/arithmetic.ts';
import type { Part } from '../layout/split.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import type { Difference } from '../protocol/memory.ts';
import type { Steps } from './resume.ts';
import { forShare, NONE, NOWHERE, reachOf, scan, scanEntry, tally, THREADS_PER_STEP, windowOn } from './scan.ts';

const KINDS = ['elements', 'padding', 'outside'] as const;

// Each gap is a pitch, and the bytes at its start that are not padding. Offsets are those of the block.
const SOURCE = /* wgsl */ `
struct Job { base: u32, end: u32, offset: u32, bytes: u32, wholeWords: u32, gapCount: u32, gaps: array<vec2u> }
struct Record { tallies: array<vec2u, 3> }

fn kindOf(at: u32) -> u32 {
  if (at < job.offset || at - job.offset >= job.bytes) { return ${KINDS.indexOf('outside')}; }
  var rest = at - job.offset;
  for (var gap = 0u; gap < job.gapCount; gap++) {
    rest %= job.gaps[gap].x;
    if (rest >= job.gaps[gap].y) { return ${KINDS.indexOf('padding')}; }
  }
  return ${KINDS.indexOf('elements')};
}
${scanEntry('memory', 'other')}
  let none = vec2u(0, ${NOWHERE});
  var tallies = array(none, none, none);
  ${forShare('word', 'arrayLength(&memory)')} {
    let differing = memory[word] ^ other[word];
    if (differing == 0) { continue; }
    let start = job.base + 4 * word;
    var kind = kindOf(start);
    for (var byte = 0u; byte < min(4, job.end - start); byte++) {
      if (((differing >> (8 * byte)) & 0xff) == 0) { continue; }
      if (job.wholeWords == 0) { kind = kindOf(start + byte); }
      tallies[kind] = vec2u(tallies[kind].x + 1, min(tallies[kind].y, start + byte));
    }
  }
  records[thread] = Record(tallies);
}`;

/** Compares two blocks bit for bit, as far as the shorter goes, and sorts the bytes that differ by a layout. */
export async function* differenceOf(
  block: DeviceAllocation,
  other: DeviceAllocation,
  { layout, offset }: Part,
  itemsPerStep: number,
): Steps<Difference> {
  const { device, stream } = block;
  const pitches: readonly number[] = layout.pitches.getPitches();
  const gaps = pitches.slice(1).map((inner, axis) => [pitches[axis]!, layout.shape[axis + 1]! * inner]);
  const padded = gaps.filter(([pitch, used]) => used! < pitch!);
  const shape = [offset, Math.min(layout.bytes, block.bytes)];
  const wholeWords = [...shape, ...padded.flat()].every((bytes) => bytes % 4 === 0);
  const result = { elements: NONE, padding: NONE, outside: NONE };

  const bytes = Math.min(block.bytes, other.bytes);
  const stepBytes = Math.min(4 * itemsPerStep, roundDown(reachOf(device), 256));
  for (let start = 0; start < bytes; start += stepBytes) {
    if (start > 0) yield;
    const end = Math.min(start + stepBytes, bytes);
    const step = {
      kernel: program(device, 'difference', () => SOURCE),
      job: [start, end, ...shape, Number(wholeWords), padded.length, ...padded.flat(), 0, 0],
      sources: [windowOn(block, start, end), windowOn(other, start, end)],
      threads: Math.min(ceilDiv(end - start, 4), THREADS_PER_STEP),
      recordWords: 2 * KINDS.length,
    };
    await stream.submit((commands) =>
      scan(commands, step, (words) => {
        for (let at = 0; at < words.length; at += 2) {
          const kind = KINDS[(at / 2) % KINDS.length]!;
          result[kind] = tally(result[kind], words[at]!, words[at + 1]!);
        }
      }),
    );
  }
  return result;
}
