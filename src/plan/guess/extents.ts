// The lengths of arrays and the sides of textures.
import { product } from '../../layout/arithmetic.ts';
import { type Term, Varies, varies } from '../../wgsl/flow/terms.ts';
import { type Choices, overruns, reachOf } from './choices.ts';
import { type Job, FEW_TURNS, within, squareRootOf } from './job.ts';

/** The length of an array that data is scaled into, as a histogram is. */
const BINS = 256;

/** An array or a texture is as large as its indices reach. Where they are unknown, it is as large as the job. */
export function chooseExtents(choices: Choices, { size, threads, isRagged }: Job, among: bigint): void {
  const ranges = choices.unbounded(isRagged ? within(choices, threads) : []);
  for (const length of choices.open(among)) {
    if (length.input?.kind !== 'extent') continue;
    const { binding, axis } = length.input;
    const isFlat = product(threads) === threads[0];
    const isBins = choices.roles.strides.some(
      ({ counter, stride }) => varies(stride, length.mask) && varies(counter, Varies.byData),
    );
    const usual =
      binding.kind === 'buffer'
        ? isBins
          ? BINS
          : size
        : axis > 1
          ? FEW_TURNS
          : isFlat
            ? squareRootOf(size)
            : threads[axis]!;
    const reaches = choices.flow.indexings
      .filter((indexing) => indexing.length === length)
      .flatMap((use) => {
        const high = reachOf(ranges, use)?.[1] ?? -1;
        // An index this far out is a hash, cut down by something that we did not follow.
        return high < 0 ? [] : high < Math.max(1024 * size, 2 ** 24) ? Math.floor(high) + 1 : usual;
      });
    choices.set(length, reaches.length > 0 ? Math.max(...reaches) : usual);
  }
}

/** A guard on an array's own length may be too loose, as when the kernel reads at twice the id that it tests. */
export function widenExtents(choices: Choices, job: Job, lengths: readonly Term[]): void {
  for (const length of lengths) {
    const uses = choices.flow.indexings.filter((indexing) => indexing.length === length);
    const faults = overruns(choices.neutral(), uses);
    if (faults === 0) continue;
    const trial = choices.with([]);
    trial.decided.delete(length);
    chooseExtents(trial, job, length.mask);
    if (overruns(trial.neutral(), uses) < faults) choices.set(length, ...trial.decided.get(length)!);
  }
}
