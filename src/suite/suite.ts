import { copy, fill, transform } from '../algorithms/index.ts';
import type { Window } from '../device/commands.ts';
import { limitsOf } from '../device/limits.ts';
import { streamOf } from '../device/stream.ts';
import { timeCalls } from '../kernel/bench/calls.ts';
import { gbPerSecond } from '../kernel/bench/ceiling.ts';
import { inTurn, type Rig, stage } from '../kernel/bench/rig.ts';
import { BRIEF, type Patience } from '../kernel/bench/sample.ts';
import { clamp } from '../layout/arithmetic.ts';
import { u32 } from '../layout/builtins.ts';
import { deviceMalloc } from '../memory/malloc.ts';
import type { Curve, SuiteReport, SuiteResult } from '../protocol/suite.ts';
import { type Probe, probesOn } from './curves.ts';
import { type Arrays, jobsOn, NOISE, STALE, type SuiteJob } from './jobs.ts';

/** A sort takes some twenty copies' time in one submission, and must not hold up the screen. */
const LONGEST_COPY_MS = 2;
/** Four tiles of the largest kernel. */
const FEWEST_ELEMENTS = 2 ** 15;
const QUICK_ELEMENTS = 2 ** 20;
/** A software adapter sorts hundreds of times slower than it copies. */
const SOFTWARE_ELEMENTS = 2 ** 17;

/** The host checks each output while the GPU idles and drops its clocks, so a job warms up for longer than a point. */
const FOR_A_JOB: Patience = { fewestSamples: 3, warmUpMs: 100, leastMs: 150, mostMs: 400 };

/** As many as pass the cache, where the device is fast enough: a power of two. */
export function elementsFor({ device, profile, quick }: Rig, isSoftware: boolean, peakGbPerSecond: number): number {
  if (isSoftware) return quick ? FEWEST_ELEMENTS : SOFTWARE_ELEMENTS;
  const affordableBytes = (peakGbPerSecond * 1e6 * LONGEST_COPY_MS) / 2;
  const bytes = Math.min(profile.ceilingBytes, limitsOf(device).bindingBytes, affordableBytes);
  return clamp(2 ** Math.floor(Math.log2(bytes / 4)), FEWEST_ELEMENTS, quick ? QUICK_ELEMENTS : Infinity);
}

/** Checks and times each algorithm, and then takes the curves. */
export async function runSuite(rig: Rig, count: number): Promise<Pick<SuiteReport, 'results' | 'curves'>> {
  using x = deviceMalloc(rig.device, u32, count, { name: "the suite's input" });
  using y = deviceMalloc(rig.device, u32, count, { name: "the suite's output" });
  using z = deviceMalloc(rig.device, u32, count, { name: "the suite's indices" });
  const arrays = { x, y, z, count };
  await transform(x, NOISE);

  const landing = new Uint32Array(count);
  const results = await inTurn(stage(rig, 0, 0.75), jobsOn(arrays), (part, job) => runJob(part, job, arrays, landing));
  const whole = ({ allocation }: typeof x): Window => ({ buffer: allocation!.buffer, offset: 0, size: 4 * count });
  return { results, curves: await inTurn(stage(rig, 0.75, 1), probesOn(whole(y), whole(x)), takeCurve) };
}

async function runJob(rig: Rig, job: SuiteJob, { y, z, count }: Arrays, landing: Uint32Array): Promise<SuiteResult> {
  const { name, setUp, prepare, run, check } = job;
  rig.checkpoint(`Checking ${name}`, 0);
  await Promise.all([fill(y, STALE), fill(z, STALE), setUp?.(), prepare?.(), run(), copy(landing, y)]);
  const verified = await check(landing, async () => {
    const indices = new Uint32Array(count);
    await copy(indices, z);
    return indices;
  });
  const timing = await timeCalls(rig, run, { prepare, message: `Timing ${name}`, patience: FOR_A_JOB });
  const bytes = 4 * job.words;
  return { name, ...timing, bytes, gbPerSecond: gbPerSecond(bytes, timing.medianMs), verified };
}

async function takeCurve(rig: Rig, { name, xs, run }: Probe): Promise<Curve> {
  const points = await inTurn(rig, xs, async (part, x) => {
    let bytes = 0;
    const calls = (): unknown => streamOf(rig.device).submit((commands) => (bytes = run(commands, x)));
    const { medianMs } = await timeCalls(part, calls, { message: `Measuring bandwidth by ${name}`, patience: BRIEF });
    return { x, gbPerSecond: gbPerSecond(bytes, medianMs) };
  });
  return { name, points };
}
