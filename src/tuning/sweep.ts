// Times a kernel at every point of its sweep, and finds the best point that still gives the right output.
import { axesOf, type Point, pointsOf } from '../formats/sweep.ts';
import { type ByteCounts, speedOf, workloadOf } from '../kernel/bench/bench.ts';
import { type Rig, stage } from '../kernel/bench/rig.ts';
import { BRISK } from '../kernel/bench/sample.ts';
import type { Run } from '../kernel/bench/size.ts';
import { timeBriefly } from '../kernel/bench/time.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { differingNames } from '../measure/comparison.ts';
import { type Fingerprint, sizesOf } from '../plan/fingerprint.ts';
import type { Kernel } from '../plan/kernels.ts';
import { planRun, type RunPlan } from '../plan/plan.ts';
import type { Sweep, SweepPoint } from '../protocol/results.ts';
import { describePoint } from '../protocol/summary.ts';
import { measureBytes } from '../trace/bytes.ts';
import { Outputs } from './outputs.ts';
import { orRefusal, type Runs } from './runs.ts';
import { Reference } from './verdict.ts';

/** Drivers compile on several threads. Nothing is timed meanwhile, since a software adapter needs the same cores. */
const COMPILED_TOGETHER = 8;

/** Points do the same job where the buffers that they both bind have the same sizes. */
const isSameJob = (a: Fingerprint, b: Fingerprint): boolean => differingNames(a, b).length === 0;

/** Of the points that do one job, the first that runs has the right output. */
interface Job {
  readonly sizes: Fingerprint;
  readonly reference: Reference;
  readonly counts: ByteCounts | undefined;
}

/** Returns the run at the best point too, or where there is none, at the first point that ran. */
export async function sweepKernel(rig: Rig, runs: Runs, kernel: Kernel): Promise<{ sweep: Sweep; run: Run }> {
  const axes = axesOf(runs.program.block);
  const all = pointsOf(axes);
  // A name that nothing uses is a mistake in the sweep, and no refusal of one point.
  runs.program.changesAt(kernel.name, all[0]!);
  const written = await orRefusal(runs.of(stage(rig, 0, 0.05), kernel));
  using sweeper = new Sweeper(runs, kernel, typeof written === 'string' ? undefined : written);

  const plans = all.map((point) => sweeper.planAt(point));
  const points: SweepPoint[] = [];
  const ran: Run[] = [];
  // One job at a time, so that only one reference takes up memory.
  const jobs = numberJobs(plans);
  const order = [...all.keys()].sort((a, b) => jobs[a]! - jobs[b]!);
  for (const [turn, i] of order.entries()) {
    const checkpoint = (): void =>
      rig.checkpoint(`Point ${turn + 1} of ${all.length}`, 0.05 + (0.95 * turn) / all.length);
    if (turn % COMPILED_TOGETHER === 0) {
      const next = order.slice(turn, turn + COMPILED_TOGETHER).flatMap((index) => plans[index] ?? []);
      await Promise.allSettled(next.map((plan) => runs.compiler.kernel(plan)));
    }
    const outcome = await orRefusal(sweeper.measure({ ...rig, checkpoint }, all[i]!));
    if (typeof outcome === 'string') points[i] = { point: all[i]!, refusal: outcome };
    else [points[i], ran[i]] = outcome;
  }

  const rankedBy = new Set(numberJobs(ran.flatMap(({ plan }) => plan))).size > 1 ? 'throughput' : 'time';
  const scores = points.map((point) => {
    if ('refusal' in point || point.check?.verdict === 'different' || point.gbPerSecond === null) return 0;
    return rankedBy === 'time' ? 1 / point.medianMs : point.gbPerSecond;
  });
  const best = Math.max(...scores) > 0 ? scores.indexOf(Math.max(...scores)) : null;
  const run = best === null ? ran.find(Boolean) : ran[best];
  if (run) return { sweep: { axes, points, best, rankedBy }, run };
  const { point, refusal } = points[0] as SweepPoint & { refusal: string };
  throw runs.program.block.mistake(['sweep'], `no point of the sweep runs. At ${describePoint(point)}: ${refusal}`);
}

/** For each plan, the place of the first that does the same job. -1 where there is no plan. */
function numberJobs(plans: readonly (RunPlan | undefined)[]): number[] {
  const sizes = plans.map((plan) => plan && sizesOf(plan));
  return sizes.map((own) => sizes.findIndex((other) => own && other && isSameJob(own, other)));
}

class Sweeper implements Disposable {
  #job?: Job;
  readonly #kernels = new Map<Point, Kernel>();

  /** @param written the kernel as it is written, where that runs */
  constructor(
    private readonly runs: Runs,
    private readonly kernel: Kernel,
    private readonly written: Run | undefined,
  ) {}

  /** Undefined for a point that cannot be planned, which `measure` then refuses. */
  planAt(point: Point): RunPlan | undefined {
    try {
      return this.written && planRun(this.#kernelAt(point), this.written.plan.scale);
    } catch (error) {
      if (error instanceof GpuMemoryError) return undefined;
      throw error;
    }
  }

  async measure(rig: Rig, point: Point): Promise<[SweepPoint, Run]> {
    const { device } = rig;
    const scale = (this.written ?? this.#job?.reference.run)?.plan.scale;
    const run = await this.runs.prove(rig, this.#kernelAt(point), scale);
    const { reference, counts } = await this.#jobOf(rig, run, point);
    using outputs = await Outputs.of(device, run);
    const check = reference.run === run ? undefined : await reference.check(outputs);
    const { medianMs, noise } = await timeBriefly(rig, workloadOf(device, run), BRISK);
    // The same output takes the same useful bytes.
    const own = !check || check.verdict === 'same' ? counts : await measureBytes(rig, run.plan);
    return [{ point, medianMs, noise, gbPerSecond: speedOf(run.plan, own, medianMs).gbPerSecond, check }, run];
  }

  [Symbol.dispose](): void {
    this.#job?.reference[Symbol.dispose]();
    this.#job = undefined;
  }

  #kernelAt(point: Point): Kernel {
    if (!this.#kernels.has(point)) this.#kernels.set(point, this.runs.at(this.kernel, point, this.written?.plan));
    return this.#kernels.get(point)!;
  }

  async #jobOf(rig: Rig, run: Run, point: Point): Promise<Job> {
    const sizes = sizesOf(run.plan);
    if (this.#job && isSameJob(this.#job.sizes, sizes)) return this.#job;
    this[Symbol.dispose]();
    const { written } = this;
    const isWritten = written && isSameJob(sizesOf(written.plan), sizes);
    const [label, first] = isWritten ? ['the kernel as written', written] : [describePoint(point), run];
    const counts = await measureBytes(rig, first.plan);
    const reference = await Reference.of(rig.device, label, first, this.runs.program.block);
    return (this.#job = { sizes, counts, reference });
  }
}
