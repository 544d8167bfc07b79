import { KiB, roundUp, sum } from '../layout/arithmetic.ts';
import type { Caches } from './caches.ts';
import { type Dispatch, encodeDispatch } from './dispatch.ts';
import { MapMode } from './flags.ts';
import { limitsOf } from './limits.ts';
import { linearGrid, type Program } from './pipelines.ts';
import type { Recording } from './recording.ts';

/** A range of a buffer. */
export type Window = Required<GPUBufferBinding>;

/** Given bytes that came back from the device. They are valid only during the call. */
type Receiver = (bytes: Uint8Array) => void;

/** Small uploads are packed into pages, so that a batch needs few calls of `writeBuffer`. */
interface Page {
  readonly buffer: GPUBuffer;
  readonly words: Uint32Array<ArrayBuffer>;
  used: number;
}

/** Room for the parameters of 64 dispatches. */
const PAGE_BYTES = 16 * KiB;

export type Work = (commands: Commands) => void;

/** One submission under construction: its dispatches and copies, their scratch memory, and one transfer back. */
export class Commands {
  readonly #encoder: GPUCommandEncoder;
  #pass: GPUComputePassEncoder | undefined;
  #pipeline: GPUComputePipeline | undefined;
  readonly #scratch: GPUBuffer[] = [];
  // Apart, since one dispatch may not both read and write a buffer through different bindings.
  readonly #constants: Page[] = [];
  readonly #exchanges: Page[] = [];
  readonly #receivers = new Map<Page, Receiver[]>();
  readonly #reads: { window: Window; receive: Receiver }[] = [];

  constructor(
    readonly device: GPUDevice,
    private readonly caches: Caches,
    private readonly recording?: Recording,
  ) {
    this.#encoder = device.createCommandEncoder();
  }

  /** For copies. Dispatches share a pass until this is asked for. */
  get encoder(): GPUCommandEncoder {
    if (this.recording) this.recording.isComplete = false;
    return this.#endPass();
  }

  /** For writes, which run ahead of everything that is encoded here. */
  get queue(): GPUQueue {
    if (this.recording) this.recording.isComplete = false;
    return this.device.queue;
  }

  /** Encodes one call's work. The next can use the same scratch memory, since the device runs them in order. */
  add(work: Work): void {
    work(this);
    while (this.#scratch.length > 0) this.caches.scratch.give(this.#scratch.pop()!);
  }

  /** Runs one of the library's kernels, on a `linearGrid` unless it is given another. */
  run(program: Program, windows: readonly Window[], grid: number | Dispatch['workgroups']): void {
    const workgroups = typeof grid === 'number' ? linearGrid(this.device, grid) : grid;
    const bindGroups = [this.caches.bindGroup(program, windows)];
    this.dispatch({ pipeline: program.pipeline, bindGroups, workgroups });
  }

  dispatch(dispatch: Dispatch): void {
    this.recording?.dispatches.push(dispatch);
    const pass = (this.#pass ??= this.#encoder.beginComputePass());
    if (dispatch.pipeline !== this.#pipeline) pass.setPipeline((this.#pipeline = dispatch.pipeline));
    encodeDispatch(pass, dispatch);
  }

  /** A buffer of at least `bytes` that is the caller's alone until its work returns. */
  scratch(bytes: number): GPUBuffer {
    const buffer = this.caches.scratch.take(bytes);
    this.#scratch.push(buffer);
    return buffer;
  }

  /** Words for a kernel to read, as a uniform or from storage. */
  constants(words: ArrayLike<number>): Window {
    return this.#append(this.#constants, words);
  }

  /** Words for a kernel to change. `receive` gets what it left there. */
  exchange(words: ArrayLike<number>, receive: (words: Uint32Array) => void): Window {
    const window = this.#append(this.#exchanges, words);
    const page = this.#exchanges.at(-1)!;
    if (!this.#receivers.has(page)) this.#receivers.set(page, []);
    this.#receivers.get(page)!.push(({ buffer, byteOffset }) => {
      receive(new Uint32Array(buffer, byteOffset + window.offset, words.length));
    });
    return window;
  }

  /** Reads whole words as they are at the end of the submission. */
  readAtEnd(window: Window, receive: Receiver): void {
    if (this.recording) this.recording.isComplete = false;
    this.#reads.push({ window, receive });
  }

  /** Submits the work. The function returned awaits the reads and delivers them, unless `accepted` rejects. */
  submit(): (accepted: Promise<unknown>) => Promise<unknown> {
    const { queue } = this.device;
    const pages = [...this.#constants, ...this.#exchanges];
    for (const { buffer, words, used } of pages) queue.writeBuffer(buffer, 0, words, 0, used / 4);
    for (const [{ buffer, used }, receivers] of this.#receivers) {
      const window = { buffer, offset: 0, size: used };
      this.#reads.push({ window, receive: (bytes) => receivers.forEach((receive) => receive(bytes)) });
    }
    const bytes = sum(this.#reads.map(({ window }) => window.size));
    const readback = bytes > 0 ? this.caches.readback.take(bytes) : undefined;
    let at = 0;
    for (const { window } of this.#reads) {
      this.#endPass().copyBufferToBuffer(window.buffer, window.offset, readback!, at, window.size);
      at += window.size;
    }
    queue.submit([this.#endPass().finish()]);
    // Last in, first out: the same calls then get the same pages next time, and find their bind groups.
    for (const { buffer } of pages.reverse()) {
      if (this.recording) this.recording.held.push(buffer);
      else this.caches.pages.give(buffer);
    }
    if (!readback) return (accepted) => accepted;

    const mapped = readback.mapAsync(MapMode.READ, 0, bytes);
    // Where the device refused the work, `accepted` has the better message.
    mapped.catch(() => undefined);
    return (accepted) => {
      const ready = accepted.then(() => mapped);
      return this.#deliver(readback, bytes, ready);
    };
  }

  #endPass(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = this.#pipeline = undefined;
    return this.#encoder;
  }

  async #deliver(readback: GPUBuffer, bytes: number, mapped: Promise<unknown>): Promise<void> {
    try {
      await mapped;
    } catch (error) {
      readback.destroy();
      throw error;
    }
    const range = readback.getMappedRange(0, bytes);
    let at = 0;
    for (const { window, receive } of this.#reads) {
      receive(new Uint8Array(range, at, window.size));
      at += window.size;
    }
    readback.unmap();
    this.caches.readback.give(readback);
  }

  #append(pages: Page[], words: ArrayLike<number>): Window {
    const size = roundUp(words.length * 4, 16);
    let page = pages.at(-1);
    let offset = roundUp(page?.used ?? 0, limitsOf(this.device).pageAlignment);
    if (!page || offset + size > page.words.byteLength) {
      const bytes = Math.max(size, PAGE_BYTES);
      page = { buffer: this.caches.pages.take(bytes), words: new Uint32Array(bytes / 4), used: 0 };
      pages.push(page);
      offset = 0;
    }
    page.words.set(words, offset / 4);
    page.used = offset + size;
    return { buffer: page.buffer, offset, size };
  }
}
