import { ceilDiv, roundDown } from '../layout/arithmetic.ts';
import type { Commands, Window } from './commands.ts';
import { limitsOf } from './limits.ts';
import { linearDispatch, linearEntry, program } from './pipelines.ts';

/** Bytes to write, and for each a mask of 0xff, or of 0 where the memory keeps what it has. */
export interface Patch {
  readonly bytes: Uint8Array;
  readonly mask: Uint8Array;
}

/** Some bits of a word. */
interface Bits {
  readonly value: number;
  readonly mask: number;
}

const over = (word: number, { value, mask }: Bits): number => (word & ~mask) | value;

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
  /** The index of each word that is read, in the order asked. */
  readonly #read: number[] = [];
  /** By word index. */
  readonly #written = new Map<number, Bits>();
  /** What had been written to a word when it was read, by its place in `#read`. */
  readonly #earlier = new Map<number, Bits>();
  #gathered = new DataView(new ArrayBuffer(0));

  constructor(private readonly buffer: GPUBuffer) {}

  /** The bytes of every read, once the submission has come back. */
  get gathered(): DataView {
    return this.#gathered;
  }

  /** Gives the offset at which the bytes will be in `gathered`. */
  read(offset: number, size: number): number {
    const at = 4 * this.#read.length + (offset % 4);
    for (let word = Math.floor(offset / 4); word * 4 < offset + size; word++) {
      const written = this.#written.size > 0 && this.#written.get(word);
      if (written) this.#earlier.set(this.#read.length, written);
      this.#read.push(word);
    }
    return at;
  }

  write(offset: number, { bytes, mask }: Patch): void {
    for (let word = Math.floor(offset / 4); word * 4 < offset + bytes.length; word++) {
      const bits = { value: 0, mask: 0 };
      for (let i = word * 4 - offset, shift = 0; shift < 32; i++, shift += 8) {
        if (!mask[i]) continue;
        bits.value |= bytes[i]! << shift;
        bits.mask |= 0xff << shift;
      }
      const old = this.#written.get(word);
      if (bits.mask) this.#written.set(word, old ? { value: over(old.value, bits), mask: old.mask | bits.mask } : bits);
    }
  }

  encode(commands: Commands): void {
    const { device } = commands;
    const run = (name: string, source: string, bindings: Window[], count: number): void => {
      const kernel = program(device, name, () => source);
      commands.dispatch(linearDispatch(device, kernel, bindings, ceilDiv(count, THREADS)));
    };

    const gathered = new Uint32Array(this.#read.length);
    this.#gathered = new DataView(gathered.buffer);
    for (const [window, places] of this.#byWindow(device, this.#read)) {
      const list = new Uint32Array(1 + places.length).fill(places.length, 0, 1);
      places.forEach((place, i) => (list[1 + i] = this.#read[place]! - window.offset / 4));
      const receive = (values: Uint32Array): void =>
        places.forEach((place, i) => {
          const earlier = this.#earlier.size > 0 && this.#earlier.get(place);
          gathered[place] = earlier ? over(values[1 + i]!, earlier) : values[1 + i]!;
        });
      run('gather words', GATHER, [window, commands.exchange(list, receive)], places.length);
    }

    const [words, written] = [[...this.#written.keys()], [...this.#written.values()]];
    for (const [window, places] of this.#byWindow(device, words)) {
      const list = new Uint32Array(1 + 3 * places.length).fill(places.length, 0, 1);
      places.forEach((place, i) => {
        list[3 * i + 1] = words[place]! - window.offset / 4;
        list[3 * i + 2] = written[place]!.value;
        list[3 * i + 3] = written[place]!.mask;
      });
      run('scatter words', SCATTER, [window, commands.constants(list)], places.length);
    }
  }

  /** Sorts places in a list of word indices into the bindings that it takes to reach those words. */
  #byWindow(device: GPUDevice, words: readonly number[]): [Window, number[]][] {
    const { buffer } = this;
    const { bindingBytes } = limitsOf(device);
    const groups: number[][] = [];
    words.forEach((word, place) => (groups[Math.floor((word * 4) / bindingBytes)] ??= []).push(place));
    return groups.flatMap((places, n) => {
      const offset = n * bindingBytes;
      return [[{ buffer, offset, size: Math.min(bindingBytes, roundDown(buffer.size, 4) - offset) }, places]];
    });
  }
}
