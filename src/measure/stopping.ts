import { relativeDeviation } from './statistics.ts';

/** Why sampling stopped. */
export type StopReason = 'steady' | 'plateau' | 'time' | 'quick';

/** Fewer give no usable deviation. nvbench takes the same. */
const MIN_SAMPLES = 10;
/** nvbench's default. */
const STEADY_NOISE = 0.005;
/** The noise has stopped improving when its last `PLATEAU_WINDOW` values agree within `PLATEAU_SPREAD`. */
const PLATEAU_WINDOW = 8;
const PLATEAU_SPREAD = 0.05;
/** A plateau counts once the mean is this well known, which keeps repeats of a noisy benchmark within 2%. */
const PLATEAU_STANDARD_ERROR = 0.0025;

/** nvbench's rules: sample until the noise is low, or stops improving, or the time is up. */
export function stopReason(samples: readonly number[], outOfTime: boolean): StopReason | undefined {
  if (samples.length >= MIN_SAMPLES) {
    const noise = relativeDeviation(samples);
    if (noise < STEADY_NOISE) return 'steady';
    const recent = Array.from({ length: PLATEAU_WINDOW }, (_, i) =>
      relativeDeviation(samples.slice(0, samples.length - i)),
    );
    const known = noise / Math.sqrt(samples.length) < PLATEAU_STANDARD_ERROR;
    if (known && relativeDeviation(recent) < PLATEAU_SPREAD) return 'plateau';
  }
  return outOfTime ? 'time' : undefined;
}
