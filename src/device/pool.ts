import { KiB, MiB, roundUp } from '../layout/arithmetic.ts';

/** Smaller requests all share one size of buffer. */
const MIN_BYTES = 16 * KiB;
/** The most that a pool holds back from the caller's own allocations. */
const MAX_IDLE_BYTES = 64 * MiB;

/** Short-lived buffers of one usage, kept for the next job, since making a buffer costs more than a small kernel. */
export class BufferPool {
  readonly #idle = new Map<number, GPUBuffer[]>();
  #idleBytes = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly usage: GPUBufferUsageFlags,
    private readonly label: string,
  ) {}

  /** A buffer of at least `bytes`, holding anything. */
  take(bytes: number): GPUBuffer {
    const size = bytes > MAX_IDLE_BYTES ? roundUp(bytes, 16) : 2 ** Math.ceil(Math.log2(Math.max(bytes, MIN_BYTES)));
    const idle = this.#idle.get(size)?.pop();
    if (idle) this.#idleBytes -= size;
    return idle ?? this.device.createBuffer({ label: this.label, size, usage: this.usage });
  }

  /** Takes back a buffer whose work has been submitted. */
  give(buffer: GPUBuffer): void {
    const { size } = buffer;
    if (this.#idleBytes + size > MAX_IDLE_BYTES) return buffer.destroy();
    this.#idleBytes += size;
    if (!this.#idle.get(size)?.push(buffer)) this.#idle.set(size, [buffer]);
  }

  clear(): void {
    for (const buffer of [...this.#idle.values()].flat()) buffer.destroy();
    this.#idle.clear();
    this.#idleBytes = 0;
  }
}
