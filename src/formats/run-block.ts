import * as z from 'zod/mini';
import { SourceError } from '../layout/errors.ts';
import { findRunBlock } from './run-block-comment.ts';
import {
  definesSchema,
  entrySchema,
  type PassSettings,
  type RunBlockData,
  runBlockSchema,
} from './run-block-schema.ts';
import { isRecord, own, replaceArithmetic, type Section, valueAt, type Written } from './run-settings.ts';
import { type Path, type Place, YamlText } from './yaml-text.ts';

/** Each says what a job runs, so a block has one at most. */
const JOBS = ['entry', 'variants', 'passes'] as const;

/** What arithmetic comes to is known only beside a kernel, so until then it counts as 1. */
const writtenSchema = z.pipe(
  z.transform((block): unknown => {
    const settle = <T>(settings: T): T => replaceArithmetic(settings, () => 1);
    if (!isRecord(block)) return block;
    const { entries, passes } = block;
    return {
      ...settle(block),
      ...(isRecord(entries) && {
        entries: Object.fromEntries(Object.entries(entries).map(([name, settings]) => [name, settle(settings)])),
      }),
      ...(Array.isArray(passes) && { passes: passes.map(settle) }),
    };
  }),
  runBlockSchema as z.ZodMiniType<RunBlockData>,
);

/** A shader's run block, under the keys of a configuration file where there is one. */
export class RunBlock {
  /** Later ones win. */
  readonly texts: readonly YamlText<RunBlockData>[];
  /** Which of `entry`, `variants` and `passes` it has. */
  readonly job?: (typeof JOBS)[number];

  constructor(source: string, config?: string) {
    this.texts = readTexts(writtenSchema, source, config);
    for (const text of this.texts) {
      const [job, another] = JOBS.filter((key) => text.data[key] !== undefined);
      if (another) throw SourceError.at(text.locate([another]), `give ${job} or ${another}, not both`);
      this.job = job ?? this.job;
    }
    if (this.job === 'passes' && this.get('sweep')) {
      throw this.mistake(['sweep'], 'a sweep is of one kernel, and not of passes');
    }
  }

  get<Key extends keyof RunBlockData>(key: Key): RunBlockData[Key] {
    return this.#holder(key)?.data[key];
  }

  get passes(): readonly PassSettings[] {
    return (this.job === 'passes' && this.get('passes')) || [];
  }

  get variants(): readonly string[] {
    return (this.job === 'variants' && this.get('variants')) || [];
  }

  /** Every data file that it names, with the place of the name. */
  get files(): Map<string, Place> {
    return new Map(
      this.texts.flatMap((text) =>
        sectionPaths(text.data).flatMap((path) =>
          Object.entries((valueAt(text.data, path) as PassSettings).buffers ?? {}).flatMap(([name, { file }]) =>
            file === undefined ? [] : [[file, text.locate([...path, 'buffers', name, 'file'])] as const],
          ),
        ),
      ),
    );
  }

  locate(path: Path): Place {
    return this.#holder(path[0] as keyof RunBlockData)!.locate(path);
  }

  mistake(path: Path, message: string): SourceError {
    return SourceError.at(this.locate(path), message);
  }

  /** What holds for an entry point, or for it as one of the `passes`. Later ones win. */
  sectionsFor(entry: string, pass?: number): Section[] {
    const shared = this.texts.flatMap((text) => [sectionAt(text, []), sectionAt(text, ['entries', entry])]);
    if (pass === undefined) return shared;
    const { bind = {} } = this.passes[pass]!;
    return [...shared.map((section) => rebound(section, bind)), sectionAt(this.#holder('passes')!, ['passes', pass])];
  }

  #holder(key: keyof RunBlockData): YamlText<RunBlockData> | undefined {
    return this.texts.findLast(({ data }) => data[key] !== undefined);
  }
}

/** Wherever the settings of a dispatch can stand. */
export const sectionPaths = ({ entries = {}, passes = [] }: RunBlockData): Path[] => [
  [],
  ...Object.keys(entries).map((name) => ['entries', name]),
  ...passes.map((_, i) => ['passes', i]),
];

function sectionAt(text: YamlText<RunBlockData>, path: Path): Section {
  const all = valueAt(text.raw, path);
  const written = Object.entries(isRecord(all) ? all : {}).filter(([key]) => key in entrySchema.shape);
  return { written: Object.fromEntries(written), locate: (rest) => text.locate([...path, ...rest]) };
}

/** A section that names shared buffers, in terms of the bindings that a pass gives them to. */
function rebound({ written, locate }: Section, bind: Readonly<Record<string, string>>): Section {
  const buffers = (written.buffers ?? {}) as Written;
  const bound = Object.entries(bind).map(([binding, buffer]) => [binding, own(buffers, buffer) ?? {}]);
  return {
    written: { ...written, buffers: { ...buffers, ...(Object.fromEntries(bound) as Written) } },
    locate: (path) => locate(path.map((key, i) => (i === 1 && path[0] === 'buffers' && own(bind, String(key))) || key)),
  };
}

function readTexts<T>(schema: z.ZodMiniType<T>, source: string, config?: string): YamlText<T>[] {
  const comment = findRunBlock(source);
  return [
    ...(comment ? [new YamlText(comment.yaml, schema, { start: comment.start })] : []),
    ...(config === undefined ? [] : [new YamlText(config, schema, { start: 0, inConfig: true })]),
  ];
}

/** The text of each value under `defines:`. A list is joined with commas. */
export function readDefines(source: string, config?: string): Record<string, string> {
  const defines = readTexts(definesSchema, source, config).flatMap((text) =>
    Object.entries(text.data.defines ?? {}).map(([name, value]): [string, string] => {
      const spell = (item: string | number | boolean, ...index: number[]): string =>
        (typeof item === 'number' && text.written(['defines', name, ...index])) || String(item);
      return [name, Array.isArray(value) ? value.map((item, i) => spell(item, i)).join(', ') : spell(value)];
    }),
  );
  return Object.fromEntries(defines);
}

/** The files under `include:`. A configuration file's list replaces the shader's. */
export function readIncludes(source: string, config?: string): { name: string; place: Place }[] {
  const text = readTexts(definesSchema, source, config).findLast(({ data }) => data.include);
  return text?.data.include!.map((name, i) => ({ name, place: text.locate(['include', i]) })) ?? [];
}
