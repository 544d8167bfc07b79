// Where the parts of the picture go, in pixels. Nothing here depends on the number of elements.
import { clamp } from '../../../src/layout/arithmetic.ts';
import type { Grid } from './grid.ts';

/** The advance of the picture's 11 px monospaced labels. */
export const CHARACTER = 6.7;
/** A cell with room for its label. */
export const CELL = { width: 72, height: 24 };
/** The smallest cell that is easy to click. Below it, the magnifier appears. */
const PICKABLE = 15;
/** Between stacked slices. */
export const SLICE_GAP = 10;

/** `count` things from `first` on. */
export interface Run {
  readonly first: number;
  readonly count: number;
}

/** A window on one slice, and the box that it is drawn in. */
export class Frame {
  constructor(
    readonly slice: number,
    readonly lines: Run,
    readonly bytes: Run,
    readonly box: { readonly x: number; readonly y: number; readonly width: number; readonly height: number },
  ) {}

  get byteWidth(): number {
    return this.box.width / this.bytes.count;
  }

  get lineHeight(): number {
    return this.box.height / this.lines.count;
  }

  get right(): number {
    return this.box.x + this.box.width;
  }

  get bottom(): number {
    return this.box.y + this.box.height;
  }

  /** Clamped to the box, as is `y`. */
  x(byte: number): number {
    return this.box.x + clamp(byte - this.bytes.first, 0, this.bytes.count) * this.byteWidth;
  }

  y(line: number): number {
    return this.box.y + clamp(line - this.lines.first, 0, this.lines.count) * this.lineHeight;
  }
}

export const holds = ({ first, count }: Run, at: number): boolean => at >= first && at < first + count;

/** The whole numbers of a run. Only for runs that fit the screen. */
export const numbersOf = ({ first, count }: Run): number[] => Array.from({ length: count }, (_, i) => first + i);

/** Scrolls a window of `size` to hold `at`: not at all if it does, by one for a neighbour, and otherwise centred. */
export function follow(first: number | undefined, at: number, size: number, total: number): Run {
  const count = Math.min(size, total);
  const near = first !== undefined && at >= first - 1 && at <= first + count;
  const wanted = near ? clamp(first, at - count + 1, at) : at - Math.floor((count - 1) / 2);
  return { first: clamp(wanted, 0, total - count), count };
}

export interface Fit {
  /** Of one slice. */
  readonly width: number;
  readonly height: number;
  /** How many slices are shown at once. */
  readonly slices: number;
  readonly needsMagnifier: boolean;
}

/** The size at which whole slices fit a box. Cells grow no larger than their labels need. */
export function fit(grid: Grid, maxWidth: number, maxHeight: number): Fit {
  const cells = grid.lineBytes / grid.layout.stride;
  const width = Math.min(maxWidth, cells * CELL.width);
  const slices = clamp(Math.floor((maxHeight + SLICE_GAP) / (grid.lines * PICKABLE + SLICE_GAP)), 1, grid.slices);
  const lineHeight = Math.min(CELL.height, ((maxHeight + SLICE_GAP) / slices - SLICE_GAP) / grid.lines);
  const needsMagnifier = Math.min(width / cells, lineHeight) < PICKABLE;
  // Where single rows cannot be picked anyway, the magnifier has better use for some of the height.
  const height = lineHeight < PICKABLE ? maxHeight * 0.6 : Math.floor(lineHeight) * grid.lines;
  return { width, height: Math.round(height), slices, needsMagnifier };
}
