// What the mouse, the touchpad and the keyboard do in the picture.
import { both, type Pair } from './camera.ts';
import type { Explorer } from './explorer.ts';
import { RULER_PX } from './paint-guides.ts';
import type { Cell } from './surface.ts';
import type { Viewport } from './viewport.ts';

/** A press that moves less than this is a click. */
const SLOP_PX = 4;
export const ZOOM_STEP = 2;
/** A wheel's notch is about 100, and a pinch sends a few at a time. */
const NOTCH = 40;

export const KEYS_HELP =
  'Arrow keys move between cells, and select with Shift. Plus and minus zoom, and 0 shows everything. Enter edits. ' +
  'Page Up and Page Down change the slice, and the square brackets the snapshot.';

export class Gestures {
  constructor(
    private readonly explorer: Explorer,
    private readonly viewport: Viewport,
    /** Opens the editor on the cursor's cell. */
    private readonly edit: () => void,
  ) {}

  /** The cell under the mouse, if any. */
  cellUnder(event: MouseEvent): Cell | undefined {
    const at = this.#pixelOf(event);
    const cell = this.#cellAt(at);
    const surface = this.explorer.surface.value!;
    return Math.min(...at) >= 0 && !this.#onMinimap(at) && surface.sizeOf(cell) > 0 ? cell : undefined;
  }

  /** A click moves the cursor, a drag pans, and with Shift both select. */
  press(down: PointerEvent): void {
    if (down.button !== 0) return;
    const { viewport, explorer } = this;
    const target = down.currentTarget as HTMLElement;
    const start = this.#pixelOf(down);
    const steering = this.#onMinimap(start);
    let [last, dragging] = [start, false];
    const move = (event: PointerEvent): void => {
      const at = this.#pixelOf(event);
      if (steering) return this.#steer(at);
      if (!dragging && Math.hypot(at[0] - start[0], at[1] - start[1]) < SLOP_PX) return;
      if (down.shiftKey && !dragging) explorer.cursor.moveTo(this.#cellAt(start), { follow: false });
      dragging = true;
      if (down.shiftKey) explorer.cursor.moveTo(this.#cellAt(at), { extend: true, follow: false });
      else viewport.panBy(both((axis) => last[axis] - at[axis]));
      last = at;
    };
    const release = (event: PointerEvent): void => {
      target.removeEventListener('pointermove', move);
      const cell = this.cellUnder(event);
      if (cell && !dragging && !steering) explorer.cursor.moveTo(cell, { extend: down.shiftKey, follow: false });
    };
    target.setPointerCapture(down.pointerId);
    target.addEventListener('pointermove', move);
    target.addEventListener('lostpointercapture', release, { once: true });
    if (steering) this.#steer(start);
  }

  /** Dives to the values, and once there, edits. */
  doubleClick(event: MouseEvent): void {
    if (!this.cellUnder(event)) return;
    if (this.viewport.showsValues.value) this.edit();
    else this.viewport.zoomTo(this.viewport.lens.value.text[1], this.#pixelOf(event));
  }

  /** Where the picture cannot pan, the wheel is left to the page. A pinch arrives as a wheel with Ctrl. */
  wheel(event: WheelEvent): void {
    const { deltaX, deltaY } = event;
    if (event.ctrlKey || event.metaKey) {
      const isNotch = Math.abs(deltaY) >= NOTCH;
      this.viewport.zoomBy(isNotch ? 1.5 ** -Math.sign(deltaY) : Math.exp(-deltaY / 80), this.#pixelOf(event), isNotch);
    } else if (!this.viewport.panBy(event.shiftKey ? [deltaX + deltaY, 0] : [deltaX, deltaY])) return;
    event.preventDefault();
  }

  key(event: KeyboardEvent): void {
    const { explorer, viewport } = this;
    const whole = event.ctrlKey || event.metaKey;
    const cell = this.#cellFor(event.key, whole);
    const actions: Partial<Record<string, () => void>> = {
      '+': () => viewport.zoomBy(ZOOM_STEP),
      '=': () => viewport.zoomBy(ZOOM_STEP),
      '-': () => viewport.zoomBy(1 / ZOOM_STEP),
      '0': () => viewport.zoomTo(0),
      '[': () => explorer.stepTo(explorer.step.value - 1),
      ']': () => explorer.stepTo(explorer.step.value + 1),
      Escape: () => explorer.cursor.moveTo(explorer.cursor.cell.value, { follow: false }),
      Enter: this.edit,
      F2: this.edit,
    };
    const action = cell ? () => explorer.cursor.moveTo(cell, { extend: event.shiftKey }) : !whole && actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #cellFor(key: string, whole: boolean): Cell | undefined {
    const { columns, rows, slices } = this.explorer.surface.value!;
    const { slice, x, y } = this.explorer.cursor.cell.value;
    const page = (by: number): Partial<Cell> =>
      slices.length > 0
        ? { slice: slice.with(-1, slice.at(-1)! + by) }
        : { y: y + by * Math.floor(this.viewport.lens.value.span(this.viewport.camera.value.zoom)[1]) };
    const moves: Partial<Record<string, Partial<Cell>>> = {
      ArrowLeft: { x: x - 1 },
      ArrowRight: { x: x + 1 },
      ArrowUp: { y: y - 1 },
      ArrowDown: { y: y + 1 },
      PageUp: page(-1),
      PageDown: page(1),
      Home: whole ? { slice: [], x: 0, y: 0 } : { x: 0 },
      End: whole ? { slice: slices, x: columns - 1, y: rows - 1 } : { x: columns - 1 },
    };
    return moves[key] && { slice, x, y, ...moves[key] };
  }

  #pixelOf({ offsetX, offsetY }: MouseEvent): Pair {
    return [offsetX - this.viewport.gutter.value, offsetY - RULER_PX];
  }

  #cellAt(at: Pair): Cell {
    const [x, y] = this.viewport.lens.value.cellUnder(this.viewport.camera.value, at);
    return { slice: this.explorer.cursor.cell.value.slice, x: Math.floor(x), y: Math.floor(y) };
  }

  #onMinimap([x, y]: Pair): boolean {
    const [left, top, width, height] = this.viewport.minimap.value?.at ?? [0, 0, 0, 0];
    return x >= left && y >= top && x < left + width && y < top + height;
  }

  #steer(at: Pair): void {
    const { lens, camera, minimap } = this.viewport;
    const cell = both(
      (axis) => (lens.value.cells[axis] * (at[axis] - minimap.value!.at[axis])) / minimap.value!.at[axis + 2]!,
    );
    this.viewport.moveTo(lens.value.centre(camera.value.zoom, cell));
  }
}
