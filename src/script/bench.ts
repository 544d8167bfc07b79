import { readBuffer } from '../device/submit.ts';
import { timeCalls } from '../kernel/bench/calls.ts';
import { gbPerSecond } from '../kernel/bench/ceiling.ts';
import { slotBytes } from '../kernel/bench/inputs.ts';
import { compileGuard, probeCopies } from '../kernel/bench/probe.ts';
import { type Rig, stage } from '../kernel/bench/rig.ts';
import { timeWorkload, type Workload } from '../kernel/bench/time.ts';
import { compileModule, compilePipeline } from '../kernel/compile.ts';
import type { DescribedLaunch } from '../kernel/launch/describe.ts';
import { FAULT } from '../kernel/launch/source.ts';
import { sum } from '../layout/arithmetic.ts';
import { ArgumentError } from '../layout/errors.ts';
import type { BenchResult, BufferReport } from '../protocol/results.ts';
import { countBytes } from '../trace/bytes.ts';
import { sizeOf } from '../trace/target.ts';
import type { BufferBinding } from '../wgsl/shader.ts';
import { usageOf } from '../wgsl/usage.ts';
import type { BenchOptions, CallsOptions } from './api.ts';
import { type Input, LaunchCopies } from './copies.ts';

export type Timed = Omit<BenchResult, 'peakGbPerSecond'>;

/** A script leaves nothing to guess, and checks its own outputs. */
const NOTHING_MORE = { assumed: [], guesses: [], inputs: {}, outputs: {}, checks: [] };

/** Times a launch just as a shader's own benchmark does, but on the script's data. Spans are in the linked source. */
export async function benchLaunch(rig: Rig, launch: DescribedLaunch, options: BenchOptions = {}): Promise<Timed> {
  const { device } = rig;
  const { entry, overrides, workgroups } = launch;
  const { name = entry.name, bytes: declared, loopBudget } = options;
  if (declared !== undefined) requireBytes(declared);
  if (workgroups.includes(0)) throw new ArgumentError('there is nothing to time in a grid of no workgroups');
  const pipeline = await compilePipeline(device, await compileModule(device, entry.shader.source), entry, overrides);

  const mentioned = inputsOf(launch);
  const roughMs = await tryOut(stage(rig, 0, 0.2), launch, mentioned, loopBudget);
  const counts = await countBytes(stage(rig, 0.2, 0.3), { ...launch, loopBudget });
  // Accessors reach their memory through a pointer, so only a run tells an output from an input that is updated.
  const inputs = mentioned.map((input) => {
    const counted = counts?.bindings.find((binding) => binding.name === input.name);
    return counted ? { ...input, reads: counted.read > 0 } : input;
  });

  const sizes = inputs.map(({ original }) => sizeOf(original));
  const updatesTexture = entry.bindings.some(({ type }) => type.kind === 'texture' && type.access === 'read_write');
  const workload: Workload = {
    name,
    footprintBytes: Math.max(sum(sizes), 1),
    isRepeatable: !updatesTexture && !inputs.some(({ reads, writes }) => reads && writes),
    mostCopies: updatesTexture ? 1 : device.limits.maxBufferSize / slotBytes(Math.max(...sizes, 1)),
    roughMs,
    create: (count) => LaunchCopies.create(device, launch, inputs, count, pipeline),
  };
  const timing = await timeWorkload(stage(rig, 0.3, 1), workload);
  const bytes = declared ?? counts?.bytes ?? sum(inputs.map(({ reads, writes }, i) => sizes[i]! * (+reads + +writes)));
  return {
    ...NOTHING_MORE,
    entry: entry.name,
    name,
    ...timing,
    bytes,
    bytesFrom: declared ? 'declared' : counts ? 'measured' : 'bound',
    requestedBytes: counts?.requestedBytes ?? null,
    gbPerSecond: bytes === 0 ? null : gbPerSecond(bytes, timing.medianMs),
    outOfBounds: counts?.bindings.flatMap(({ name, outOfBounds }) => (outOfBounds > 0 ? name : [])) ?? [],
    workgroups,
    workgroupSize: entry.workgroupSize(overrides),
    buffers: buffersOf(launch),
  };
}

/** Times library calls back to back, so with a warm cache. */
export async function benchCalls(rig: Rig, name: string, calls: () => unknown, options?: CallsOptions): Promise<Timed> {
  const bytes = options?.bytes;
  requireBytes(bytes);
  const timing = await timeCalls(rig, calls, { prepare: options?.prepare, message: `Timing ${name}` });
  return {
    ...NOTHING_MORE,
    entry: name,
    name,
    ...timing,
    warmMs: timing.medianMs,
    bytes,
    bytesFrom: 'declared',
    requestedBytes: null,
    gbPerSecond: gbPerSecond(bytes, timing.medianMs),
    outOfBounds: [],
    buffers: [],
  };
}

function requireBytes(bytes: unknown): asserts bytes is number {
  if (typeof bytes === 'number' && bytes > 0 && bytes < Infinity) return;
  throw new ArgumentError('bench needs { bytes }: a number above 0, of the bytes that one run reads and writes');
}

function inputsOf({ entry, resources, internal }: DescribedLaunch): Input[] {
  return entry.resources.flatMap((binding) => {
    const original = resources.get(binding.name)!;
    if (internal.has(binding.name) || !('buffer' in original)) return [];
    return { name: binding.name, original, ...usageOf(entry, binding) };
  });
}

/** Shows that the kernel ends soon, and that no accessor goes out of bounds. Gives its time under the guard. */
async function tryOut(
  rig: Rig,
  launch: DescribedLaunch,
  inputs: readonly Input[],
  loopBudget?: number,
): Promise<number> {
  const { device } = rig;
  using copies = await LaunchCopies.create(device, launch, inputs, 1);
  const ms = await probeCopies(rig, await compileGuard(device, launch.entry, launch.overrides), copies, {
    ...launch,
    loopBudget,
  });
  const fault = (launch.resources.get(FAULT) as GPUBufferBinding | undefined)?.buffer;
  if (fault) {
    const words = await readBuffer(device, fault);
    launch.checkFault(new Uint32Array(words));
  }
  return ms;
}

function buffersOf({ entry, resources, arguments: bound }: DescribedLaunch): BufferReport[] {
  return bound.map(({ name, binding: holder, lead, layout }) => {
    const { group, binding, usage } = entry.bindings.find((each) => each.name === holder) as BufferBinding;
    return {
      name,
      group,
      binding,
      usage,
      layout,
      offset: lead,
      bytes: sizeOf(resources.get(holder) as GPUBufferBinding),
    };
  });
}
