/** Under this, a difference matters to few and is within what clocks and heat do between two runs. */
export const DEFAULT_THRESHOLD = 0.03;

interface Timed {
  readonly medianMs: number;
  /** The relative standard deviation. */
  readonly noise: number;
}

export interface Comparison {
  readonly verdict: 'faster' | 'slower' | 'same';
  /** The new time over the old, less 1. */
  readonly change: number;
  /** The change that noise could explain. */
  readonly noise: number;
}

/** A difference counts where it is beyond both the threshold and the noise of the two runs together. */
export function compareTimes(before: Timed, after: Timed, threshold = DEFAULT_THRESHOLD): Comparison {
  const ratio = after.medianMs / before.medianMs;
  const noise = before.noise + after.noise;
  const counts = Math.max(ratio, 1 / ratio) - 1 > Math.max(threshold, noise);
  return { verdict: !counts ? 'same' : ratio > 1 ? 'slower' : 'faster', change: ratio - 1, noise };
}

type Fingerprint = Readonly<Record<string, string>>;

/** The names under which two fingerprints differ. A scratch buffer that only one of them has makes no difference. */
export function differingNames(a: Fingerprint, b: Fingerprint): string[] {
  const shared = Object.keys(a).filter((name) => Object.hasOwn(b, name));
  return shared.length > 0 ? shared.filter((name) => a[name] !== b[name]) : Object.keys({ ...a, ...b });
}
