import type { Path } from '../formats/yaml-text.ts';
import { isRecord, own } from '../formats/run-settings.ts';
import { product, sum } from '../layout/arithmetic.ts';
import { GpuMemoryError, ValueError } from '../layout/errors.ts';
import type { ElementType, ScalarType, SequenceType } from '../layout/types.ts';
import { checkScalar, isFloat } from '../layout/values.ts';
import { SMALL_INTEGER } from '../wgsl/flow/expressions.ts';

export type Pattern =
  /** In memory order, repeated as needed. */
  | { readonly kind: 'values'; readonly values: readonly number[] | Float32Array | Int32Array | Uint32Array }
  | { readonly kind: 'iota' }
  /** Seeded. Floats stay under `max`; integers may reach it. */
  | { readonly kind: 'random'; readonly min: number; readonly max: number };

export interface Axis {
  readonly count: number;
  readonly bytes: number;
  /** The scalars of every member that one step passes, which is what `iota` counts. */
  readonly scalars: number;
}

/** All copies of one scalar member in a buffer, such as every particle's mass, and what they hold. */
export interface ScalarRun {
  readonly type: ScalarType;
  /** The struct members that lead to it, and its lane if it is in a vector. */
  readonly member: readonly string[];
  readonly lane?: number;
  readonly offset: number;
  /** How many scalars come before its first. */
  readonly ordinal: number;
  /** Slowest first. */
  readonly axes: readonly Axis[];
  readonly pattern: Pattern;
}

export const countOf = ({ axes }: Pick<ScalarRun, 'axes'>): number => product(axes.map(({ count }) => count));

/** The byte offset or the ordinal of a run's scalar number `i`. */
export function placeInRun({ axes, offset, ordinal }: ScalarRun, i: number, unit: 'bytes' | 'scalars'): number {
  let place = unit === 'bytes' ? offset : ordinal;
  for (let axis = axes.length - 1; axis >= 0; i = Math.floor(i / axes[axis--]!.count)) {
    place += (i % axes[axis]!.count) * axes[axis]![unit];
  }
  return place;
}

/** The same scalars in as few runs and axes as hold them: an array of vec4f becomes one of f32. */
export function flatten(runs: readonly ScalarRun[]): ScalarRun[] {
  const [first] = runs;
  if (!first) return [];
  const { size } = first.type;
  const likeness = ({ type, axes, pattern }: ScalarRun): string => JSON.stringify([type.name, axes, pattern]);
  const isLane = (run: ScalarRun, lane: number): boolean =>
    (run.pattern.kind !== 'values' || run.pattern.values.length === 1) &&
    run.offset === first.offset + lane * size &&
    likeness(run) === likeness(first);
  const lanes = { count: runs.length, bytes: size, scalars: 1 };
  const merged = runs.every(isLane) ? [{ ...first, member: [], lane: undefined, axes: [...first.axes, lanes] }] : runs;
  return merged.map((run) => ({ ...run, axes: run.axes.filter(({ count }) => count > 1).reduceRight(joinAxis, []) }));
}

function joinAxis([next, ...rest]: Axis[], axis: Axis): Axis[] {
  if (!next) return [axis];
  const isTight = axis.bytes === next.count * next.bytes && axis.scalars === next.count * next.scalars;
  return isTight ? [{ ...next, count: axis.count * next.count }, ...rest] : [axis, next, ...rest];
}

/** What to put in a scalar member that the run block leaves open. */
export type DefaultPattern = (run: Omit<ScalarRun, 'pattern'>) => Pattern;

/** The run block's `random`. */
export const defaultPattern: DefaultPattern = ({ type }) => ({
  kind: 'random',
  min: 0,
  max: isFloat(type) ? 1 : SMALL_INTEGER,
});

/** A `fill` or `value` that does not fit the binding's type. */
export class ContentError extends GpuMemoryError {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

/** How the binding's outermost array lies in the buffer, in place of what its type says. */
export interface Placement {
  readonly array: ElementType;
  readonly shift: number;
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
}

interface Cursor extends Omit<ScalarRun, 'type' | 'pattern'> {
  readonly fill: unknown;
  readonly fillPath: Path;
  /** One for each copy, where the run block gives them. */
  readonly values: readonly unknown[] | undefined;
}

/** A buffer's contents, as a list whose length follows its type's declaration and not its size. */
export function describeContents(
  root: ElementType,
  { fill, value }: { readonly fill?: unknown; readonly value?: unknown },
  placement: Placement | undefined,
  otherwise: DefaultPattern,
): ScalarRun[] {
  const runs: ScalarRun[] = [];

  function visit(type: ElementType, at: Cursor): void {
    const mistake = (message: string): ContentError => new ContentError(['value', ...at.member], message);
    if (type.kind === 'atomic') return visit(type.scalar, at);
    if (type.kind === 'scalar') {
      const run = { type, member: at.member, lane: at.lane, offset: at.offset, ordinal: at.ordinal, axes: at.axes };
      runs.push({ ...run, pattern: givenPattern(type, at) ?? otherwise(run) });
    } else if (type.kind === 'struct') {
      const names = type.members.map(({ name }) => name);
      const byMember = isRecord(at.fill) && !isRange(at.fill, names) ? at.fill : undefined;
      const records = at.values?.map((item) => {
        if (!isRecord(item)) throw mistake(`${type.name} takes a map, as in { ${names[0]}: … }`);
        return requireMembers(item, type.name, names, ['value', ...at.member]);
      });
      if (byMember) requireMembers(byMember, type.name, names, at.fillPath);
      let { ordinal } = at;
      for (const { name, type: inner, offset } of type.members) {
        const values = records?.map((record) => own(record, name));
        visit(inner, {
          ...at,
          ...(byMember && { fill: own(byMember, name), fillPath: [...at.fillPath, name] }),
          offset: at.offset + offset,
          ordinal,
          member: [...at.member, name],
          values: values?.some((item) => item !== undefined) ? values : undefined,
        });
        ordinal += scalarCount(inner);
      }
    } else {
      const placed = type === placement?.array && at.axes.length === 0 ? placement : undefined;
      const shape = placed?.shape ?? [type.length!];
      const count = shape.reduce((all, extent) => all * extent);
      const values = at.values?.flatMap((item) => {
        if (type.kind === 'vector' && typeof item === 'number') return Array<unknown>(count).fill(item);
        const items: unknown[] = Array.isArray(item) ? item.flat(shape.length - 1) : [];
        if (items.length !== count) throw mistake(`${type.name} takes a list of ${count} here`);
        return items;
      });
      if (type.kind === 'vector') {
        for (let lane = 0; lane < count; lane++) {
          const inLane = values?.filter((_, i) => i % count === lane);
          visit(type.element, {
            ...at,
            offset: at.offset + lane * type.stride,
            ordinal: at.ordinal + lane,
            lane,
            values: inLane,
          });
        }
        return;
      }
      let scalars = count * scalarCount(type.element);
      const axes = shape.map((extent, i) => ({
        count: extent,
        bytes: placed?.pitches[i] ?? type.stride,
        scalars: (scalars /= extent),
      }));
      visit(type.element, { ...at, offset: at.offset + (placed?.shift ?? 0), axes: [...at.axes, ...axes], values });
    }
  }

  const values = value === undefined ? undefined : [value];
  visit(root, { offset: 0, ordinal: 0, axes: [], member: [], fill, fillPath: ['fill'], values });
  return runs;
}

function givenPattern(type: ScalarType, { fill, fillPath, values, member }: Cursor): Pattern | undefined {
  const check = (path: Path, item: unknown): number => {
    try {
      return Number(checkScalar(type, item));
    } catch (error) {
      throw error instanceof ValueError ? new ContentError(path, error.message) : error;
    }
  };
  if (values) return { kind: 'values', values: values.map((item) => check(['value', ...member], item)) };
  if (fill === undefined || fill === 'random') return undefined;
  if (fill === 'iota') return { kind: 'iota' };
  if (typeof fill === 'number') return { kind: 'values', values: [check(fillPath, fill)] };
  if (!isRecord(fill) || !isRange(fill, [])) {
    throw new ContentError(
      fillPath,
      'must be a number, iota, random, { min, max }, or a map of these by struct member',
    );
  }
  const min = check([...fillPath, 'min'], fill.min ?? 0);
  const max = check([...fillPath, 'max'], fill.max ?? (isFloat(type) ? 1 : undefined));
  if (!(min <= max)) throw new ContentError(fillPath, `min ${min} is above max ${max}`);
  return { kind: 'random', min, max };
}

/** `{ min, max }` is a range, unless the struct has members of those names, as a bounding box does. */
function isRange(fill: Record<string, unknown>, members: readonly string[]): boolean {
  const keys = Object.keys(fill);
  return keys.every((key) => key === 'min' || key === 'max') && !keys.every((key) => members.includes(key));
}

function requireMembers<T extends object>(record: T, struct: string, names: readonly string[], path: Path): T {
  const stray = Object.keys(record).find((key) => !names.includes(key));
  if (stray === undefined) return record;
  const advice = stray.includes(':') ? 'put a space after the colon' : `it has ${names.join(', ')}`;
  throw new ContentError([...path, stray], `${struct} has no such member; ${advice}`);
}

/** Memoised, since structs of structs multiply. */
function counter(ofSequence: (type: SequenceType) => number): (type: ElementType) => number {
  const known = new WeakMap<ElementType, number>();
  return function count(type): number {
    if (type.kind !== 'struct') return 'element' in type ? ofSequence(type) * count(type.element) : 1;
    if (!known.has(type)) known.set(type, sum(type.members.map((member) => count(member.type))));
    return known.get(type)!;
  };
}

export const scalarCount = counter(({ length }) => length ?? 0);

/** How many runs `describeContents` gives. */
export const runCount = counter(({ kind, length }) => (kind === 'vector' ? length! : 1));
