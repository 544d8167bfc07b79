// What one dispatch wrote, kept on the device.
import { Arena } from '../device/arena.ts';
import { encodePass } from '../device/dispatch.ts';
import { submit } from '../device/submit.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import type { Run } from '../kernel/bench/size.ts';
import type { ScalarRun } from '../plan/contents.ts';
import type { RunPlan } from '../plan/plan.ts';
import { bytesOfTexture } from '../plan/textures.ts';
import { type Cell, cellOfBuffer, cellOfTexture } from './cells.ts';

export interface Output {
  /** A texture's texels lie in it as they did on their way in. */
  readonly buffer: GPUBuffer;
  /** Where its scalars lie. */
  readonly contents: readonly ScalarRun[];
  readonly format?: GPUTextureFormat;
  readonly cellAt: (offset: number) => Cell;
}

export class Outputs implements Disposable {
  /** By the name of the binding. */
  readonly all = new Map<string, Output>();
  readonly #arena: Arena;

  private constructor(
    readonly device: GPUDevice,
    readonly plan: RunPlan,
  ) {
    this.#arena = new Arena(device);
  }

  /** Runs the kernel once, on inputs of its own. */
  static of(device: GPUDevice, { plan, pipeline }: Run): Promise<Outputs> {
    return Outputs.#take(device, plan, pipeline);
  }

  /** The same bindings, as they are before the kernel runs. */
  static before(device: GPUDevice, plan: RunPlan): Promise<Outputs> {
    return Outputs.#take(device, plan);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  static async #take(device: GPUDevice, plan: RunPlan, pipeline?: GPUComputePipeline): Promise<Outputs> {
    using inputs = await Inputs.create(device, plan);
    const outputs = new Outputs(device, plan);
    try {
      await submit(device, (encoder) => {
        if (pipeline) encodePass(encoder, [inputs.dispatch(pipeline)]);
        outputs.#copyFrom(encoder, inputs);
      });
      return outputs;
    } catch (error) {
      outputs[Symbol.dispose]();
      throw error;
    }
  }

  #copyFrom(encoder: GPUCommandEncoder, { bound, resources }: Inputs): void {
    const { kernel, buffers, textures } = this.plan;
    for (const { report, contents } of buffers.filter(({ writes }) => writes)) {
      const { name, bytes } = report;
      const buffer = this.#arena.buffer(bytes, undefined, name);
      encoder.copyBufferToBuffer(bound.get(name)!.buffer, 0, buffer, 0, bytes);
      this.all.set(name, { buffer, contents, cellAt: (offset) => cellOfBuffer(kernel.entry, report, offset) });
    }
    for (const texture of textures.filter(({ writes }) => writes)) {
      const { name, bytesPerRow, size, contents, format } = texture;
      const buffer = this.#arena.buffer(bytesOfTexture(texture), undefined, name);
      const source = resources.get(name) as { texture: GPUTexture };
      encoder.copyTextureToBuffer(source, { buffer, bytesPerRow, rowsPerImage: size[1] }, [...size]);
      this.all.set(name, { buffer, contents, format, cellAt: (offset) => cellOfTexture(texture, offset) });
    }
  }
}
