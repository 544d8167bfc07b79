import { batch, computed, effect, signal, untracked } from '@preact/signals';
import type { NamedField } from '../../../src/layout/fields.ts';
import type { Part } from '../../../src/layout/split.ts';
import type { MemorySubject, Reduction, Region, SnapshotPlace, Source } from '../../../src/protocol/memory.ts';
import type { BlockId, Capture, ValueReport } from '../../../src/protocol/snapshots.ts';
import type { Store } from '../store.ts';
import { chooseValue, comparable, markersOf, partFor, regionIn } from './choice.ts';
import type { ScaleName } from './colours.ts';
import { Cursor } from './cursor.ts';
import { AS_IT_IS, type Recast, recast } from './recast.ts';
import { Readings } from './readings.ts';
import type { Ask } from './remote.ts';
import { stable } from './stable.ts';
import { Surface } from './surface.ts';
import { sheetOf, Tiles } from './tiles.ts';

/** A snapshot to compare with. */
export interface Baseline {
  readonly place: SnapshotPlace;
  readonly label: string;
  readonly block: BlockId;
  /** Undefined where it cannot be compared. */
  readonly source?: Source;
}

/** How the user looks at one value. It lasts from snapshot to snapshot, and from run to run. */
interface Look {
  readonly recast: Recast;
  /** The last that described a layout. */
  readonly lastGood: Recast;
  /** The field that gives cells their colour, or 'rgb' for the first three together. */
  readonly field?: number | 'rgb';
  readonly range: readonly [low?: number, high?: number];
}

const FIRST_LOOK: Look = { recast: AS_IT_IS, lastGood: AS_IT_IS, range: [] };

const explorers = new WeakMap<Store, Explorer>();

/** The state of the Memory view, which outlives its tab. */
export class Explorer {
  readonly #place = signal<SnapshotPlace | undefined>(undefined);
  readonly #chosen = signal<{ readonly name?: string; readonly allocation?: number }>({});
  /** By default, the latest earlier snapshot of the same allocation. */
  readonly compareWith = signal<'previous' | 'nothing' | (SnapshotPlace & { readonly value?: string })>('previous');
  readonly scale = signal<ScaleName>('Linear');
  readonly reduction = signal<Reduction>('mean');
  readonly #looks = signal(new Map<string, Look>());
  /** How often each block has been edited. */
  readonly #edits = signal<Readonly<Record<BlockId, number>>>({});
  readonly #ask: Ask = (name, job) => this.store.host.askMemory(name, job);
  readonly tiles = new Tiles(this.#ask);

  readonly captures = computed(() => this.store.state.value.captures ?? []);
  readonly expired = computed(() => new Set(this.store.state.value.expired));
  readonly capture = computed(() => this.#find(this.#place.value?.capture) ?? this.captures.value.at(-1));
  /** The place of the snapshot on show. */
  readonly step = computed(() => stepIn(this.capture.value, this.#place.value?.snapshot));
  readonly snapshot = computed(() => this.capture.value?.snapshots[this.step.value]);
  readonly value = computed(() => {
    const { name, allocation } = this.#chosen.value;
    return this.snapshot.value && chooseValue(this.capture.value!, this.step.value, name, allocation);
  });
  readonly allocation = computed(() => this.capture.value?.allocations[this.value.value?.target?.allocation ?? -1]);
  readonly block = computed(() => this.snapshot.value?.blocks[this.allocation.value?.id ?? -1]);
  readonly isExpired = computed(() => this.expired.value.has(this.block.value!));
  readonly editCount = computed(() => this.#edits.value[this.block.value!] ?? 0);

  readonly #lookKey = computed(() => JSON.stringify([this.capture.value?.id, this.value.value?.name]));
  readonly look = computed(() => this.#looks.value.get(this.#lookKey.value) ?? FIRST_LOOK);
  /** The value's own layout. */
  readonly original = computed(() => this.allocation.value && partFor(this.value.value!, this.allocation.value));
  readonly surface = stable(() => {
    const [original, bytes] = [this.original.value, this.allocation.value?.bytes];
    if (!original || original.layout.count === 0) return undefined;
    const { lastGood } = this.look.value;
    return new Surface((lastGood !== AS_IT_IS && recast(original, bytes!, lastGood).part) || original, bytes!);
  });
  readonly markers = computed(() =>
    this.surface.value
      ? markersOf(this.snapshot.value!, this.value.value!, this.allocation.value!, this.surface.value)
      : [],
  );
  readonly cursor = new Cursor(this.surface);

  /** The other snapshots of this capture that hold the allocation. */
  readonly baselines = computed(() =>
    (this.capture.value?.snapshots ?? []).flatMap(({ label, blocks }, snapshot): Baseline[] => {
      const block = blocks[this.allocation.value?.id ?? -1];
      return block && snapshot !== this.step.value
        ? [{ place: { capture: this.capture.value!.id, snapshot }, label, block, source: block }]
        : [];
    }),
  );
  readonly baseline = computed(() => {
    const wanted = this.compareWith.value;
    if (wanted === 'nothing') return undefined;
    if (wanted === 'previous') return this.baselines.value.findLast(({ place }) => place.snapshot! < this.step.value);
    return this.baselineAt(wanted, wanted.value);
  });
  /** What the bytes on show are compared with. */
  readonly against = computed(() => {
    const baseline = this.baseline.value;
    return baseline && !this.expired.value.has(baseline.block) ? baseline.source : undefined;
  });
  /** Changes when either of the two is edited. */
  readonly revision = computed(() =>
    [this.block.value, this.baseline.value?.block].map((id) => this.#edits.value[id!]).join(),
  );

  /** Whether the first three fields could be a colour. */
  readonly mayBeRgb = computed(() => {
    const { fields = [], layout } = this.surface.value ?? {};
    return layout?.type.kind !== 'struct' && (fields.length === 3 || fields.length === 4);
  });
  /** The fields that give cells their colour. */
  readonly fields = computed((): readonly NamedField[] => {
    const { fields = [] } = this.surface.value ?? {};
    const { field = fields[0]?.type.name === 'u8' ? 'rgb' : 0 } = this.look.value;
    if (field === 'rgb') return fields.slice(0, this.mayBeRgb.value ? 3 : 1);
    return field < fields.length ? [fields[field]!] : fields.slice(0, 1);
  });
  readonly sheet = stable(() => {
    const plane = this.surface.value?.planeOf(this.cursor.cell.value.slice);
    const [block, against] = [this.block.value!, this.against.value];
    return (
      plane &&
      sheetOf(
        { block, against, plane, fields: this.fields.value, reduction: this.reduction.value },
        this.revision.value,
      )
    );
  });

  readonly readings: Readings = new Readings(this, this.#ask);

  private constructor(readonly store: Store) {
    effect(() => {
      const subject = store.subject.value;
      if (subject?.kind === 'memory') untracked(() => this.#turnTo(subject));
    });
  }

  static of(store: Store): Explorer {
    if (!explorers.has(store)) explorers.set(store, new Explorer(store));
    return explorers.get(store)!;
  }

  open(capture: string): void {
    this.#turnTo({ kind: 'memory', capture });
  }

  stepTo(snapshot: number): void {
    const { id, snapshots } = this.capture.value!;
    if (!snapshots[snapshot]) return;
    batch(() => {
      // A value that this snapshot lacks is found again in a later one.
      if (this.#chosen.value.name === undefined) this.#remember(this.value.value);
      this.#place.value = { capture: id, snapshot };
    });
  }

  /** Shows a value, with the cursor on its first element. */
  choose(value: ValueReport): void {
    batch(() => {
      const before = this.surface.value;
      this.#remember(value);
      const marker = this.markers.value.find(({ current }) => current);
      if (marker) this.cursor.point(marker);
      else if (this.surface.value !== before) this.cursor.reset();
    });
  }

  /** Shows an allocation, from the latest snapshot that has it if this one does not. */
  chooseAllocation(allocation: number): void {
    const holds = (step: number): boolean => allocation in this.capture.value!.snapshots[step]!.blocks;
    batch(() => {
      if (!holds(this.step.value)) this.stepTo(this.capture.value!.snapshots.findLastIndex((_, step) => holds(step)));
      this.#chosen.value = { allocation };
      this.choose(this.value.value!);
    });
  }

  adjust(change: Partial<Look>): void {
    this.#looks.value = new Map(this.#looks.value).set(this.#lookKey.value, { ...this.look.value, ...change });
  }

  /** The snapshot at a place, if it has a value of that name: by default, the name of the one on show. */
  baselineAt(place: SnapshotPlace, name = this.value.value?.name): Baseline | undefined {
    const capture = this.#find(place.capture);
    const step = stepIn(capture, place.snapshot);
    if (capture === this.capture.value && name === this.value.value?.name) {
      return this.baselines.value.find((baseline) => baseline.place.snapshot === step);
    }
    const snapshot = capture?.snapshots[step];
    const [ours, theirs] = [this.value.value, snapshot?.values.find((value) => value.name === name)];
    if (!capture || !snapshot || !ours?.target || !theirs?.target) return undefined;
    const from = regionIn(snapshot, theirs);
    const source = comparable(regionIn(this.snapshot.value!, ours), from);
    const label = `${name === ours.name ? '' : `${name} of `}${capture.title}, ${snapshot.label}`;
    return { place: { capture: capture.id, snapshot: step }, label, block: from.block, source };
  }

  /** Writes one field of the element under the cursor. Gives the reason if it cannot. */
  async edit({ type, offset }: NamedField, text: string): Promise<string | undefined> {
    const block = this.block.value!;
    const at = this.surface.value!.offsetOf(this.cursor.cell.value) + offset;
    const answer = await this.#ask('edit', { block, offset: at, type, text });
    if ('error' in answer) return answer.error;
    this.#edits.value = { ...this.#edits.value, [block]: (this.#edits.value[block] ?? 0) + 1 };
  }

  regionOf({ layout, offset }: Part): Region {
    return { block: this.block.value!, offset, layout: layout.toJSON() };
  }

  #remember(value: ValueReport | undefined): void {
    this.#chosen.value = { name: value?.name, allocation: value?.target?.allocation };
  }

  #find(id: string | undefined): Capture | undefined {
    return this.captures.value.find((capture) => capture.id === id);
  }

  /** Another run of the same script leaves the view where it was. */
  #turnTo({ capture, snapshot, value, at, against }: Extract<MemorySubject, { kind: 'memory' }>): void {
    batch(() => {
      const place = this.#place.value;
      const isNew = place?.capture !== capture;
      this.#place.value = { capture, snapshot: snapshot ?? (isNew ? undefined : place.snapshot) };
      if (value !== undefined || isNew) this.#chosen.value = { name: value };
      if (against || isNew) this.compareWith.value = against ?? 'previous';
      if (isNew) this.cursor.reset();
      if (at !== undefined) {
        this.adjust(FIRST_LOOK);
        const offset =
          typeof at === 'number' ? at : this.original.value!.offset + this.original.value!.layout.offsetOf(at);
        this.cursor.jump(offset);
      } else if (isNew && this.value.value) this.choose(this.value.value);
    });
  }
}

/** By default the last, and a negative place counts from the end. */
function stepIn(capture: Capture | undefined, place = -1): number {
  const count = capture?.snapshots.length ?? 0;
  return place < 0 ? Math.max(count + place, 0) : Math.min(place, count - 1);
}
