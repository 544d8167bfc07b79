import { ceilDiv, clamp, roundUp, sum } from '../../layout/arithmetic.ts';
import type { Grid, Touches, VariableReport } from '../../protocol/trace.ts';
import { countAt, type Region, type Regions } from '../regions.ts';
import { reads, type Site, writes } from '../rewrite/accesses.ts';
import type { Probe } from '../rewrite/hooks.ts';
import type { Variable } from '../rewrite/references.ts';
import type { Session } from '../session.ts';
import type { Memory, Target } from '../target.ts';

/** A variable has fewer cells the more sites it has, so that a report stays small. */
const [MIN_CELLS, MAX_CELLS, CELLS_OF_ALL_SITES] = [64, 4096, 32_768];
/** A larger element, such as a struct around an array, is cut into cells. */
const MAX_WHOLE_ELEMENT = 256;
/** A count of two words, the lowest invocation inverted, and the highest. */
const CELL_WORDS = 4;

export interface Census {
  readonly touches: ReadonlyMap<Site, Touches>;
  readonly variables: readonly VariableReport[];
}

/** Counts every access, by its site and by the part of its variable where it starts. */
export class Heat implements Probe {
  readonly region: Region;
  readonly declarations = /* wgsl */ `
fn $warm(at: u32) {
  $add(at, 1u);
  atomicMax(&$words[at + 2u], ~$invocation);
  atomicMax(&$words[at + 3u], $invocation);
}`;
  readonly #grids = new Map<Variable, Grid>();
  readonly #starts = new Map<Site, number>();

  constructor(
    private readonly target: Target,
    regions: Regions,
  ) {
    let words = 0;
    for (const [variable, memory] of target.memories) {
      const sites = target.shared.filter((site) => site.variable === variable);
      if (sites.length === 0) continue;
      const stride = memory.pitches.at(-1)!;
      const unit = stride > MAX_WHOLE_ELEMENT ? Math.max(...sites.map((site) => target.typeAt(site).size)) : stride;
      const grid = gridOf(memory, unit, clamp(CELLS_OF_ALL_SITES / sites.length, MIN_CELLS, MAX_CELLS));
      this.#grids.set(variable, grid);
      for (const site of sites) {
        this.#starts.set(site, words);
        words += grid.rows * grid.columns * CELL_WORDS;
      }
    }
    this.region = regions.take(words);
  }

  readonly onAccess = (site: Site): string => {
    const grid = this.#grids.get(site.variable);
    if (!grid) return '';
    const { lead } = this.target.memories.get(site.variable)!;
    const { pitch, cellRows, cellBytes, columns } = grid;
    return `if (place.fault == 0u) {
  let byte = max(place.offset, ${lead}u) - ${lead}u;
  let cell = byte / ${pitch}u / ${cellRows}u * ${columns}u + byte % ${pitch}u / ${cellBytes}u;
  $warm(${this.region.at + this.#starts.get(site)!}u + cell * ${CELL_WORDS}u);
}`;
  };

  async read(session: Session): Promise<Census> {
    const words = await session.read(this.region);
    const touches = new Map<Site, Touches>();
    const variables = Array.from(this.#grids, ([variable, grid]): VariableReport => {
      const { bytes, lead, shape, pitches } = this.target.memories.get(variable)!;
      const all = Array.from({ length: grid.rows * grid.columns }, (_, cell) => cell);
      const heat = { reads: all.map(() => 0), writes: all.map(() => 0) };
      for (const [site, start] of this.#starts) {
        if (site.variable !== variable) continue;
        const at = (cell: number): number => start + cell * CELL_WORDS;
        const cells = all.filter((cell) => countAt(words, at(cell)) > 0);
        const counts = cells.map((cell) => countAt(words, at(cell)));
        const first = cells.map((cell) => ~words[at(cell) + 2]! >>> 0);
        touches.set(site, { cells, counts, first, last: cells.map((cell) => words[at(cell) + 3]!) });
        cells.forEach((cell, i) => {
          if (reads(site)) heat.reads[cell]! += counts[i]!;
          if (writes(site)) heat.writes[cell]! += counts[i]!;
        });
      }
      return { name: variable.name, space: variable.space, bytes, lead, shape, pitches, grid, ...heat };
    });
    return { touches, variables };
  }
}

export const accessesOf = ({ counts }: Touches): number => sum(counts);

/** At most `most` cells, of whole units. Each side is halved in turn, the one with more cells first. */
function gridOf({ bytes, lead, shape, pitches }: Memory, unit: number, most: number): Grid {
  const data = Math.max(bytes - lead, 1);
  const pitch = shape.length > 1 ? pitches.at(-2)! : roundUp(data, unit);
  let [cellRows, cellBytes] = [1, unit];
  for (;;) {
    const [rows, columns] = [ceilDiv(ceilDiv(data, pitch), cellRows), ceilDiv(pitch, cellBytes)];
    if (rows * columns <= most) return { pitch, cellRows, cellBytes, rows, columns };
    if (rows > columns) cellRows *= 2;
    else cellBytes *= 2;
  }
}
