import { batch, computed, type ReadonlySignal, signal } from '@preact/signals';
import { parseIntegers } from '../../../src/formats/integers.ts';
import { OutOfBoundsError } from '../../../src/layout/errors.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import type { Marker } from './choice.ts';
import type { Box, Cell, Surface } from './surface.ts';

/** The cell in focus and the elements selected. It holds a byte offset, so it stays on its byte in another layout. */
export class Cursor {
  readonly #offset = signal(0);
  readonly #selected = signal<{ readonly box: Box; readonly surface: Surface; readonly anchor: Cell } | undefined>(
    undefined,
  );
  /** A new value each time that the picture should follow: near enough to read values, or only into sight. */
  readonly summons = signal<{ readonly closeUp: boolean; done?: boolean } | undefined>(undefined);

  readonly cell = computed((): Cell => {
    const surface = this.surface.value;
    return surface?.cellAt(this.#offset.value) ?? { slice: surface?.slices.map(() => 0) ?? [], x: 0, y: 0 };
  });
  readonly selection = computed(() => {
    const selected = this.#selected.value;
    return selected && selected.surface === this.surface.value ? selected.box : undefined;
  });

  constructor(private readonly surface: ReadonlySignal<Surface | undefined>) {}

  reset(): void {
    this.#offset.value = 0;
    this.#selected.value = undefined;
  }

  /** @param extend selects everything from where the cursor was */
  moveTo(wanted: Cell, { extend = false, follow = true } = {}): void {
    const surface = this.surface.value!;
    const cell = surface.nearest(wanted);
    const anchor = (this.selection.value && this.#selected.value?.anchor) ?? this.cell.value;
    batch(() => {
      this.#selected.value = extend ? { box: surface.between(anchor, cell), surface, anchor } : undefined;
      this.#offset.value = surface.offsetOf(cell);
      if (follow) this.summons.value = { closeUp: false };
    });
  }

  /** Goes to a pointer, or selects a region. */
  point({ offset, box }: Marker): void {
    const surface = this.surface.value!;
    batch(() => {
      this.#offset.value = Math.min(offset, surface.bytes - 1);
      this.#selected.value = box && { box, surface, anchor: this.cell.value };
      this.summons.value = { closeUp: false };
    });
  }

  /** Goes to a byte, and shows the values around it. */
  jump(offset: number): void {
    batch(() => {
      this.#offset.value = offset;
      this.#selected.value = undefined;
      this.summons.value = { closeUp: true };
    });
  }
}

/**
 * The byte that a typed place means: a pointer's name, a coordinate, or an address.
 * One number is an address, unless the array has one dimension and it has no `0x` or `@` before it.
 */
export function parsePlace(text: string, surface: Surface, markers: readonly Marker[]): number {
  const { layout, offset, bytes } = surface;
  const typed = text.trim();
  const named = markers.find(({ name }) => name === typed)?.offset;
  const numbers =
    named === undefined ? parseIntegers(typed.replace(/^@\s*/, '').replace(/]\s*\[/g, ','), 'the place') : [named];
  const isAddress = numbers.length === 1 && (named !== undefined || layout.dim > 1 || /^(@|0x)/i.test(typed));
  const at = isAddress ? numbers[0]! : offset + layout.offsetOf(numbers);
  if (surface.cellAt(at)) return at;
  const cause =
    at >= 0 && at < bytes
      ? 'outside this layout; change it under View as'
      : `out of bounds for ${formatNumber(bytes)} bytes`;
  throw new OutOfBoundsError(`byte ${formatNumber(at)} is ${cause}`);
}
