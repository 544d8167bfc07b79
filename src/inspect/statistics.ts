import { collapse } from '../device/box.ts';
import { program } from '../device/pipelines.ts';
import { clamp } from '../layout/arithmetic.ts';
import { type Part, splitLayout } from '../layout/split.ts';
import type { ScalarType } from '../layout/types.ts';
import { formatScalar } from '../layout/value-text.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import { type Extreme, type Field, Mark, type Statistics } from '../protocol/memory.ts';
import type { Steps } from './resume.ts';
import { meanOf, sampler, valueOfKey } from './samples.ts';
import { forShare, NONE, NOWHERE, reachOf, scan, scanEntry, tally, THREADS_PER_STEP, windowOn } from './scan.ts';

/** Axes come fastest first. */
const source = (type: ScalarType, axes: number): string => /* wgsl */ `
struct Job { start: u32, count: u32, axes: array<vec2u, ${axes}> }
struct Record { finite: Summary, nan: vec2u, infinity: vec2u }
${sampler(type)}
${scanEntry('memory')}
  var finite = NOTHING;
  var nan = vec2u(0, ${NOWHERE});
  var infinity = nan;
  ${forShare('i', 'job.count')} {
    var at = job.start;
    var rest = i;
    for (var axis = 0; axis < ${axes - 1}; axis++) {
      at += rest % job.axes[axis].x * job.axes[axis].y;
      rest /= job.axes[axis].x;
    }
    at += rest * job.axes[${axes - 1}].y;
    let value = sample(at);
    if (value.mark == ${Mark.value}) { include(&finite, value, at); }
    else if (value.mark == ${Mark.nan}) { nan = vec2u(nan.x + 1, min(nan.y, at)); }
    else { infinity = vec2u(infinity.x + 1, min(infinity.y, at)); }
  }
  records[thread] = Record(finite, nan, infinity);
}`;

/** Where a Record's members lie, in words. */
const RECORD = {
  least: 0,
  most: 2,
  leastAt: 4,
  mostAt: 5,
  sum: 6,
  exponent: 7,
  count: 8,
  nan: 10,
  infinity: 12,
  words: 14,
};

interface Candidate {
  readonly high: number;
  readonly low: number;
  readonly at: number;
}

/** The statistics of one field over every element, and none of the padding. The extremes and the counts are exact. */
export async function* statisticsOf(
  block: DeviceAllocation,
  whole: Part,
  { type, offset: inElement }: Field,
  itemsPerStep: number,
): Steps<Statistics> {
  const { device, stream } = block;
  const best: Partial<Record<'least' | 'most', Candidate>> = {};
  let [nan, infinity, count, mean] = [NONE, NONE, 0, 0];

  function merge(words: Uint32Array, floats: Float32Array, base: number): void {
    for (let record = 0; record < words.length; record += RECORD.words) {
      nan = tally(nan, words[record + RECORD.nan]!, base + words[record + RECORD.nan + 1]!);
      infinity = tally(infinity, words[record + RECORD.infinity]!, base + words[record + RECORD.infinity + 1]!);
      const more = words[record + RECORD.count]!;
      if (more === 0) continue;
      const share = more / (count += more);
      mean =
        mean * (1 - share) + meanOf(floats[record + RECORD.sum]!, words[record + RECORD.exponent]! | 0, more) * share;
      offer('least', 1, words, record + RECORD.least, base + words[record + RECORD.leastAt]!);
      offer('most', -1, words, record + RECORD.most, base + words[record + RECORD.mostAt]!);
    }
  }

  function offer(end: keyof typeof best, sign: number, words: Uint32Array, key: number, at: number): void {
    const [high, low, held] = [words[key]!, words[key + 1]!, best[end]];
    if (!held || (sign * (high - held.high || low - held.low) || at - held.at) < 0) best[end] = { high, low, at };
  }

  const parts = splitLayout(whole, ({ count, minBytes }) => count <= itemsPerStep && minBytes <= reachOf(device));
  for (const { layout, offset } of parts) {
    if (offset > whole.offset) yield;
    const { stride } = layout;
    const [box, [place]] = collapse({ shape: layout.shape, elementBytes: stride }, [
      { offset, pitches: layout.pitches.getPitches() },
    ]);
    const outer = box.shape.map((extent, axis) => [extent, place!.pitches[axis]!]).reverse();
    const axes = [[box.elementBytes / stride, stride], ...outer];
    const window = windowOn(block, offset, offset + layout.minBytes);
    const step = {
      kernel: program(device, `statistics of ${type.name} in ${axes.length}D`, () => source(type, axes.length)),
      job: [offset + inElement - window.offset, layout.count, ...axes.flat()],
      sources: [window],
      threads: Math.min(layout.count, THREADS_PER_STEP),
      recordWords: RECORD.words,
    };
    const base = window.offset - inElement;
    await stream.submit((commands) => scan(commands, step, (words, floats) => merge(words, floats, base)));
  }

  if (!best.least || !best.most) return { finite: null, nan, infinity };
  const [min, max] = [best.least, best.most].map(({ high, low, at }): Extreme => {
    const value = valueOfKey(type, high, low);
    return { value: Number(value), text: formatScalar(type, value), at };
  }) as [Extreme, Extreme];
  return { finite: { min, max, mean: clamp(mean, min.value, max.value) }, nan, infinity };
}
