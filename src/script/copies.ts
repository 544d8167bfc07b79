import { Arena } from '../device/arena.ts';
import { bindGroupsOf, type Dispatch } from '../device/dispatch.ts';
import { BufferUsage, DATA_USAGE } from '../device/flags.ts';
import { checked } from '../device/scope.ts';
import { submit } from '../device/submit.ts';
import { slotBytes } from '../kernel/bench/inputs.ts';
import type { Copies } from '../kernel/bench/time.ts';
import type { DescribedLaunch } from '../kernel/launch/describe.ts';
import { ArgumentError } from '../layout/errors.ts';
import { bindable } from '../trace/scratch.ts';
import { sizeOf } from '../trace/target.ts';
import type { Usage } from '../wgsl/usage.ts';

/** One of a launch's buffers that holds the script's data. */
export interface Input extends Usage {
  readonly name: string;
  readonly original: GPUBufferBinding;
}

/** Copies of a script's launch. All of one input's are in one buffer, so that no two dispatches overlap. */
export class LaunchCopies implements Copies {
  runs: Copies['runs'] = [];
  readonly #arena: Arena;
  readonly #rings = new Map<Input, GPUBuffer>();

  private constructor(
    device: GPUDevice,
    private readonly launch: DescribedLaunch,
    readonly count: number,
  ) {
    this.#arena = new Arena(device);
  }

  static async create(
    device: GPUDevice,
    launch: DescribedLaunch,
    inputs: readonly Input[],
    count: number,
    pipeline?: GPUComputePipeline,
  ): Promise<LaunchCopies> {
    const copies = new LaunchCopies(device, launch, count);
    try {
      await submit(device, (encoder) => inputs.forEach((input) => copies.#add(encoder, input)));
      const bind = (_: unknown, copy: number): Dispatch[] => (pipeline ? [copies.dispatch(pipeline, copy)] : []);
      copies.runs = await checked(device, () => Array.from({ length: count }, bind));
      return copies;
    } catch (error) {
      copies[Symbol.dispose]();
      throw error;
    }
  }

  get output(): GPUBuffer | undefined {
    return [...this.#rings].find(([{ writes }]) => writes)?.[1];
  }

  restore(encoder: GPUCommandEncoder, count = this.count): void {
    for (const input of this.#rings.keys()) if (input.reads && input.writes) this.#populate(encoder, input, count);
  }

  dispatch(pipeline: GPUComputePipeline, copy = 0, extra: readonly GPUBindGroupEntry[] = []): Dispatch {
    const { entry, resources, workgroups, immediates } = this.launch;
    const own = new Map(resources);
    for (const [{ name, original }, buffer] of this.#rings) {
      own.set(name, { buffer, offset: copy * slotBytes(sizeOf(original)), size: sizeOf(original) });
    }
    const bindGroups = bindGroupsOf(this.#arena.device, pipeline, [
      ...extra.map((entry) => ({ ...entry, group: 0 })),
      ...entry.resources.map((binding) => ({ ...binding, resource: bindable(binding, own.get(binding.name)!) })),
    ]);
    return { pipeline, bindGroups, workgroups, immediates };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  #add(encoder: GPUCommandEncoder, input: Input): void {
    const { name, original, writes } = input;
    const canCopy = original.buffer.usage & BufferUsage.COPY_SRC;
    if (writes && !canCopy) throw new ArgumentError(`bench runs on a copy of ${name}: give its buffer COPY_SRC usage`);
    if (!writes && (!canCopy || this.count === 1)) return;
    const size = (this.count - 1) * slotBytes(sizeOf(original)) + sizeOf(original);
    this.#rings.set(input, this.#arena.buffer(size, DATA_USAGE | BufferUsage.UNIFORM, name));
    this.#populate(encoder, input, this.count);
  }

  #populate(encoder: GPUCommandEncoder, input: Input, count: number): void {
    const { buffer, offset = 0 } = input.original;
    const size = sizeOf(input.original);
    for (let copy = 0; copy < count; copy++) {
      encoder.copyBufferToBuffer(buffer, offset, this.#rings.get(input)!, copy * slotBytes(size), size);
    }
  }
}
