import { isFloat } from '../layout/values.ts';
import type { Guess, Triple } from '../protocol/results.ts';
import { settingName, settingText } from '../protocol/summary.ts';
import type { Overrides } from '../wgsl/constants.ts';
import { type Usage, usageOf } from '../wgsl/usage.ts';
import { type BufferPlan, planBuffer } from './buffers.ts';
import { defaultPattern } from './contents.ts';
import { readGiven } from './given.ts';
import { Guesser } from './guess/guesser.ts';
import { GuessRecord } from './guess/record.ts';
import type { Kernel } from './kernels.ts';
import { givenOverrides, shapingOverrides } from './overrides.ts';
import { axisCountOf, planTexture, type SamplerPlan, type TexturePlan } from './textures.ts';

/** Everything about one dispatch of a kernel that can be settled without a device. */
export interface RunPlan {
  readonly kernel: Kernel;
  readonly overrides: Overrides;
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
  readonly buffers: readonly (BufferPlan & Usage)[];
  readonly textures: readonly (TexturePlan & Usage)[];
  readonly samplers: readonly SamplerPlan[];
  /** With these in the run block, the kernel gets this very plan. */
  readonly guesses: readonly Guess[];
  /** The same, a line each. */
  readonly assumed: readonly string[];
  readonly scale: number;
  /** Whether another `scale` gives another plan. */
  readonly scales: boolean;
}

const guessers = new WeakMap<Kernel, Guesser>();

/** @param scale where nothing sets the size of the job, it has about 2^scale invocations */
export function planRun(kernel: Kernel, scale: number, { isRagged = false } = {}): RunPlan {
  const { entry, settings } = kernel;
  const given = givenOverrides(kernel);
  const shaping = { ...given, ...shapingOverrides(kernel, given) };
  const workgroupSize = entry.workgroupSize(shaping);
  const known = { ...readGiven(kernel, workgroupSize, 2 ** scale), isRagged };
  if (!guessers.has(kernel)) guessers.set(kernel, new Guesser(entry, shaping));
  const guessed = guessers.get(kernel)!.guess(known, 2 ** scale);
  const record = new GuessRecord(guessed, 2 ** scale);

  const [x = 1, y = 1, z = 1] = guessed.workgroups;
  if (!settings.values.workgroups && !settings.values.threads)
    record.note(['workgroups'], z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]);
  const open = entry.overrides.filter(({ name, hasDefault }) => !hasDefault && !Object.hasOwn(given, name));
  const overrides = { ...given, ...Object.fromEntries(open.map(({ name }) => [name, record.override(name, shaping)])) };

  const [buffers, textures, samplers] = [[], [], []] as [
    (BufferPlan & Usage)[],
    (TexturePlan & Usage)[],
    SamplerPlan[],
  ];
  for (const binding of entry.bindings) {
    const usage = usageOf(entry, binding);
    if (binding.kind === 'buffer') {
      buffers.push({
        ...usage,
        ...planBuffer(
          binding,
          settings,
          () => record.arrayShape(binding),
          (run) => record.pattern(binding, run),
        ),
      });
    } else if (binding.type.kind === 'texture') {
      const axes = axisCountOf(binding.type);
      textures.push({
        ...usage,
        ...planTexture(binding, binding.type, settings, () => record.textureShape(binding, axes)),
      });
    } else {
      const { name, group, type } = binding;
      samplers.push({ name, group, binding: binding.binding, comparison: type.comparison });
    }
  }

  const guesses = [...record.guesses, ...heldGuessesOf(kernel)];
  const assumed = guesses.map(describeGuess);
  return {
    kernel,
    overrides,
    workgroupSize,
    workgroups: [x, y, z],
    buffers,
    textures,
    samplers,
    guesses,
    assumed,
    scale,
    scales: guessed.scales,
  };
}

const heldGuessesOf = ({ held = [], entry, settings }: Kernel): Guess[] =>
  held.filter(
    (guess): guess is Guess =>
      typeof guess.value !== 'string' &&
      settings.has(guess.path) &&
      entry.bindings.some(({ name }) => name === guess.path[1]),
  );

/** Settings that put one number in every array of integers that the run block leaves open. */
export function integerFills({ kernel, buffers }: RunPlan, value: number): Guess[] {
  const fills = buffers.flatMap(({ report: { name }, contents, reads }) => {
    const isOpen = reads && !['fill', 'value', 'file'].some((key) => kernel.settings.has(['buffers', name, key]));
    const runs = contents.filter(({ type, axes, lane }) => isOpen && !isFloat(type) && axes.length > 0 && !lane);
    return runs.map(({ member }) => ['buffers', name, 'fill', ...member]);
  });
  return fills.map((path) => ({ path, value }));
}

/** How many invocations a ragged job lacks along each axis. */
const RAGGED_BY = 3;

/** The same job for a few invocations fewer than fill its workgroups, with arrays to match. Undefined unless its size was a guess. */
export function raggedPlan({ kernel, workgroups, workgroupSize, scale, scales }: RunPlan): RunPlan | undefined {
  if (!scales || workgroupSize.every((side) => side === 1)) return undefined;
  const threads = workgroupSize.map((side, axis) => workgroups[axis]! * side - Math.min(RAGGED_BY, side - 1));
  const guess = { path: ['threads'], value: threads };
  const plan = planRun({ ...kernel, settings: kernel.settings.with([guess]) }, scale, { isRagged: true });
  return { ...plan, guesses: [guess, ...plan.guesses], assumed: [describeGuess(guess), ...plan.assumed] };
}

/** Throws what `planRun` would for a mistake in the run block, in a small part of the time. */
export function checkSettings(kernel: Kernel): void {
  givenOverrides(kernel);
  for (const binding of kernel.entry.bindings) {
    if (binding.kind === 'buffer') planBuffer(binding, kernel.settings, () => [1], defaultPattern);
    else if (binding.type.kind === 'texture') {
      const shape = Array<number>(axisCountOf(binding.type)).fill(1);
      planTexture(binding, binding.type, kernel.settings, () => shape);
    }
  }
}

const describeGuess = ({ path, value }: Guess): string => `${settingName(path)}: ${settingText(value)}`;
