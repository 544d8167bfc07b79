import { product } from '../../../src/layout/arithmetic.ts';
import { OutOfBoundsError } from '../../../src/layout/errors.ts';
import { Layout, type Location } from '../../../src/layout/layout.ts';
import type { BufferReport } from '../../../src/protocol/results.ts';
import { valueBytes } from '../../../src/structs/outline.ts';

/** What the bytes of an allocation are spent on. */
export type Use = 'data' | 'element padding' | 'row padding' | 'slice padding' | 'lead';

/** A layout that starts `lead` bytes into a buffer. Its offsets count from the start of the buffer. */
export class Allocation {
  constructor(
    readonly layout: Layout,
    readonly lead = 0,
  ) {}

  static of({ layout, offset }: BufferReport): Allocation {
    return new Allocation(Layout.fromJSON(layout), offset);
  }

  get bytes(): number {
    return this.lead + this.layout.bytes;
  }

  /** The bytes of each use. They add up to `bytes`. */
  get uses(): Record<Use, number> {
    const { type, shape, dim, count, stride, rowBytes, pitches, paddingBytes } = this.layout;
    const data = count * valueBytes(type);
    const rowPadding = dim > 1 ? product(shape.slice(0, -1)) * (pitches.at(-2) - rowBytes) : 0;
    return {
      lead: this.lead,
      data,
      'element padding': count * stride - data,
      'row padding': rowPadding,
      'slice padding': paddingBytes - rowPadding,
    };
  }

  /** Padding of every kind. The lead is not waste: it may hold a struct's first members. */
  get wastedBytes(): number {
    return this.layout.bytes - this.uses.data;
  }

  offsetOf(index: readonly number[]): number {
    return this.lead + this.layout.offsetOf(index);
  }

  offsetOfLinear(index: number): number {
    return this.lead + this.layout.offsetOfLinear(index);
  }

  /** The index into the raw storage that starts at this byte, where there is one. */
  linearIndexAt(offset: number): number | undefined {
    const index = (offset - this.lead) / this.layout.stride;
    return this.layout.hasLinearIndex && Number.isInteger(index) && index >= 0 ? index : undefined;
  }

  contains(offset: number): boolean {
    return offset >= 0 && offset < this.bytes;
  }

  locate(offset: number): Location | { readonly kind: 'lead' } {
    if (!this.contains(offset)) {
      throw new OutOfBoundsError(`byte offset ${offset} is out of bounds for ${this.bytes} bytes`);
    }
    return offset < this.lead ? { kind: 'lead' } : this.layout.locate(offset - this.lead);
  }
}
