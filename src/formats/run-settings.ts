import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import { entrySchema, type EntrySettings } from './run-block-schema.ts';
import { describePath, type Path, type Place } from './yaml-text.ts';

/** Settings as they are written, where a string of arithmetic may stand for any number. */
export type Written = Readonly<Record<string, unknown>>;

/** Some settings, and where each of them was written. */
export interface Section {
  readonly written: Written;
  readonly locate: (path: Path) => Place;
}

/** What the arithmetic and the paths in some settings refer to. */
export interface Surroundings {
  /** Where to mark a mistake in a setting that nobody wrote. */
  readonly place: Place;
  readonly calculator: (written: Written) => (arithmetic: string) => number;
  /** Undefined where no file is at hand, as while the user types. */
  readonly files?: Readonly<Record<string, ArrayBuffer>>;
}

type Setting = { readonly path: readonly string[]; readonly value: unknown };

/** A mistake in the run block, and not in the code. */
export class SettingError extends SourceError {}

/** Each key takes the place of the other. */
const RIVALS = [
  ['workgroups', 'threads'],
  ['length', 'shape'],
  ['pitch', 'align'],
];

/** What a run block says about one dispatch. Later sections win, key by key. */
export class RunSettings {
  readonly written: Written;
  readonly values: EntrySettings;

  constructor(
    private readonly sections: readonly Section[],
    readonly surroundings: Surroundings,
  ) {
    const written = sections.map((section) => section.written).reduce((all, more) => merge(all, more) as Written, {});
    if (written.workgroups && written.threads) throw this.mistake(['threads'], 'give workgroups or threads, not both');
    const calculate = surroundings.calculator(written);
    const calculated = replaceArithmetic(written, (text, path) => {
      try {
        return calculate(text);
      } catch (error) {
        // A lone word is more likely a misspelt `iota` than a variable, and the planner says so.
        if (path[2] === 'fill' && /^\w+$/.test(text)) return text;
        throw error instanceof GpuMemoryError ? this.mistake(path, error.message) : error;
      }
    });
    const { data, error } = entrySchema.safeParse(calculated);
    if (!data) {
      const { path, message } = error.issues[0]!;
      // One number stands for a list of one.
      const at = valueAt(calculated, path) === undefined ? path.slice(0, -1) : path;
      throw this.mistake(at, `${message}, and comes to ${JSON.stringify(valueAt(calculated, at))}`);
    }
    [this.written, this.values] = [written, data];
  }

  /** With some settings changed. */
  with(settings: readonly Setting[]): RunSettings {
    return new RunSettings([...this.sections, this.#section(settings)], this.surroundings);
  }

  /** With some settings for whatever is still open. */
  orElse(settings: readonly Setting[]): RunSettings {
    return new RunSettings([this.#section(settings), ...this.sections], this.surroundings);
  }

  has(path: Path): boolean {
    return valueAt(this.values, path) !== undefined;
  }

  /** A mistake in the setting at `path`, marked where the most of that path was written. */
  mistake(path: Path, message: string): SettingError {
    const depth = ({ written }: Section): number =>
      path.findLastIndex((_, i) => valueAt(written, path.slice(0, i + 1)) !== undefined);
    const section = this.sections.toSorted((a, b) => depth(a) - depth(b)).at(-1);
    const place = section?.locate(path) ?? this.surroundings.place;
    return new SettingError([{ ...place, message: `${describePath(path)}: ${message}` }]);
  }

  #section(settings: readonly Setting[]): Section {
    const nested = settings.map(({ path, value }) => path.reduceRight((inner, key) => ({ [key]: inner }), value));
    return {
      written: nested.reduce<Written>((all, more) => merge(all, more) as Written, {}),
      locate: () => this.surroundings.place,
    };
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A user's name, such as `constructor`, must not find what every object inherits. */
export const own = <T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((at, key) => (typeof at === 'object' && at ? own(at as Written, String(key)) : undefined), root);

function merge(earlier: unknown, later: unknown, depth = 0): unknown {
  if (!isRecord(earlier) || !isRecord(later) || earlier === later) return later;
  // Rivals are keys of a run or of a buffer. Anywhere else they are the user's own names.
  const outranked = depth === 0 || depth === 2 ? RIVALS.filter((keys) => keys.some((key) => key in later)).flat() : [];
  return Object.fromEntries([
    ...Object.entries(earlier).filter(([key]) => !outranked.includes(key)),
    ...Object.entries(later).map(([key, value]) => [key, merge(own(earlier, key), value, depth + 1)]),
  ]);
}

const NUMERIC = new Set(['workgroups', 'threads', 'overrides', 'buffers', 'bytes', 'loopBudget']);

/** A copy of one dispatch's settings, with each string that stands for a number replaced. */
export function replaceArithmetic<T>(settings: T, by: (text: string, path: Path) => unknown): T {
  const within = new Set<unknown>();
  function visit(value: unknown, path: Path): unknown {
    if (path.length === 1 && !NUMERIC.has(path[0] as string)) return value;
    if (typeof value === 'string') {
      const key = path[0] === 'buffers' ? path[2] : 'number';
      const isText = key === undefined || key === 'format' || key === 'file' || path.length === 0;
      return isText || (key === 'fill' && /^(iota|random)$/.test(value)) ? value : by(value, path);
    }
    // An alias can make a list hold itself.
    if (typeof value !== 'object' || !value || within.has(value)) return value;
    within.add(value);
    const copy = Array.isArray(value)
      ? value.map((item, i) => visit(item, [...path, i]))
      : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, [...path, key])]));
    within.delete(value);
    return copy;
  }
  return visit(settings, []) as T;
}
