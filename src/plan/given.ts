import { own } from '../formats/run-settings.ts';
import { product } from '../layout/arithmetic.ts';
import { runtimeArrayOf } from '../layout/types.ts';
import type { Range } from '../wgsl/flow/ranges.ts';
import type { Input } from '../wgsl/flow/terms.ts';
import { givenShape, planBuffer } from './buffers.ts';
import type { Pattern, ScalarRun } from './contents.ts';
import type { Given } from './guess/guesser.ts';
import type { Kernel } from './kernels.ts';

const OPEN: Pattern = { kind: 'values', values: [] };

/** Whether a run of scalars is what an input of the data flow reads. */
export const isRunOf = (input: Input & { kind: 'member' }, run: Omit<ScalarRun, 'pattern'>): boolean =>
  input.member.join('.') === run.member.join('.') && (input.lane === undefined || input.lane === run.lane);

/** A run block in the guesser's terms. Arrays that it does not size are taken to have `size` elements. */
export function readGiven({ entry, settings }: Kernel, workgroupSize: readonly number[], size: number): Given {
  const buffers = new Map(
    entry.bindings.flatMap((binding) =>
      binding.kind === 'buffer'
        ? [
            [
              binding.name,
              planBuffer(
                binding,
                settings,
                () => [size],
                () => OPEN,
              ),
            ],
          ]
        : [],
    ),
  );
  const shapes = new Map(
    entry.bindings.map((binding) => [
      binding.name,
      binding.kind === 'buffer' ? givenShape(binding, settings) : own(settings.values.buffers, binding.name)?.shape,
    ]),
  );
  const { threads, workgroups } = settings.values;

  return {
    threads: threads ?? workgroups?.map((count, axis) => count * workgroupSize[axis]!),
    shape: [...shapes.values()].filter((shape) => shape !== undefined).sort((a, b) => product(b) - product(a))[0],
    rangeOf(input) {
      if (input.kind === 'member') {
        const ranges = buffers
          .get(input.binding.name)!
          .contents.filter((run) => run.pattern !== OPEN && isRunOf(input, run))
          .map(rangeOfRun);
        return ranges.length === 0
          ? undefined
          : [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))];
      }
      if (input.kind !== 'extent' || !shapes.get(input.binding.name)) return undefined;
      const { binding, axis } = input;
      const report = buffers.get(binding.name)?.report;
      const start = binding.kind === 'buffer' ? (runtimeArrayOf(binding.type)?.offset ?? 0) : 0;
      const extent = report
        ? Math.floor((report.bytes - start) / report.layout.pitches.at(-1)!)
        : (shapes.get(binding.name)!.at(-1 - axis) ?? 1);
      return [extent, extent];
    },
    pitchesOf(input) {
      const pitches = (input.kind === 'extent' && buffers.get(input.binding.name)?.report.layout.pitches) || [];
      return pitches
        .slice(0, -1)
        .map((pitch) => pitch / pitches.at(-1)!)
        .reverse();
    },
  };
}

function rangeOfRun({ pattern, ordinal, axes }: ScalarRun): Range {
  if (pattern.kind === 'random') return [pattern.min, pattern.max];
  if (pattern.kind === 'iota')
    return [ordinal, axes.reduce((last, { count, scalars }) => last + (count - 1) * scalars, ordinal)];
  let [low, high] = [Infinity, -Infinity];
  for (const value of pattern.values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}
