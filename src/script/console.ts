import { format, inspect } from 'node-inspect-extracted';
import { MiB } from '../layout/arithmetic.ts';
import { DataPitches } from '../layout/pitches.ts';
import { table } from '../layout/table.ts';
import { formatDuration } from '../layout/units.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { LocalMemory } from '../memory/local-memory.ts';
import { Pointer } from '../memory/pointer.ts';
import { Ref } from '../memory/refs.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import type { Output } from '../protocol/script.ts';

/** An endless loop that prints must not fill the editor's memory. */
const MAX_CALLS = 100_000;
const MAX_CHARACTERS = 8 * MiB;
const PAST_LIMIT = 'The script is past the limit of 100,000 messages or 8 MiB of output. The rest is left out.';

/** So many messages go out one by one, in case the script never yields. Later ones go in batches. */
const PROMPT_CALLS = 100;
const BATCH_MS = 50;

// A pointer's fields lead to its device and all that is on it, so it prints as its own one line.
for (const { prototype } of [DevicePtr, LocalMemory, Pointer, Ref, ScalarOrPointer]) printAs(prototype, String);
printAs(DataPitches.prototype, (it: DataPitches) => `DataPitches<${it.type.name}>([${it.getPitches().join(', ')}])`);

function printAs<T>(prototype: T, describe: (value: T) => string): void {
  Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), {
    value(this: T) {
      return describe(this);
    },
  });
}

/** What a script prints, on its way to the door. */
export class Printer {
  #waiting: Output[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #sent = 0;
  #calls = 0;
  #characters = 0;

  constructor(private readonly send: (lines: Output[]) => void) {}

  get #isFull(): boolean {
    return this.#calls >= MAX_CALLS || this.#characters >= MAX_CHARACTERS;
  }

  print(write: () => string, isError = false): void {
    if (this.#isFull) return;
    const text = write().slice(0, MAX_CHARACTERS - this.#characters);
    this.#characters += text.length;
    this.#calls++;
    this.#waiting.push({ text, isError }, ...(this.#isFull ? [{ text: PAST_LIMIT, isError: true }] : []));
    if (this.#calls <= PROMPT_CALLS || this.#isFull || performance.now() - this.#sent > BATCH_MS) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sent = performance.now();
    if (this.#waiting.length > 0) this.send(this.#waiting);
    this.#waiting = [];
  }
}

/** A `console` that formats as Node's does, in both homes. */
export function consoleFor(print: Printer['print']): Partial<Console> {
  // An error's stack would show the engine's frames, and lines of the bundle.
  const brief = (value: unknown): unknown => (value instanceof Error ? String(value) : value);
  const to =
    (isError: boolean) =>
    (...values: unknown[]): void =>
      print(() => format(...values.map(brief)), isError);
  const [log, error] = [to(false), to(true)];
  const starts = new Map<string, number>();
  const counts = new Map<string, number>();
  const timeLog = (label = 'default'): void =>
    starts.has(label)
      ? log(`${label}: ${formatDuration(performance.now() - starts.get(label)!)}`)
      : error(`There is no timer "${label}".`);
  return {
    ...Object.fromEntries(['log', 'info', 'debug', 'trace', 'group', 'groupCollapsed'].map((name) => [name, log])),
    warn: error,
    error,
    groupEnd() {},
    clear() {},
    dir: (value, options) => print(() => inspect(value, options as object)),
    assert: (holds, ...values: unknown[]) => void (holds || error('Assertion failed:', ...values)),
    count: (label = 'default') => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    time: (label = 'default') => void starts.set(label, performance.now()),
    timeLog,
    timeEnd: (label = 'default') => void (timeLog(label), starts.delete(label)),
    table: (rows: unknown, columns) => (isObject(rows) ? print(() => tabulate(rows, columns)) : log(rows)),
  };
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function tabulate(data: Record<string, unknown>, columns?: readonly string[]): string {
  const rows = Object.entries(data).map(([key, row]) => [key, isObject(row) ? row : { value: row }] as const);
  const keys = columns ?? [...new Set(rows.flatMap(([, row]) => Object.keys(row)))];
  const cell = (value: unknown = ''): string =>
    typeof value === 'string' ? value : inspect(value, { breakLength: Infinity, depth: 1 });
  return table([['', ...keys], ...rows.map(([key, row]) => [key, ...keys.map((column) => cell(row[column]))])]);
}
