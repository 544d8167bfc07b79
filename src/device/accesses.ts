import { ceilDiv, roundDown } from '../layout/arithmetic.ts';
import type { Commands, Window } from './commands.ts';
import { limitsOf } from './limits.ts';
import { linearDispatch, linearEntry, program } from './pipelines.ts';

/** Bytes to write, and for each a mask of 0xff, or of 0 where the memory keeps what it has. */
export interface Patch {
  readonly bytes: Uint8Array;
  readonly mask: Uint8Array;
}

const THREADS = 64;

// The first word of each list is its length.
const GATHER = /* wgsl */ `
@group(0) @binding(0) var<storage, read> memory: array<u32>;
@group(0) @binding(1) var<storage, read_write> list: array<u32>;
${linearEntry(THREADS)}
  let i = group * ${THREADS} + lane;
  if (i < list[0]) { list[i + 1] = memory[list[i + 1]]; }
}`;

const SCATTER = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> memory: array<u32>;
@group(0) @binding(1) var<storage, read> list: array<u32>;
${linearEntry(THREADS)}
  let i = group * ${THREADS} + lane;
  if (i < list[0]) {
    let at = list[3 * i + 1];
    memory[at] = (memory[at] & ~list[3 * i + 3]) | list[3 * i + 2];
  }
}`;

/**
 * Host reads and writes of one buffer with no device work between them. However many they are and however they
 * interleave, they cost one gather and then one scatter: a read takes the bytes of earlier writes from the host.
 */
export class Accesses {
  /** Both by word index. */
  readonly #read = new Map<number, number>();
  readonly #written = new Map<number, { value: number; mask: number }>();

  constructor(private readonly buffer: GPUBuffer) {}

  /** The function returned gives the bytes once the submission has come back. */
  read(offset: number, size: number): () => DataView {
    const first = Math.floor(offset / 4);
    const earlier: ({ value: number; mask: number } | undefined)[] = [];
    for (let word = first; word * 4 < offset + size; word++) {
      this.#read.set(word, 0);
      earlier.push(this.#written.get(word));
    }
    return () => {
      const words = new Uint32Array(earlier.length);
      earlier.forEach(({ value, mask } = { value: 0, mask: 0 }, i) => {
        words[i] = (this.#read.get(first + i)! & ~mask) | value;
      });
      return new DataView(words.buffer, offset % 4, size);
    };
  }

  write(offset: number, { bytes, mask }: Patch): void {
    bytes.forEach((byte, i) => {
      if (!mask[i]) return;
      const word = Math.floor((offset + i) / 4);
      const shift = 8 * ((offset + i) % 4);
      const old = this.#written.get(word) ?? { value: 0, mask: 0 };
      this.#written.set(word, {
        value: (old.value & ~(0xff << shift)) | (byte << shift),
        mask: old.mask | (0xff << shift),
      });
    });
  }

  encode(commands: Commands): void {
    const { device } = commands;
    const run = (name: string, source: string, bindings: Window[], count: number): void => {
      const kernel = program(device, name, () => source);
      commands.dispatch(linearDispatch(device, kernel, bindings, ceilDiv(count, THREADS)));
    };
    for (const [window, words] of this.#byWindow(device, this.#read.keys())) {
      const list = commands.exchange([words.length, ...words.map((word) => word - window.offset / 4)], (values) => {
        words.forEach((word, i) => this.#read.set(word, values[i + 1]!));
      });
      run('gather words', GATHER, [window, list], words.length);
    }
    for (const [window, words] of this.#byWindow(device, this.#written.keys())) {
      const records = words.flatMap((word) => {
        const { value, mask } = this.#written.get(word)!;
        return [word - window.offset / 4, value, mask];
      });
      run('scatter words', SCATTER, [window, commands.constants([words.length, ...records])], words.length);
    }
  }

  /** Sorts word indices into the bindings that it takes to reach them. */
  #byWindow(device: GPUDevice, words: Iterable<number>): [Window, number[]][] {
    const { buffer } = this;
    const { bindingBytes } = limitsOf(device);
    const groups = new Map<number, number[]>();
    for (const word of words) {
      const offset = roundDown(word * 4, bindingBytes);
      if (!groups.get(offset)?.push(word)) groups.set(offset, [word]);
    }
    return [...groups].map(([offset, group]) => [
      { buffer, offset, size: Math.min(bindingBytes, roundDown(buffer.size, 4) - offset) },
      group,
    ]);
  }
}
