// What one dispatch wrote, kept on the device.
import { Arena } from '../device/arena.ts';
import { encodePass } from '../device/dispatch.ts';
import { submit } from '../device/submit.ts';
import type { Run } from '../kernel/bench/size.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import type { ScalarRun } from '../plan/contents.ts';
import { bytesOfTexture } from '../plan/textures.ts';

export interface Output {
  /** A texture's texels lie in it as they did on their way in. */
  readonly buffer: GPUBuffer;
  /** Where its scalars lie. */
  readonly contents: readonly ScalarRun[];
  readonly format?: GPUTextureFormat;
}

export class Outputs implements Disposable {
  /** By the name of the binding. */
  readonly all = new Map<string, Output>();
  readonly #arena: Arena;

  private constructor(readonly device: GPUDevice) {
    this.#arena = new Arena(device);
  }

  /** Runs the kernel once, on inputs of its own. */
  static async of(device: GPUDevice, { plan, pipeline }: Run): Promise<Outputs> {
    using inputs = await Inputs.create(device, plan);
    const outputs = new Outputs(device);
    const keep = (name: string, bytes: number, output: Omit<Output, 'buffer'>): GPUBuffer => {
      const buffer = outputs.#arena.buffer(bytes, undefined, name);
      outputs.all.set(name, { ...output, buffer });
      return buffer;
    };
    try {
      await submit(device, (encoder) => {
        encodePass(encoder, [inputs.dispatch(pipeline)]);
        const { bound, resources } = inputs;
        for (const { report, contents } of plan.buffers.filter(({ writes }) => writes)) {
          const { name, bytes } = report;
          encoder.copyBufferToBuffer(bound.get(name)!.buffer, 0, keep(name, bytes, { contents }), 0, bytes);
        }
        for (const texture of plan.textures.filter(({ writes }) => writes)) {
          const { name, bytesPerRow, size, contents, format } = texture;
          const buffer = keep(name, bytesOfTexture(texture), { contents, format });
          const source = resources.get(name) as { texture: GPUTexture };
          encoder.copyTextureToBuffer(source, { buffer, bytesPerRow, rowsPerImage: size[1] }, [...size]);
        }
      });
      return outputs;
    } catch (error) {
      outputs[Symbol.dispose]();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
