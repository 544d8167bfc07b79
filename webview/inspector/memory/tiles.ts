// The parts of a snapshot that the panel holds: only what has been in sight, and only the latest of that.
import { signal } from '@preact/signals';
import { clamp } from '../../../src/layout/arithmetic.ts';
import { type HeatJob, Mark, MAX_CELL_BYTES, type Plane, type Rows, TILE } from '../../../src/protocol/memory.ts';
import type { Pair } from './camera.ts';
import { type Ask, Lane, Recent } from './remote.ts';

/** At most 70 KB each with its image, and enough for four windows of the largest panel. */
const MAX_HEAT_TILES = 768;
/** At most 128 KB each, and usually one. */
const MAX_PAGES = 256;
const PAGE_ROWS = 16;

/** One request brings no more tiles than this, from no more cells, so that the picture fills in and a jump gets its turn. */
const TILES_PER_REQUEST = 32;
const CELLS_PER_REQUEST = 2 ** 25;

/** One slice of one snapshot, as it is being looked at. */
export interface Sheet extends Omit<HeatJob, 'texel' | 'tiles'> {
  /** The same for sheets with the same bytes. */
  readonly bytesKey: string;
  /** The same for sheets with the same heat map. */
  readonly key: string;
}

export function sheetOf(job: Omit<HeatJob, 'texel' | 'tiles'>, revision: string): Sheet {
  const bytesKey = JSON.stringify([job.block, job.against, job.plane, revision]);
  return { ...job, bytesKey, key: JSON.stringify([bytesKey, job.fields, job.reduction]) };
}

export interface TilePlace {
  readonly texel: Pair;
  /** Its column and row among the tiles with that texel. */
  readonly at: Pair;
}

export interface Tile extends TilePlace {
  readonly sheet: string;
  readonly values: Float32Array;
  readonly marks: Uint8Array;
}

/** The bytes of one cell, and those that it is compared with. */
export interface CellBytes {
  readonly now: Uint8Array;
  readonly before?: Uint8Array;
}

export const pageSize = ({ stride }: Plane): Pair => [clamp(Math.floor(MAX_CELL_BYTES / stride), 1, 16), PAGE_ROWS];

export class Tiles {
  /** Changes when anything arrives. */
  readonly arrivals = signal(0);
  /** The last request that failed. It is not made again. */
  readonly failure = signal<{ readonly bytesKey: string; readonly error: string } | undefined>(undefined);
  readonly #tiles = new Recent<Tile>(MAX_HEAT_TILES);
  readonly #pages = new Recent<Uint8Array[]>(MAX_PAGES);
  /** Sheets' keys are long, and there is a look-up for every tile of every frame. */
  readonly #ids = new Recent<number>(MAX_HEAT_TILES + MAX_PAGES);
  #nextId = 0;
  readonly #lanes = { heat: new Lane(), pages: new Lane() };

  constructor(private readonly ask: Ask) {}

  tile(sheet: Sheet, { texel, at }: TilePlace): Tile | undefined {
    return this.#tiles.get(this.#key(sheet.key, texel, at));
  }

  /** The finest tile that covers all of one that has yet to come. */
  standIn(sheet: Sheet, { texel, at }: TilePlace): Tile | undefined {
    let best: Tile | undefined;
    for (const tile of this.#tiles.values()) {
      const covers = (axis: 0 | 1): boolean =>
        tile.texel[axis] >= texel[axis] && Math.floor((at[axis] * texel[axis]) / tile.texel[axis]) === tile.at[axis];
      const finer = !best || tile.texel[0] * tile.texel[1] < best.texel[0] * best.texel[1];
      if (finer && covers(0) && covers(1) && tile.sheet === sheet.key) best = tile;
    }
    return best;
  }

  /** The least and greatest of the values so far, to colour them by until the statistics come. */
  rangeSoFar(sheet: Sheet): [number, number] {
    void this.arrivals.value;
    let [low, high] = [Infinity, -Infinity];
    for (const { sheet: key, values, marks } of this.#tiles.values()) {
      if (key !== sheet.key) continue;
      for (let i = 0; i < values.length; i++) {
        if (!(marks[i % marks.length]! & Mark.value)) continue;
        low = Math.min(low, values[i]!);
        high = Math.max(high, values[i]!);
      }
    }
    return low <= high ? [low, high] : [0, 1];
  }

  cell(sheet: Sheet, x: number, y: number, size: number): CellBytes | undefined {
    const [columns, rows] = pageSize(sheet.plane);
    const page = this.#pages.get(this.#key(sheet.bytesKey, [Math.floor(x / columns), Math.floor(y / rows)]));
    const start = ((y % rows) * columns + (x % columns)) * sheet.plane.stride;
    return page && { now: page[0]!.subarray(start, start + size), before: page[1]?.subarray(start, start + size) };
  }

  /** Asks for whatever is missing of these, most wanted first. Returns whether anything is. */
  want(sheet: Sheet, tiles: readonly TilePlace[], pages: readonly Pair[]): boolean {
    if (this.failure.peek()?.bytesKey === sheet.bytesKey) return false;
    const lackingPages = (): Pair[] => pages.filter((at) => !this.#pages.get(this.#key(sheet.bytesKey, at)));
    const lackingTiles = (): TilePlace[] => tiles.filter((place) => !this.tile(sheet, place));
    // Some may have come by the time that the lane is free.
    this.#lanes.pages.run(() => this.#fetchPages(sheet, lackingPages()));
    this.#lanes.heat.run(() => this.#fetchTiles(sheet, lackingTiles()));
    return lackingPages().length + lackingTiles().length > 0;
  }

  async #fetchTiles(sheet: Sheet, places: readonly TilePlace[]): Promise<void> {
    if (places.length === 0) return;
    const { texel } = places[0]!;
    const { block, against, plane, fields, reduction } = sheet;
    const cells = Math.min(TILE * texel[0], plane.columns) * Math.min(TILE * texel[1], plane.rows) * fields.length;
    const tiles = places
      .filter((place) => place.texel.join() === texel.join())
      .slice(0, clamp(CELLS_PER_REQUEST / cells, 1, TILES_PER_REQUEST))
      .map(({ at }) => at);
    const answer = await this.ask('heat', { block, against, plane, fields, reduction, texel, tiles });
    if ('error' in answer) return this.#fail(sheet, answer.error);
    answer.value.forEach(({ values, marks }, i) => {
      const tile = {
        sheet: sheet.key,
        texel,
        at: tiles[i]!,
        values: new Float32Array(values),
        marks: new Uint8Array(marks),
      };
      this.#tiles.set(this.#key(sheet.key, texel, tile.at), tile);
    });
    this.arrivals.value++;
  }

  async #fetchPages(sheet: Sheet, places: readonly Pair[]): Promise<void> {
    if (places.length === 0) return;
    const { offset, pitch, stride } = sheet.plane;
    const [columns, rows] = pageSize(sheet.plane);
    const blocks = sheet.against === undefined ? [sheet.block] : [sheet.block, sheet.against];
    const windows = places.flatMap(([x, y]) =>
      blocks.map((block): Rows => ({
        block,
        offset: offset + y * rows * pitch + x * columns * stride,
        pitch,
        rows,
        rowBytes: columns * stride,
      })),
    );
    const answer = await this.ask('readRows', windows);
    if ('error' in answer) return this.#fail(sheet, answer.error);
    places.forEach((at, i) => {
      const page = blocks.map((_, side) => new Uint8Array(answer.value[i * blocks.length + side]!));
      this.#pages.set(this.#key(sheet.bytesKey, at), page);
    });
    this.arrivals.value++;
  }

  #fail({ bytesKey }: Sheet, error: string): void {
    this.failure.value = { bytesKey, error };
    this.arrivals.value++;
  }

  #key(sheet: string, ...pairs: Pair[]): string {
    let id = this.#ids.get(sheet);
    if (id === undefined) this.#ids.set(sheet, (id = this.#nextId++));
    return `${id} ${pairs.join()}`;
  }
}
