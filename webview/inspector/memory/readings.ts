import { computed } from '@preact/signals';
import type { NamedField } from '../../../src/layout/fields.ts';
import type { Difference, Statistics } from '../../../src/protocol/memory.ts';
import { Palette } from './colours.ts';
import type { Explorer } from './explorer.ts';
import { type Ask, Query } from './remote.ts';
import { stable } from './stable.ts';

/** Statistics cover this many fields besides those on show, so that a NaN in one of them is not missed. */
const WATCHED_FIELDS = 16;

/** What the device has worked out about the bytes on show. Each is undefined until it comes. */
export class Readings {
  readonly #queries: { whole: Query<'statistics'>; selected: Query<'statistics'>; difference: Query<'difference'> };

  constructor(
    private readonly explorer: Explorer,
    ask: Ask,
  ) {
    this.#queries = {
      whole: new Query(ask, 'statistics'),
      selected: new Query(ask, 'statistics'),
      difference: new Query(ask, 'difference'),
    };
  }

  /** Of the whole surface, for the fields on show and some others. */
  readonly statistics = computed((): Map<NamedField, Statistics> | undefined => {
    const { explorer } = this;
    const surface = explorer.surface.value;
    if (!surface) return undefined;
    const fields = [...new Set([...surface.fields.slice(0, WATCHED_FIELDS), ...explorer.fields.value])];
    const found = this.#queries.whole.get({ ...explorer.regionOf(surface), fields }, String(explorer.editCount.value));
    return found && new Map(fields.map((field, i) => [field, found[i]!]));
  });

  /** Of the selected elements, for the first field on show. */
  readonly selected = computed((): Statistics | undefined => {
    const { explorer } = this;
    const box = explorer.cursor.selection.value;
    if (!box) return undefined;
    const job = {
      ...explorer.regionOf(explorer.surface.value!.partOf(box)),
      fields: explorer.fields.value.slice(0, 1),
    };
    return this.#queries.selected.get(job, String(explorer.editCount.value))?.[0];
  });

  readonly difference = computed((): Difference | undefined => {
    const { explorer } = this;
    const [surface, against] = [explorer.surface.value, explorer.against.value];
    if (!surface || !against) return undefined;
    return this.#queries.difference.get({ ...explorer.regionOf(surface), against }, explorer.revision.value);
  });

  readonly palette = stable((): Palette => {
    const automatic = this.#range();
    const [low = automatic[0], high = automatic[1]] = this.explorer.look.value.range;
    return new Palette(this.explorer.scale.value, [low, high], (this.difference.value?.elements.count ?? 0) > 0);
  });

  #range(): [low: number, high: number] {
    const { fields, sheet, tiles } = this.explorer;
    const known = fields.value.flatMap((field) => this.statistics.value?.get(field)?.finite ?? []);
    if (known.length === 0) return sheet.value ? tiles.rangeSoFar(sheet.value) : [0, 1];
    return [Math.min(...known.map(({ min }) => min.value)), Math.max(...known.map(({ max }) => max.value))];
  }
}
