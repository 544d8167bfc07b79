// Which cells are in sight, and how large. Zooming is continuous, from many cells a pixel to one cell of text.
import { clamp } from '../../../src/layout/arithmetic.ts';

export type Pair = readonly [x: number, y: number];

export interface Camera {
  /** The height of a row in pixels, where nothing stretches it. */
  readonly zoom: number;
  /** The cell at the top left corner, with its fraction. */
  readonly corner: Pair;
}

export const both = (each: (axis: 0 | 1) => number): Pair => [each(0), each(1)];

/** A long, thin array is stretched to this many pixels, though no cell of it to more than the second figure. */
const THINNEST_PX = 96;
const MOST_STRETCH_PX = 20;

/** Cells are square, so that an image keeps its shape, until this share of the height that their text needs. */
const SQUARE_UNTIL = 0.55;
/** Room for hex bytes under each value. */
const MOST_ZOOM = 2.2;

/** The geometry of some cells in a window. */
export class Lens {
  readonly least: number;
  readonly most: number;

  constructor(
    /** Cells across and down. */
    readonly cells: Pair,
    /** The window, in pixels. */
    readonly window: Pair,
    /** The size of a cell that holds its values comfortably. */
    readonly text: Pair,
  ) {
    this.most = text[1] * MOST_ZOOM;
    this.least = this.zoomToFit(cells);
  }

  /** The camera that sees everything. */
  get overview(): Camera {
    return { zoom: this.least, corner: [0, 0] };
  }

  cellSize(zoom: number): Pair {
    const [width, height] = this.text;
    const widened = clamp(Math.log(zoom / height / SQUARE_UNTIL) / -Math.log(SQUARE_UNTIL), 0, 1);
    const size = [zoom * (width / height) ** widened, zoom];
    return both((axis) =>
      Math.max(size[axis]!, Math.min(Math.min(THINNEST_PX, this.window[axis] - 1) / this.cells[axis], MOST_STRETCH_PX)),
    );
  }

  /** How many cells the window spans. */
  span(zoom: number): Pair {
    const size = this.cellSize(zoom);
    return both((axis) => this.window[axis] / size[axis]);
  }

  /** The closest zoom that shows this many cells, and no closer than their text needs. */
  zoomToFit(cells: Pair): number {
    const fits = (zoom: number): boolean => this.span(zoom).every((span, axis) => span >= cells[axis]! * (1 - 1e-9));
    let [low, high] = [2 ** -32, this.text[1]];
    if (fits(high)) return high;
    for (let i = 0; i < 40; i++) {
      const middle = Math.sqrt(low * high);
      if (fits(middle)) low = middle;
      else high = middle;
    }
    return low;
  }

  /** The camera that has `cell` under the pixel `at`, or as near as it can with the array in sight. */
  place(wanted: number, cell: Pair, at: Pair): Camera {
    const zoom = clamp(wanted, this.least, this.most);
    const [size, span] = [this.cellSize(zoom), this.span(zoom)];
    const corner = both((axis) =>
      clamp(cell[axis] - at[axis] / size[axis], 0, Math.max(this.cells[axis] - span[axis], 0)),
    );
    return { zoom, corner };
  }

  centre(zoom: number, cell: Pair): Camera {
    return this.place(
      zoom,
      cell,
      both((axis) => this.window[axis] / 2),
    );
  }

  cellUnder({ zoom, corner }: Camera, at: Pair): Pair {
    const size = this.cellSize(zoom);
    return both((axis) => corner[axis] + at[axis] / size[axis]);
  }

  /** Pans as little as brings all of a cell into sight. */
  reveal({ zoom, corner }: Camera, cell: Pair): Camera {
    const span = this.span(zoom);
    return this.place(
      zoom,
      both((axis) => Math.min(Math.max(corner[axis], cell[axis] + 1 - span[axis]), cell[axis])),
      [0, 0],
    );
  }

  /** Part of the way from one camera to another. The point that they have in common stays still. */
  between(from: Camera, to: Camera, share: number): Camera {
    const zoom = from.zoom * (to.zoom / from.zoom) ** share;
    const [start, now, end] = [this.span(from.zoom), this.span(zoom), this.span(to.zoom)];
    const corner = both((axis) => {
      const change = end[axis] - start[axis];
      const done = Math.abs(change) > 1e-6 * start[axis] ? (now[axis] - start[axis]) / change : share;
      return from.corner[axis] + (to.corner[axis] - from.corner[axis]) * done;
    });
    return { zoom, corner };
  }

  /** The cells that one texel of a heat map covers: it is drawn one to two pixels a side. */
  texel(zoom: number): Pair {
    const size = this.cellSize(zoom);
    return both((axis) => 2 ** Math.max(Math.ceil(-Math.log2(size[axis])), 0));
  }

  /** The rectangles of `size` cells that are in sight, by their column and row. */
  *visible({ zoom, corner }: Camera, size: Pair): Generator<Pair> {
    const span = this.span(zoom);
    const first = both((axis) => Math.floor(Math.max(corner[axis], 0) / size[axis]));
    const end = both((axis) => Math.min(corner[axis] + span[axis], this.cells[axis]) / size[axis]);
    for (let y = first[1]; y < end[1]; y++) for (let x = first[0]; x < end[0]; x++) yield [x, y];
  }
}
