import { Arena } from '../../device/arena.ts';
import { BufferUsage, TextureUsage } from '../../device/flags.ts';
import { checked } from '../../device/scope.ts';
import { submitAndRead } from '../../device/submit.ts';
import type { TimedWork } from '../../device/timer.ts';
import { clamp, product } from '../../layout/arithmetic.ts';
import { SourceError, type Span } from '../../layout/errors.ts';
import { formatDuration, formatNumber } from '../../layout/units.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import { type GuardedKernel, guardKernel } from '../../wgsl/guard.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { compileModule, compilePipeline } from '../compile.ts';
import type { Inputs } from './inputs.ts';
import type { Rig } from './rig.ts';

/** Iterations for one invocation. Were each to wait on memory, spending them would take about half a second. */
export const DEFAULT_LOOP_BUDGET = 2 ** 20;

/** Each trial runs as many more workgroups as should fit in this time, but at most `MAX_GROWTH` times as many. */
const TRIAL_MS = 100;
const MAX_GROWTH = 256;

export interface Guard extends GuardedKernel {
  readonly pipeline: GPUComputePipeline;
}

export interface Trial {
  readonly entry: EntryPoint;
  readonly workgroups: readonly number[];
  readonly loopBudget?: number;
}

export async function compileGuard(device: GPUDevice, entry: EntryPoint, overrides: Overrides): Promise<Guard> {
  const compile = async (shareBudget: boolean): Promise<Guard> => {
    const guarded = guardKernel(entry, shareBudget);
    return {
      ...guarded,
      pipeline: await compilePipeline(device, await compileModule(device, guarded.code), guarded.stage, overrides),
    };
  };
  return compile(true).catch(() => compile(false));
}

/**
 * Shows that a dispatch ends, and soon, before it runs unguarded: nothing could stop it then.
 * It runs under the loop budget, on `first` workgroups and then on more and more. Returns the time for all of them.
 */
export async function probeCopies(
  rig: Rig,
  guard: Guard,
  inputs: Pick<Inputs, 'restore' | 'dispatch'>,
  trial: Trial,
  first = 1,
): Promise<number> {
  const { device, timer, profile } = rig;
  const { entry, workgroups, loopBudget: budget = DEFAULT_LOOP_BUDGET } = trial;
  const total = product(workgroups);

  using arena = new Arena(device);
  const limits = arena.upload(new Uint32Array(4), BufferUsage.UNIFORM);
  const report = arena.texture({
    size: [1],
    format: 'r32uint',
    usage: TextureUsage.STORAGE_BINDING | TextureUsage.COPY_SRC,
  });
  const dispatch = await checked(device, () =>
    inputs.dispatch(guard.pipeline, 0, [
      { binding: guard.limitsBinding, resource: { buffer: limits } },
      { binding: guard.reportBinding, resource: report.createView() },
    ]),
  );

  const work: TimedWork = { prepare: (encoder) => inputs.restore(encoder, 1), dispatches: [dispatch] };
  for (let allowed = Math.min(first, total); ;) {
    rig.checkpoint(`Trying ${entry.name} on ${formatNumber(allowed)} of ${formatNumber(total)} workgroups`, 0);
    device.queue.writeBuffer(limits, 0, Uint32Array.of(budget, allowed));
    const [ms = TRIAL_MS] = await timer.time(work, 1);

    const texel = await submitAndRead(device, 4, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture: report }, { buffer }, [1]),
    );
    const loop = guard.loops[new Uint32Array(texel)[0]! - 1];
    if (loop) throw endlessLoop(loop, budget);
    const next = Math.min(total, allowed * clamp(Math.floor(TRIAL_MS / ms), 2, MAX_GROWTH));
    if ((ms * next) / allowed > profile.longestDispatchMs) {
      const estimate = `about ${formatDuration((ms * total) / allowed)}`;
      const limit = formatDuration(profile.longestDispatchMs);
      throw SourceError.at(
        entry.span,
        `one dispatch of ${entry.name} would hold the device for ${estimate}, past the limit of ${limit}. Give it a smaller job in the run block.`,
      );
    }
    if (allowed === total) return ms;
    allowed = next;
  }
}

/** The same, for the inputs of a plan. */
export function probe(rig: Rig, guard: Guard, inputs: Inputs, first?: number): Promise<number> {
  const { kernel, workgroups } = inputs.plan;
  const trial = { entry: kernel.entry, workgroups, loopBudget: kernel.settings.values.loopBudget };
  return probeCopies(rig, guard, inputs, trial, first);
}

export class EndlessLoopError extends SourceError {}

export function endlessLoop({ start, end }: Span, budget: number): EndlessLoopError {
  const advice = 'Check its bound and the inputs, or raise loopBudget in the run block.';
  const message = `this loop was still going after ${formatNumber(budget)} iterations in one invocation. ${advice}`;
  return new EndlessLoopError([{ start, end, message }]);
}
