// Everything that a benchmark says of one kernel.
import { own } from '../formats/run-settings.ts';
import { axesOf } from '../formats/sweep.ts';
import { speedOf, workloadOf } from '../kernel/bench/bench.ts';
import { type Rig, stage } from '../kernel/bench/rig.ts';
import type { Run } from '../kernel/bench/size.ts';
import { timeWorkload } from '../kernel/bench/time.ts';
import { differingNames } from '../measure/comparison.ts';
import { fingerprintOf } from '../plan/fingerprint.ts';
import type { Kernel } from '../plan/kernels.ts';
import type { BenchJob, Earlier } from '../protocol/bench.ts';
import type { BenchResult, OutputCheck } from '../protocol/results.ts';
import { measureBytes } from '../trace/bytes.ts';
import { digestsOf } from './check.ts';
import { Outputs } from './outputs.ts';
import { orRefusal, Runs } from './runs.ts';
import { sweepKernel } from './sweep.ts';
import { Reference } from './verdict.ts';

export async function measureKernel(
  whole: Rig,
  runs: Runs,
  job: BenchJob,
  kernel: Kernel,
): Promise<Omit<BenchResult, 'peakGbPerSecond'>> {
  const { block, kind, kernels } = runs.program;
  const sweeps = !job.point && axesOf(block).length > 0;
  const rig = stage(whole, sweeps ? 0.85 : 0.3, 1);
  const first = stage(whole, 0, sweeps ? 0.85 : 0.3);
  const { run, sweep } = sweeps
    ? await sweepKernel(first, runs, kernel)
    : { run: await runs.named(first, kernel.name) };
  const { plan } = run;

  const counts = await measureBytes(stage(rig, 0, 0.1), plan);
  const timing = await timeWorkload(stage(rig, 0.1, 0.9), workloadOf(rig.device, run));

  const last = stage(rig, 0.9, 1);
  last.checkpoint(`Checking the output of ${kernel.name}`, 0);
  using outputs = await Outputs.of(rig.device, run);
  const digests = await digestsOf(outputs);
  const inputs = fingerprintOf(plan);
  const checks: OutputCheck[] = [];
  if (kind === 'variants' && kernel !== kernels[0]) {
    using reference = await Reference.of(rig.device, kernels[0]!.name, await runs.of(last, kernels[0]!), block);
    checks.push(await reference.check(outputs));
  }
  const earlier = own(job.earlier, kernel.name);
  if (earlier && differingNames(earlier.inputs, inputs).length === 0) {
    const before = Object.entries(earlier.outputs);
    const isSame = before.length > 0 && before.every(([name, digest]) => own(digests, name) === digest);
    const same = { against: earlier.label, verdict: 'same' } as const;
    checks.push(isSame ? same : await checkAgainst(last, runs, run, outputs, earlier));
  }

  return {
    entry: kernel.entry.name,
    name: kernel.name,
    pass: kernel.pass,
    ...timing,
    ...speedOf(plan, counts, timing.medianMs),
    assumed: plan.assumed,
    guesses: plan.guesses,
    scale: plan.scale,
    workgroups: plan.workgroups,
    workgroupSize: plan.workgroupSize,
    buffers: plan.buffers.map(({ report }) => report),
    inputs,
    outputs: digests,
    checks,
    sweep,
  };
}

/** Floats may differ within the tolerance, so where the digests differ, the earlier kernel runs again. */
async function checkAgainst(rig: Rig, runs: Runs, run: Run, outputs: Outputs, earlier: Earlier): Promise<OutputCheck> {
  const { job, label: against } = earlier;
  const check = async (): Promise<OutputCheck> => {
    using theirs = await Runs.open(rig.device, { ...job, files: runs.program.job.files });
    const before = await theirs.named(rig, run.plan.kernel.name);
    using reference = await Reference.of(rig.device, against, before, runs.program.block);
    return await reference.check(outputs);
  };
  const outcome = await orRefusal(check());
  return typeof outcome === 'string'
    ? { against, verdict: 'unchecked', reason: `it no longer runs: ${outcome}` }
    : outcome;
}
