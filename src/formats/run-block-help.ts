// Completion and help inside a run block, all from its schema. Half-typed YAML seldom parses, so this reads tokens.
import * as z from 'zod/mini';
import type { Span } from '../layout/errors.ts';
import { runBlockSchema } from './run-block-schema.ts';

/** The shader's own names, by the `names` that the schema gives a map's keys or a string's value. */
export type Names = (kind: string) => readonly string[];

interface Schema {
  readonly type?: string | string[];
  readonly description?: string;
  readonly examples?: unknown[];
  readonly enum?: unknown[];
  readonly const?: unknown;
  readonly names?: string;
  readonly properties?: Record<string, Schema>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly anyOf?: Schema[];
}

const ROOT = z.toJSONSchema(runBlockSchema, { unrepresentable: 'any' }) as Schema;

export interface Suggestion extends Span {
  readonly kind: 'key' | 'name' | 'value';
  readonly label: string;
  /** What replaces the span. */
  readonly text: string;
  readonly help?: string;
  /** Whether there is more to suggest once it is taken. */
  readonly hasValues?: boolean;
}

const TOKEN = /#.*|"[^"\n]*"?|'[^'\n]*'?|[{}[\],\n]|-(?=\s)|:(?=\s|$)|[^\s{}[\],#:]+/g;

/** A map or a list that is open, in either of YAML's styles. */
interface Level {
  /** Undefined in brackets. */
  readonly column?: number;
  readonly isList: boolean;
  /** The key whose value is being written. */
  key?: string;
  readonly keys: Set<string>;
}

/** The maps and lists around the word that starts at `offset`, outermost first. */
function levelsAt(yaml: string, offset: number): Level[] {
  const levels: Level[] = [];
  let [lineStart, startsItem, word] = [0, true, ''];
  const text = `${yaml.slice(0, offset)}x`;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith('#')) {
      if (index + token.length === text.length) return [];
    } else if (token === '\n') [lineStart, startsItem] = [index + 1, true];
    else {
      const inBrackets = levels.length > 0 && levels.at(-1)!.column === undefined;
      const [column, isList] = [index - lineStart, token === '-'];
      if (token === '{' || token === '[') levels.push({ isList: token === '[', keys: new Set() });
      else if (startsItem && !inBrackets) {
        // A list may be indented no further than its key.
        const isPast = (level: Level): boolean =>
          level.column! > column || (level.column === column && level.isList && !isList);
        while (levels.length > 0 && isPast(levels.at(-1)!)) levels.pop();
        if (levels.at(-1)?.column === column && levels.at(-1)!.isList === isList) levels.at(-1)!.key = undefined;
        else levels.push({ column, isList, keys: new Set() });
      } else if (token === ':' && levels.length > 0) levels.at(-1)!.keys.add((levels.at(-1)!.key = word));
      else if (inBrackets && token === ',') levels.at(-1)!.key = undefined;
      else if (inBrackets && (token === '}' || token === ']')) levels.pop();
      [startsItem, word] = [isList, token.replace(/^["']|["']$/g, '')];
    }
  }
  return levels;
}

const choicesOf = (schema: Schema): Schema[] => [schema, ...(schema.anyOf?.flatMap(choicesOf) ?? [])];

function valueOf({ properties = {}, additionalProperties }: Schema, key: string): Schema | undefined {
  if (Object.hasOwn(properties, key)) return properties[key];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

/** What may stand inside the last of some levels: its value if it has a key, or else the map itself. */
const schemasIn = (levels: readonly Level[]): Schema[] =>
  levels.reduce(
    (schemas, { isList, key }) =>
      !isList && key === undefined
        ? schemas
        : schemas.flatMap((schema) => (isList ? schema.items : valueOf(schema, key!)) ?? []).flatMap(choicesOf),
    [ROOT],
  );

function wordAt(yaml: string, offset: number): Span {
  const isLetter = (at: number): boolean => /[\p{XID_Continue}.-]/u.test(yaml.charAt(at));
  let [start, end] = [offset, offset];
  while (isLetter(start - 1)) start--;
  while (isLetter(end)) end++;
  return { start, end };
}

function valuesFor(schema: Schema, names: Names): string[] {
  const flags = [schema.type].flat().includes('boolean') ? [true, false] : [];
  const named = schema.names && schema.type !== 'object' ? names(schema.names) : [];
  const values = [
    ...named,
    ...(schema.examples ?? []),
    ...(schema.enum ?? []),
    ...[schema.const ?? []].flat(),
    ...flags,
  ];
  return values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
}

export function suggest(yaml: string, offset: number, names: Names): Suggestion[] {
  const span = wordAt(yaml, offset);
  const levels = levelsAt(yaml, span.start);
  const level = levels.at(-1);
  if (!level) return [];
  const schemas = schemasIn(levels);
  const found = new Map<string, Suggestion>();
  const add = (kind: Suggestion['kind'], label: string, rest?: Partial<Suggestion>): unknown =>
    found.set(label, { ...span, kind, label, text: label, ...rest });

  if (level.isList || level.key !== undefined) {
    for (const value of schemas.flatMap((schema) => valuesFor(schema, names))) add('value', value);
  } else {
    const colon = /^\s*:/.test(yaml.slice(span.end, span.end + 8)) ? '' : ': ';
    for (const schema of schemas) {
      for (const [key, value] of Object.entries(schema.properties ?? {})) {
        add('key', key, { text: key + colon, help: value.description, hasValues: valuesFor(value, names).length > 0 });
      }
      if (schema.names) for (const name of names(schema.names)) add('name', name, { text: name + colon });
    }
    for (const key of level.keys) found.delete(key);
  }
  return [...found.values()];
}

/** The help on the key at `offset`, as Markdown. */
export function helpAt(yaml: string, offset: number): (Span & { readonly help: string }) | undefined {
  const span = wordAt(yaml, offset);
  const key = yaml.slice(span.start, span.end);
  const levels = levelsAt(yaml, span.start);
  if (levels.at(-1)?.isList !== false || levels.at(-1)!.key !== undefined) return undefined;
  const { description, examples = [] } =
    schemasIn(levels)
      .map((schema) => (Object.hasOwn(schema.properties ?? {}, key) ? valueOf(schema, key) : undefined))
      .find((schema) => schema?.description) ?? {};
  if (!description) return undefined;
  const example = examples.length > 0 ? `\n\n\`\`\`yaml\n${key}: ${String(examples[0])}\n\`\`\`` : '';
  return { ...span, help: description + example };
}
