import { clamp } from '../../../src/layout/arithmetic.ts';
import type { Theme } from '../theme.ts';
import type { Camera, Lens, Pair } from './camera.ts';
import type { Palette } from './colours.ts';
import type { Surface } from './surface.ts';
import type { Sheet, Tiles } from './tiles.ts';

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

/** What a picture shows. */
export interface Scene {
  readonly surface: Surface;
  readonly sheet: Sheet;
  /** What was on show a moment ago. It stands in while this sheet is on its way, so that stepping does not flicker. */
  readonly earlier?: Sheet;
  readonly tiles: Tiles;
  readonly palette: Palette;
  readonly theme: Theme;
  /** The pixels at the top of a cell that its values leave free. */
  readonly headroom: number;
}

/** One drawing of a scene. The context's origin is the top left corner of the lens's window. */
export class Frame {
  /** Of one cell, in pixels. */
  readonly size: Pair;

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly scene: Scene,
    readonly lens: Lens,
    readonly camera: Camera,
  ) {
    this.size = lens.cellSize(camera.zoom);
  }

  /** Where a cell's corner lies. It is on a whole pixel of the screen, so that neighbours meet with no seam. */
  pixel(axis: 0 | 1, cell: number): number {
    return Math.round((cell - this.camera.corner[axis]) * this.size[axis] * devicePixelRatio) / devicePixelRatio;
  }

  rectangle(x: number, y: number, columns = 1, rows = 1): Rectangle {
    const [left, top] = [this.pixel(0, x), this.pixel(1, y)];
    return [left, top, this.pixel(0, x + columns) - left, this.pixel(1, y + rows) - top];
  }

  /** As `rectangle`, cut off just outside the window: a canvas draws badly at a billion pixels. */
  cropped(x: number, y: number, columns: number, rows: number): Rectangle {
    const crop = (axis: 0 | 1, cell: number): number => clamp(this.pixel(axis, cell), -8, this.lens.window[axis] + 8);
    const [left, top] = [crop(0, x), crop(1, y)];
    return [left, top, crop(0, x + columns) - left, crop(1, y + rows) - top];
  }

  /** Draws inside a rectangle, and leaves the context as it was. */
  within(rectangle: Rectangle, draw: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(...rectangle);
    context.clip();
    draw();
    context.restore();
  }
}
