import type * as z from 'zod/mini';
import { SourceError } from '../layout/errors.ts';
import { findRunBlock } from './run-block-comment.ts';
import { definesSchema, type EntrySettings, type RunBlockData, runBlockSchema } from './run-block-schema.ts';
import { describePath, type Path, type Place, YamlText } from './yaml-text.ts';

/** The settings written in one place: at the top of a run block, or under one of its `entries`. */
export interface Section {
  readonly settings: EntrySettings;
  readonly locate: (path: Path) => Place;
}

/** A shader's run block, under the keys of a configuration file where there is one. */
export class RunBlock {
  /** Later ones win. */
  readonly texts: readonly YamlText<RunBlockData>[];

  constructor(source: string, config?: string) {
    this.texts = readTexts(runBlockSchema, source, config);
  }

  get entry(): string | undefined {
    return this.texts.findLast(({ data }) => data.entry !== undefined)?.data.entry;
  }

  forEntry(name: string): RunSettings {
    return new RunSettings(
      this.texts.flatMap((text): Section[] => [
        { settings: text.data, locate: (path) => text.locate(path) },
        { settings: own(text.data.entries, name) ?? {}, locate: (path) => text.locate(['entries', name, ...path]) },
      ]),
    );
  }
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

/** What a run block says about one entry point. `overrides` and `buffers` merge name by name. */
export class RunSettings {
  readonly values: EntrySettings = {};

  constructor(readonly sections: readonly Section[]) {
    for (const { settings, locate } of sections) {
      const { workgroups, threads, overrides, buffers } = settings;
      if (workgroups && threads) throw SourceError.at(locate(['threads']), 'give workgroups or threads, not both');
      this.values = {
        ...this.values,
        ...settings,
        ...((workgroups ?? threads) && { workgroups, threads }),
        overrides: { ...this.values.overrides, ...overrides },
        buffers: { ...this.values.buffers, ...buffers },
      };
    }
  }

  has(path: Path): boolean {
    return this.sections.some((section) => sets(section, path));
  }

  /** A mistake in the setting at `path`, marked where it was written. */
  mistake(path: Path, message: string): SourceError {
    const section = this.sections.findLast((candidate) => sets(candidate, path))!;
    return SourceError.at(section.locate(path), `${describePath(path)}: ${message}`);
  }
}

function sets({ settings }: Section, [key, name]: Path): boolean {
  return key === 'buffers' || key === 'overrides'
    ? own<unknown>(settings[key], String(name)) !== undefined
    : key! in settings;
}

/** A user's name, such as `constructor`, must not find what every object inherits. */
export const own = <T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;
