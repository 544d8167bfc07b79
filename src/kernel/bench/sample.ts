import { MAX_REPEATS, type TimedWork } from '../../device/timer.ts';
import { clamp } from '../../layout/arithmetic.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import { mean, median, relativeDeviation } from '../../measure/statistics.ts';
import { type StopReason, stopReason } from '../../measure/stopping.ts';
import type { Timing } from '../../protocol/results.ts';
import type { Rig } from './rig.ts';

/** Some runs of the same job in one timed pass, which spreads the cost of the pass itself over them. */
export interface Batch extends TimedWork {
  readonly runs: number;
  /** How they are run, for people. */
  readonly description: string;
}

/** A timed pass is about this long, so that the few microseconds of the pass itself do not show. */
export const BATCH_MS = 4;

export interface Patience {
  /** However slow the kernel. */
  readonly fewestSamples: number;
  /** Long enough for an idle GPU to raise its clocks. */
  readonly warmUpMs: number;
  readonly leastMs: number;
  readonly mostMs: number;
}

export const PATIENT: Patience = { fewestSamples: 3, warmUpMs: 40, leastMs: 100, mostMs: 1200 };
/** For one point of a sweep, on a GPU that the points before it have warmed. */
export const BRISK: Patience = { fewestSamples: 3, warmUpMs: 0, leastMs: 30, mostMs: 120 };
export const BRIEF: Patience = { fewestSamples: 1, warmUpMs: 0, leastMs: 20, mostMs: 150 };

/** Submissions stay short, so that the screen goes on drawing and Cancel is heard. */
const SUBMISSION_MS = 20;
/** A sample averages passes until it spans this many steps of the timer, which then show as 0.3% at most. */
const STEPS_PER_SAMPLE = 300;
/** But it takes no more wall time than this, nor, if it can, less device time than `SHORTEST_SAMPLE_MS`. */
const LONGEST_SAMPLE_MS = 50;
const SHORTEST_SAMPLE_MS = 1;

/** Times one run of a batch's job, until the stopping rules are met. */
export async function sample(rig: Rig, batch: Batch, message: string, patience: Patience): Promise<Timing> {
  const { timer, quick } = rig;
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  const passes: number[] = [];
  let wallMsPerPass = SUBMISSION_MS;

  async function submitPasses(most: number): Promise<void> {
    rig.checkpoint(message, Math.min(elapsed() / patience.mostMs, 1));
    const repeats = clamp(Math.floor(SUBMISSION_MS / wallMsPerPass), 1, Math.min(most, MAX_REPEATS));
    const before = elapsed();
    const times = await timer.time(batch, repeats);
    wallMsPerPass = (elapsed() - before) / repeats;
    passes.push(...times);
    if (passes.length === 0 && elapsed() > 10 * patience.mostMs) {
      throw new GpuMemoryError("the device's timer runs backwards");
    }
  }

  do await submitPasses(Infinity);
  while (passes.length === 0 || (!quick && elapsed() < patience.warmUpMs));

  // Zeros count: a coarse timer reads a short pass as 0 or as one step, in just the proportion that gives its length.
  const wantedMs = Math.max(STEPS_PER_SAMPLE * timer.resolutionMs, SHORTEST_SAMPLE_MS);
  const affordable = LONGEST_SAMPLE_MS / wallMsPerPass;
  const passesPerSample = Math.ceil(Math.min(wantedMs / mean(passes), affordable));
  // A pass that takes this long is its own warm-up, and too dear to throw away.
  if (wallMsPerPass < patience.mostMs) passes.length = 0;

  const samplesMs: number[] = [];
  function collect(): StopReason | undefined {
    while (passes.length >= passesPerSample) samplesMs.push(mean(passes.splice(0, passesPerSample)) / batch.runs);
    if (samplesMs.length < patience.fewestSamples) return undefined;
    if (quick) return 'quick';
    return elapsed() >= patience.leastMs ? stopReason(samplesMs, elapsed() >= patience.mostMs) : undefined;
  }
  let stopped;
  while (!(stopped = collect())) await submitPasses(quick ? patience.fewestSamples * passesPerSample : Infinity);

  return {
    // Where most samples are too short for the timer to see, only their mean says anything.
    medianMs: median(samplesMs) || mean(samplesMs) || timer.resolutionMs / (passesPerSample * batch.runs),
    noise: relativeDeviation(samplesMs),
    samples: samplesMs.length,
    samplesMs,
    timer: timer.kind,
    method: `A sample is ${passesPerSample > 1 ? `the mean of ${passesPerSample} timed passes` : 'one timed pass'} of ${batch.description}.`,
    stopped,
  };
}
