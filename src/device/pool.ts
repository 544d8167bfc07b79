import { KiB, MiB, roundUp } from '../layout/arithmetic.ts';
import { limitsOf } from './limits.ts';

/** Smaller requests all share one size of buffer. */
const MIN_BYTES = 16 * KiB;
/** Up to this, sizes double. Past it they grow by eighths, since the excess starts to matter. */
const DOUBLING_BYTES = 64 * MiB;

/** Short-lived buffers of one usage, kept for the next job, since making a buffer costs more than most kernels. */
export class BufferPool {
  readonly #idle = new Map<number, GPUBuffer[]>();

  constructor(
    private readonly device: GPUDevice,
    private readonly descriptor: Omit<GPUBufferDescriptor, 'size'>,
  ) {}

  /** A buffer of at least `bytes`, holding anything. */
  take(bytes: number): GPUBuffer {
    const power = 2 ** Math.ceil(Math.log2(Math.max(bytes, MIN_BYTES)));
    const rounded = power <= DOUBLING_BYTES ? power : roundUp(bytes, power / 16);
    const size = rounded <= limitsOf(this.device).bufferBytes ? rounded : roundUp(bytes, 16);
    return this.#idle.get(size)?.pop() ?? this.device.createBuffer({ ...this.descriptor, size });
  }

  give(buffer: GPUBuffer): void {
    const idle = this.#idle.get(buffer.size);
    if (idle) idle.push(buffer);
    else this.#idle.set(buffer.size, [buffer]);
  }

  clear(): void {
    for (const buffer of [...this.#idle.values()].flat()) buffer.destroy();
    this.#idle.clear();
  }
}
