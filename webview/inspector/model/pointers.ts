import { type ReadonlySignal, computed, signal } from '@preact/signals';
import type { Layout } from '../../../src/layout/layout.ts';
import type { Allocation } from './allocation.ts';
import { attempt } from './attempt.ts';

/** A pointer at an element stays on it when the layout changes. Any other stays on its byte. */
type Target = { readonly index: readonly number[] } | { readonly offset: number };

interface Placement {
  readonly id: number;
  readonly name: string;
  readonly target: Target;
}

export interface NamedPointer {
  readonly id: number;
  readonly name: string;
  /** Undefined while an edit of the layout leaves the pointer out of bounds. */
  readonly offset: number | undefined;
}

/** Also the limit on pointers: more tags would hide the picture. */
const NAMES = [...'pqrstuvw'];

/** An element with something to show: off the first row, and beside the row's padding if there is any. */
export function showcase({ shape, paddingBytes }: Layout): number[] {
  return shape.map((extent, axis) =>
    paddingBytes > 0 && axis === shape.length - 1 ? extent - 1 : Math.min(1, extent - 1),
  );
}

/** The named pointers into one allocation. One of them is current, and follows the mouse and the keys. */
export class Pointers {
  readonly #placements = signal<readonly Placement[]>([]);
  readonly #currentId = signal(0);
  #moved = false;

  readonly all = computed<readonly NamedPointer[]>(() =>
    this.#placements.value.map(({ id, name, target }) => ({ id, name, offset: this.#resolve(target) })),
  );
  readonly current = computed(() => this.all.value.find(({ id }) => id === this.#currentId.value)!);

  constructor(private readonly allocation: ReadonlySignal<Allocation>) {
    this.#placements.value = [{ id: 0, name: NAMES[0]!, ...this.#start() }];
  }

  get canAdd(): boolean {
    return this.#placements.value.length < NAMES.length;
  }

  /** Pointers that the user placed wait for a layout that fits them again. A mere cursor starts afresh. */
  followLayout(): void {
    const isAlone = this.#placements.value.length === 1;
    if (isAlone && (!this.#moved || this.current.value.offset === undefined))
      this.#change(this.#currentId.value, this.#start());
  }

  select(id: number): void {
    this.#currentId.value = id;
  }

  /** Copies the current pointer, and makes the copy current. */
  add(): void {
    const placements = this.#placements.value;
    const name = NAMES.find((free) => placements.every(({ name }) => name !== free))!;
    const { target } = placements.find(({ id }) => id === this.#currentId.value)!;
    const id = placements.at(-1)!.id + 1;
    this.#placements.value = [...placements, { id, name, target }];
    this.select(id);
  }

  remove(id: number): void {
    const rest = this.#placements.value.filter((placement) => placement.id !== id);
    if (id === this.#currentId.value) this.select(rest.at(-1)!.id);
    this.#placements.value = rest;
  }

  rename(id: number, name: string): void {
    this.#change(id, { name });
  }

  /** Throws where the byte is out of bounds. */
  moveTo(offset: number): void {
    const place = this.allocation.value.locate(offset);
    const target = place.kind === 'element' && place.byte === 0 ? { index: place.index } : { offset };
    this.#moved = true;
    this.#change(this.#currentId.value, { target });
  }

  #start(): { target: Target } {
    return { target: { index: showcase(this.allocation.peek().layout) } };
  }

  #change(id: number, change: Partial<Placement>): void {
    this.#placements.value = this.#placements.value.map((old) => (old.id === id ? { ...old, ...change } : old));
  }

  #resolve(target: Target): number | undefined {
    const allocation = this.allocation.value;
    if ('index' in target) return attempt(() => allocation.offsetOf(target.index)).value;
    return allocation.contains(target.offset) ? target.offset : undefined;
  }
}
