// From values to colours. They are the same in every theme, so that two screenshots can be compared.
import { clamp } from '../../../src/layout/arithmetic.ts';
import { Mark } from '../../../src/protocol/memory.ts';

/** Points along viridis, whose lightness rises evenly, also for readers who tell few hues apart. */
const VIRIDIS = ['440154', '472d7b', '3b528b', '2c728e', '21918c', '28ae80', '5ec962', 'addc30', 'fde725'];

export const SCALES = {
  Linear: VIRIDIS,
  Logarithmic: VIRIDIS,
  'Centred on 0': ['1d4f91', '5b9bd0', 'f2f0eb', 'dd8452', '9c2a1c'],
  Grey: ['000000', 'ffffff'],
};

export type ScaleName = keyof typeof SCALES;

/** None of these lies on a scale. */
export const MARK_COLOURS = { nan: '#ff2fb0', infinity: '#ff8a00', changedPadding: '#f22c3d' };

/** A logarithmic scale that has no positive low end spans this ratio. */
const LOG_SPAN = 1e6;
/** How much of its colour a cell keeps when others have changed and it has not. */
const FADED_ALPHA = 0x48;

/** As a pixel of an ImageData, whose red is its low byte. */
const pixel = (red: number, green: number, blue: number): number =>
  (red | (green << 8) | (blue << 16) | (0xff << 24)) >>> 0;
const channelsOf = (hex: string): [number, number, number] =>
  [-6, -4, -2].map((at) => parseInt(hex.slice(at).slice(0, 2), 16)) as [number, number, number];

const [NAN, INFINITY, CHANGED_PADDING] = Object.values(MARK_COLOURS).map((hex) => pixel(...channelsOf(hex))) as [
  number,
  number,
  number,
];

function rampOf(stops: readonly string[]): Uint32Array {
  const points = stops.map(channelsOf);
  return Uint32Array.from({ length: 256 }, (_, i) => {
    const at = (i / 255) * (points.length - 1);
    const [low, high] = [points[Math.floor(at)]!, points[Math.ceil(at)]!];
    const mix = (channel: number): number => Math.round(low[channel]! + (high[channel]! - low[channel]!) * (at % 1));
    return pixel(mix(0), mix(1), mix(2));
  });
}

export class Palette {
  readonly low: number;
  readonly high: number;
  /** The same for equal palettes. */
  readonly key: string;
  readonly #ramp: Uint32Array;
  readonly #logarithmic: boolean;
  readonly #start: number;
  readonly #factor: number;

  /** @param fading whether cells that have not changed are faded */
  constructor(
    readonly scale: ScaleName,
    [low, high]: readonly [number, number],
    readonly fading: boolean,
  ) {
    const reach = Math.max(Math.abs(low), Math.abs(high));
    this.#logarithmic = scale === 'Logarithmic';
    if (scale === 'Centred on 0') [low, high] = [-reach, reach];
    else if (this.#logarithmic && low <= 0) [low, high] = [reach / LOG_SPAN, reach];
    [this.low, this.high] = [low, high];
    this.key = [scale, low, high, fading].join();
    this.#ramp = rampOf(SCALES[scale]);
    this.#start = this.#measure(low);
    this.#factor = 256 / (this.#measure(high) - this.#start);
  }

  /** The pixel for a texel with these marks. With three values, they are its red, green and blue. */
  pixelOf(marks: number, value: number, green?: number, blue?: number): number {
    if (marks & Mark.changedPadding) return CHANGED_PADDING;
    if (marks & Mark.nan) return NAN;
    if (marks & Mark.infinity) return INFINITY;
    if (!(marks & Mark.value)) return 0;
    const colour =
      green === undefined
        ? this.#ramp[this.#step(value)]!
        : pixel(this.#step(value), this.#step(green), this.#step(blue!));
    return this.fading && !(marks & Mark.changed) ? ((colour & 0xffffff) | (FADED_ALPHA << 24)) >>> 0 : colour;
  }

  /** A logarithmic scale goes by magnitude. */
  #measure(value: number): number {
    return this.#logarithmic ? Math.log(Math.abs(value)) : value;
  }

  /** Where all values are the same, the product is NaN, and they take the first step. */
  #step(value: number): number {
    return clamp((this.#measure(value) - this.#start) * this.#factor, 0, 255) | 0;
  }
}

/** The colour of text that reads well on a pixel. Undefined where the page shows through. */
export function inkOn(colour: number): string | undefined {
  if (colour >>> 24 !== 0xff) return undefined;
  const luma = 0.299 * (colour & 0xff) + 0.587 * ((colour >> 8) & 0xff) + 0.114 * ((colour >> 16) & 0xff);
  return luma > 125 ? '#000' : '#fff';
}
