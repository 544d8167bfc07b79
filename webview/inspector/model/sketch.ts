import { type Signal, batch, signal } from '@preact/signals';
import { f32 } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import type { BufferReport } from '../../../src/protocol/results.ts';
import { Allocation } from './allocation.ts';
import { type Form, formOf, readForm } from './form.ts';
import { Pointers } from './pointers.ts';

/** A layout that can be edited, with its pointers: a kernel's buffer, or the calculator's. */
export class Sketch {
  readonly form: Signal<Form>;
  readonly errors = signal<Partial<Form>>({});
  /** The last that the form described without an error. */
  readonly allocation: Signal<Allocation>;
  readonly pointers: Pointers;

  constructor(
    private readonly original: Allocation,
    readonly buffer?: BufferReport,
    private readonly originalForm = formOf(original.layout),
  ) {
    this.form = signal(originalForm);
    this.allocation = signal(original);
    this.pointers = new Pointers(this.allocation);
  }

  static ofBuffer(buffer: BufferReport): Sketch {
    return new Sketch(Allocation.of(buffer), buffer);
  }

  /** Opens on a layout with padding, small enough that every cell shows its offset. */
  static calculator(): Sketch {
    const align = 64;
    const layout = new Layout(f32, [6, 10] as number[], { align });
    return new Sketch(new Allocation(layout), undefined, { ...formOf(layout), pitch: '', align: String(align) });
  }

  get edited(): boolean {
    return this.form.value !== this.originalForm;
  }

  edit(change: Partial<Form>): void {
    const form = { ...this.form.value, ...change };
    const { layout, errors } = readForm(form, [this.original.layout.type]);
    batch(() => {
      this.form.value = form;
      this.errors.value = errors;
      if (layout) this.#show(new Allocation(layout, this.original.lead));
    });
  }

  reset(): void {
    batch(() => {
      this.form.value = this.originalForm;
      this.errors.value = {};
      this.#show(this.original);
    });
  }

  #show(allocation: Allocation): void {
    this.allocation.value = allocation;
    this.pointers.followLayout();
  }
}
