import { Arena } from '../../device/arena.ts';
import { bindGroupsOf, type Dispatch } from '../../device/dispatch.ts';
import { BufferUsage, DATA_USAGE } from '../../device/flags.ts';
import { readBuffer, submit } from '../../device/submit.ts';
import { roundUp } from '../../layout/arithmetic.ts';
import { sharedName } from '../../plan/passes.ts';
import type { RunPlan } from '../../plan/plan.ts';
import type { SamplerPlan } from '../../plan/textures.ts';
import { initialize } from './generate.ts';
import { TextureCopies } from './textures.ts';

/** No device asks more of a binding's offset. */
const SLOT_ALIGNMENT = 256;

export const slotBytes = (bytes: number): number => roundUp(bytes, SLOT_ALIGNMENT);

type Resource = GPUBufferBinding | { texture: GPUTexture } | { sampler: GPUSampler };

interface Ring {
  readonly plan: RunPlan['buffers'][number];
  /** The contents as asked for. */
  readonly pristine: GPUBuffer;
  /**
   * Every copy, in one buffer. WebGPU orders work by whole buffers, so dispatches that write different copies
   * still run one after another, and cannot flatter each other by overlapping.
   */
  readonly copies: GPUBuffer;
}

/** Some identical copies of everything that a kernel binds. */
export class Inputs implements Disposable {
  /** Filled on the device as a buffer is, and then read back, since a pass takes it from the host. */
  immediates?: ArrayBuffer;
  readonly #arena: Arena;
  readonly #rings: Ring[] = [];
  readonly #textures: TextureCopies[] = [];

  private constructor(
    readonly device: GPUDevice,
    readonly plan: RunPlan,
    readonly count: number,
  ) {
    this.#arena = new Arena(device);
  }

  static async create(device: GPUDevice, plan: RunPlan, count = 1): Promise<Inputs> {
    const inputs = new Inputs(device, plan, count);
    try {
      await submit(device, (encoder) => {
        for (const buffer of plan.buffers) inputs.#add(encoder, buffer);
        for (const texture of plan.textures) {
          const seed = sharedName(plan.kernel, texture.name);
          inputs.#textures.push(new TextureCopies(inputs.#arena, encoder, texture, count, seed));
        }
      });
      const immediate = inputs.#rings.find(({ plan }) => plan.report.usage === 'immediate')?.pristine;
      if (immediate) inputs.immediates = await readBuffer(device, immediate);
      return inputs;
    } catch (error) {
      inputs[Symbol.dispose]();
      throw error;
    }
  }

  /** A buffer that the kernel writes, if it writes any. */
  get output(): GPUBuffer | undefined {
    return this.#rings.find(({ plan }) => plan.writes)?.copies;
  }

  /** What each binding holds before any dispatch, by name, for a run that leaves it alone. */
  get resources(): Map<string, Resource> {
    return new Map<string, Resource>([
      ...this.#rings.map(({ plan, pristine }) => [plan.report.name, { buffer: pristine }] as const),
      ...this.#textures.map(({ plan, textures }) => [plan.name, { texture: textures[0]! }] as const),
      ...this.plan.samplers.map((plan) => [plan.name, { sampler: this.#sampler(plan) }] as const),
    ]);
  }

  /** Where the first copy of each buffer lies, by name. */
  get bound(): Map<string, Required<GPUBufferBinding>> {
    return new Map(
      this.#rings.map(({ plan, copies }) => [plan.report.name, { buffer: copies, offset: 0, size: plan.report.bytes }]),
    );
  }

  /** Undoes, in the first `count` copies, whatever the kernel wrote that it might read. */
  restore(encoder: GPUCommandEncoder, count = this.count): void {
    for (const ring of this.#rings) if (ring.plan.reads && ring.plan.writes) populate(encoder, ring, count);
    for (const texture of this.#textures) texture.restore(encoder, count);
  }

  /** @param extra more entries for group 0 */
  dispatch(pipeline: GPUComputePipeline, copy = 0, extra: readonly GPUBindGroupEntry[] = []): Dispatch {
    const buffers = this.#rings.flatMap(({ plan, copies }) => {
      const { group, binding, bytes, usage } = plan.report;
      const resource = { buffer: copies, offset: copy * slotBytes(bytes), size: bytes };
      return usage === 'immediate' ? [] : { group, binding, resource };
    });
    const bindGroups = bindGroupsOf(this.device, pipeline, [
      ...extra.map((entry) => ({ ...entry, group: 0 })),
      ...buffers,
      ...this.#textures.map((texture) => ({ ...texture.plan, resource: texture.view(copy) })),
      ...this.plan.samplers.map((sampler) => ({ ...sampler, resource: this.#sampler(sampler) })),
    ]);
    return { pipeline, bindGroups, workgroups: this.plan.workgroups, immediates: this.immediates };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  #sampler({ comparison }: SamplerPlan): GPUSampler {
    const compare = comparison ? 'less' : undefined;
    return this.device.createSampler({ minFilter: 'linear', magFilter: 'linear', compare });
  }

  #add(encoder: GPUCommandEncoder, plan: Ring['plan']): void {
    const { name, bytes } = plan.report;
    const create = (size: number): GPUBuffer => this.#arena.buffer(size, DATA_USAGE | BufferUsage.UNIFORM, name);
    const pristine = create(bytes);
    initialize(this.#arena, encoder, pristine, plan, sharedName(this.plan.kernel, name));
    const inPlace = this.count === 1 && !(plan.reads && plan.writes);
    const ring = { plan, pristine, copies: inPlace ? pristine : create((this.count - 1) * slotBytes(bytes) + bytes) };
    if (!inPlace) populate(encoder, ring, this.count);
    this.#rings.push(ring);
  }
}

function populate(encoder: GPUCommandEncoder, { pristine, copies }: Ring, count: number): void {
  for (let copy = 0; copy < count; copy++) {
    encoder.copyBufferToBuffer(pristine, 0, copies, copy * slotBytes(pristine.size), pristine.size);
  }
}
