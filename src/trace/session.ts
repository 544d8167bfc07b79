import { Arena } from '../device/arena.ts';
import { bindGroupsOf, type Dispatch, encodePass } from '../device/dispatch.ts';
import { BufferUsage } from '../device/flags.ts';
import { limitsOf } from '../device/limits.ts';
import { checked, DeviceError } from '../device/scope.ts';
import { readBuffer, submit, submitAndRead } from '../device/submit.ts';
import { ceilDiv, clamp, product } from '../layout/arithmetic.ts';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import { formatDuration, formatNumber } from '../layout/units.ts';
import { DEFAULT_LOOP_BUDGET, endlessLoop } from '../kernel/bench/probe.ts';
import type { Rig } from '../kernel/bench/rig.ts';
import { compileModule, compilePipeline } from '../kernel/compile.ts';
import { type BufferBinding, isStorage } from '../wgsl/shader.ts';
import type { Region } from './regions.ts';
import { SPENT_WORD } from './rewrite/frame.ts';
import type { Instrument } from './rewrite/hooks.ts';
import { rewrite, type Rewritten } from './rewrite/rewrite.ts';
import { Scratch } from './scratch.ts';
import { type BoundBuffer, sizeOf, type Target } from './target.ts';

/** A trace times nothing. */
export type TraceRig = Pick<Rig, 'device' | 'profile' | 'checkpoint'>;

/** Each submission runs as many workgroups as should fit in this time, but at most `MAX_GROWTH` times the last. */
const SLICE_MS = 100;
const MAX_GROWTH = 64;
/** A GPU runs many workgroups in the time of one, so slices go on doubling until they take this long. */
const LONG_SLICE_MS = 400;

/** An iteration that records may take 10 µs, so the loop budget starts here, and grows only while time allows. */
const FIRST_BUDGET = 2 ** 14;
const BUDGET_GROWTH = 8;

export interface Pass {
  readonly message: string;
  /** The instrument's settings. */
  readonly settings?: readonly number[];
  /** Zeroed at the start. */
  readonly fresh: readonly Region[];
  /** Records of which each workgroup has its own, with room for so many. They are zeroed for each slice. */
  readonly perSlice?: { readonly region: Region; readonly workgroups: number };
  /** The pass fails as soon as it looks like taking longer. */
  readonly patienceMs?: number;
}

interface Compiled extends Rewritten {
  readonly pipeline: GPUComputePipeline;
  readonly host?: BufferBinding;
}

/** An instrumented kernel on the device, with its own copy of all that it writes. */
export class Session implements Disposable {
  readonly arena: Arena;
  readonly scratch: Scratch;
  readonly #settings: GPUBuffer;
  readonly #bindGroups: GPUBindGroup[];
  #budget = FIRST_BUDGET;
  #proven = 1;

  private constructor(
    private readonly rig: TraceRig,
    private readonly target: Target,
    private readonly compiled: Compiled,
    instrument: Instrument,
    arena: Arena,
  ) {
    const { pipeline, bindings, host } = compiled;
    this.arena = arena;
    this.scratch = new Scratch(arena, target, instrument.regions.bytes, host);
    this.#settings = arena.buffer(16 * (1 + (instrument.settings || 1)), BufferUsage.UNIFORM | BufferUsage.COPY_DST);
    const own = (host ? [this.#settings] : [this.#settings, this.records]).map((buffer, i) => ({
      group: 0,
      binding: bindings[i]!,
      resource: { buffer },
    }));
    this.#bindGroups = bindGroupsOf(rig.device, pipeline, [...this.scratch.entries(), ...own]);
  }

  static async open(rig: TraceRig, target: Target, instrument: Instrument): Promise<Session> {
    const compiled = await compile(rig.device, target, instrument);
    const arena = new Arena(rig.device);
    try {
      return await checked(rig.device, () => new Session(rig, target, compiled, instrument, arena));
    } catch (error) {
      arena[Symbol.dispose]();
      throw error;
    }
  }

  get records(): GPUBuffer {
    return this.scratch.records;
  }

  /** Runs the whole dispatch on its first inputs, in slices of workgroups that each hold the device only briefly. */
  async run(pass: Pass): Promise<void> {
    const { device, profile, checkpoint } = this.rig;
    const { entry, loopBudget = DEFAULT_LOOP_BUDGET } = this.target.launch;
    const total = product(this.target.workgroups);
    const began = performance.now();
    const tooSlow = (ms: number): SourceError =>
      SourceError.at(
        entry.span,
        `following the accesses of ${entry.name} would hold the device for about ${formatDuration(ms)}. Give it a smaller job in the run block.`,
      );

    for (let done = 0, wanted = this.#proven; done < total;) {
      checkpoint(`${pass.message}: ${formatNumber(done)} of ${formatNumber(total)} workgroups`, done / total);
      const count = Math.min(wanted, total - done, pass.perSlice?.workgroups ?? total);
      const budget = Math.min(this.#budget, loopBudget);
      if (done === 0) await this.#reset(pass);
      device.queue.writeBuffer(
        this.#settings,
        0,
        Uint32Array.from([budget, done, done + count, 0, ...(pass.settings ?? [])]),
      );
      const before = performance.now();
      const loop = this.compiled.loops[(await this.#slice(count, pass)) - 1];
      const ms = performance.now() - before;

      if (loop) {
        if (budget === loopBudget) throw endlessLoop(loop, budget);
        // If a larger budget might hold the device too long, one workgroup first shows what it costs.
        if (ms * BUDGET_GROWTH <= profile.longestDispatchMs) this.#budget *= BUDGET_GROWTH;
        else if (count === 1 || (this.#proven === 1 && done > 0)) {
          const state = `this loop was still going after ${formatNumber(budget)} iterations in one invocation`;
          throw SourceError.at(
            loop,
            `${state}, and following it further would hold the device too long. Check its bound and the inputs.`,
          );
        }
        [done, wanted, this.#proven] = [0, 1, 1];
        continue;
      }
      done += count;
      if (ms < LONG_SLICE_MS) this.#proven = Math.max(this.#proven, count);
      wanted = count * clamp(Math.floor(SLICE_MS / ms), ms < LONG_SLICE_MS ? 2 : 1, MAX_GROWTH);
      const expected = performance.now() - began + (ms * (total - done)) / count;
      if (wanted === count && done > count && expected > (pass.patienceMs ?? Infinity)) throw tooSlow(expected);
    }
  }

  async read({ at, words }: Region): Promise<Uint32Array> {
    return new Uint32Array(await this.#download({ buffer: this.records, offset: at * 4, size: words * 4 }));
  }

  /** What a writable buffer holds after a run. */
  contentsOf(binding: string): Promise<ArrayBuffer> {
    return this.#download(this.scratch.copies.get(binding) as BoundBuffer);
  }

  [Symbol.dispose](): void {
    this.arena[Symbol.dispose]();
  }

  async #download(range: BoundBuffer): Promise<ArrayBuffer> {
    const size = sizeOf(range);
    if (size === 0) return new ArrayBuffer(0);
    return readBuffer(this.rig.device, range.buffer, range.offset ?? 0, size);
  }

  async #reset({ fresh }: Pass): Promise<void> {
    await submit(this.rig.device, (encoder) => {
      for (const region of [{ at: SPENT_WORD, words: 1 }, ...fresh]) this.#clear(encoder, region);
      this.scratch.restore(encoder);
    });
    await this.rig.device.queue.onSubmittedWorkDone();
  }

  /** Returns 1 + the index of a loop that spent the budget, or 0. */
  async #slice(count: number, { perSlice }: Pass): Promise<number> {
    const { device } = this.rig;
    const rows = ceilDiv(count, limitsOf(device).workgroupsPerAxis);
    const workgroups = [ceilDiv(count, rows), rows, 1] as const;
    const { immediates } = this.target.launch;
    const dispatch: Dispatch = {
      pipeline: this.compiled.pipeline,
      bindGroups: this.#bindGroups,
      workgroups,
      immediates,
    };
    const spent = await submitAndRead(device, 4, (encoder, staging) => {
      if (perSlice)
        this.#clear(encoder, { ...perSlice.region, words: (perSlice.region.words / perSlice.workgroups) * count });
      encodePass(encoder, [dispatch]);
      encoder.copyBufferToBuffer(this.records, SPENT_WORD * 4, staging, 0, 4);
    });
    return new Uint32Array(spent)[0]!;
  }

  #clear(encoder: GPUCommandEncoder, { at, words }: Region): void {
    encoder.clearBuffer(this.records, at * 4, words * 4);
  }
}

/** The bindings that could hold the records, best first, where the kernel leaves no slot for them. */
function hostsOf({ limits }: GPUDevice, { launch }: Target): BufferBinding[] {
  const storage = launch.entry.bindings.filter((it): it is BufferBinding => it.kind === 'buffer' && isStorage(it));
  if (storage.length < limits.maxStorageBuffersPerShaderStage) return [];
  const size = ({ name }: BufferBinding): number => sizeOf(launch.resources.get(name) as BoundBuffer);
  // Making a read-only binding writable costs its loads their uniformity, and the compiler may refuse that.
  return storage.sort((a, b) => Number(a.usage === 'read') - Number(b.usage === 'read') || size(a) - size(b));
}

/** The most bytes that the records of a target can take. */
export function roomFor(device: GPUDevice, target: Target): number {
  const { bindingBytes, bufferBytes } = limitsOf(device);
  const sizes = hostsOf(device, target).map(({ name }) => sizeOf(target.launch.resources.get(name) as BoundBuffer));
  const most = Math.min(bindingBytes, bufferBytes);
  return most - Math.max(0, ...sizes.filter((size) => size <= Math.max(most / 2, Math.min(...sizes))));
}

async function compile(device: GPUDevice, target: Target, instrument: Instrument): Promise<Compiled> {
  const { entry, resources } = target.launch;
  const { bindingBytes, bufferBytes } = limitsOf(device);
  const hosts = hostsOf(device, target);
  let refusal = 'its records do not fit in one binding';
  for (const host of hosts.length > 0 ? hosts : [undefined]) {
    const shared = host ? sizeOf(resources.get(host.name) as BoundBuffer) : 0;
    if (instrument.regions.bytes + shared > Math.min(bindingBytes, bufferBytes)) continue;
    for (const shareBudget of [true, false]) {
      const rewritten = rewrite(target, instrument, { shareBudget, host });
      try {
        const module = await compileModule(device, rewritten.code);
        return {
          ...rewritten,
          host,
          pipeline: await compilePipeline(device, module, rewritten.stage, target.overrides),
        };
      } catch (error) {
        if (!(error instanceof SourceError || error instanceof DeviceError)) throw error;
        refusal = error.message;
      }
    }
  }
  throw new UntraceableError(`${entry.name} cannot be instrumented on this device: ${refusal}`);
}

export class UntraceableError extends GpuMemoryError {
  override readonly name = 'UntraceableError';
}
