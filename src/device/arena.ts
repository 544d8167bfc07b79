import { DATA_USAGE } from './flags.ts';

/** Buffers and textures that are freed together, as by `using`. */
export class Arena implements Disposable {
  readonly #resources: (GPUBuffer | GPUTexture)[] = [];

  constructor(readonly device: GPUDevice) {}

  buffer(size: number, usage: number = DATA_USAGE, label?: string): GPUBuffer {
    return this.#keep(this.device.createBuffer({ size, usage, label }));
  }

  /** A buffer that starts out holding `words`. */
  upload(words: Uint32Array<ArrayBuffer>, usage: number = DATA_USAGE): GPUBuffer {
    const buffer = this.buffer(words.byteLength, usage | DATA_USAGE);
    this.device.queue.writeBuffer(buffer, 0, words);
    return buffer;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTexture {
    return this.#keep(this.device.createTexture(descriptor));
  }

  [Symbol.dispose](): void {
    for (const resource of this.#resources.splice(0)) resource.destroy();
  }

  #keep<T extends GPUBuffer | GPUTexture>(resource: T): T {
    this.#resources.push(resource);
    return resource;
  }
}
