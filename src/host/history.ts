// Each kernel's recent runs and its baseline, on disk. Every run is a file of its own, written once under a new name,
// so that windows which save at the same time cannot overwrite each other.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { pointSchema, readResults, resultsSchema, withVersion } from '../formats/results.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { AdapterReport, BenchResult } from '../protocol/results.ts';

const RUNS_KEPT = 20;

export interface PastRun {
  /** Of the kernel. */
  readonly id: string;
  /** In milliseconds since 1970. */
  readonly time: number;
  /** The shader's name in its host file. */
  readonly shader: string;
  readonly adapter: AdapterReport;
  readonly result: BenchResult;
  /** Runs it again, once its data files are added. */
  readonly job: RunJob;
}

export interface Past {
  /** Oldest first. */
  readonly runs: PastRun[];
  baseline?: PastRun;
}

const textMap = z.optional(z.record(z.string(), z.string()));
const schema = z.extend(resultsSchema, {
  id: z.string(),
  time: z.number(),
  shader: z.string(),
  job: z.object({
    source: z.string(),
    config: z.optional(z.string()),
    entry: z.optional(z.string()),
    settings: z.optional(z.record(z.string(), z.array(z.object({ path: z.array(z.string()), value: z.unknown() })))),
    point: z.optional(pointSchema),
    scale: z.optional(z.number()),
    expansions: textMap,
    shaders: textMap,
  }),
});

type Kind = 'run' | 'baseline';

/** The history of one document's kernels. */
export class History {
  readonly #folder: string;

  /** @param onUnreadable is told of a damaged or newer file, which is then left alone */
  constructor(
    root: string,
    document: string,
    private readonly onUnreadable: (message: string) => void,
  ) {
    this.#folder = join(root, createHash('sha256').update(document).digest('hex').slice(0, 32));
  }

  /** By the id of the kernel. */
  async load(): Promise<Map<string, Past>> {
    const all = new Map<string, Past>();
    for (const { kind, run } of await this.#files()) {
      const past = all.get(run.id) ?? all.set(run.id, { runs: [] }).get(run.id)!;
      if (kind === 'run') past.runs.push(run);
      else past.baseline = run;
    }
    return all;
  }

  async add(...runs: readonly PastRun[]): Promise<void> {
    for (const run of runs) await this.#write('run', run);
    await this.#keep(
      'run',
      runs.map(({ id }) => id),
      RUNS_KEPT,
    );
  }

  async pin(run: PastRun): Promise<void> {
    await this.#write('baseline', run);
    await this.#keep('baseline', [run.id], 1);
  }

  unpin(id: string): Promise<void> {
    return this.#keep('baseline', [id], 0);
  }

  clear(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  async #write(kind: Kind, { result, job, ...rest }: PastRun): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    // Names sort in the order of writing.
    const path = join(
      this.#folder,
      `${(performance.timeOrigin + performance.now()).toFixed(3)}-${randomUUID()}.${kind}`,
    );
    await writeFile(
      `${path}.part`,
      JSON.stringify(withVersion({ ...rest, results: [result], job: { ...job, files: undefined } })),
    );
    await rename(`${path}.part`, `${path}.json`);
  }

  /** Drops all but the latest `count` of each of these kernels. */
  async #keep(kind: Kind, ids: readonly string[], count: number): Promise<void> {
    const newestFirst = (await this.#files()).filter((file) => file.kind === kind).reverse();
    const dropped = ids.flatMap((id) => newestFirst.filter(({ run }) => run.id === id).slice(count));
    await Promise.all(dropped.map(({ path }) => rm(path, { force: true })));
  }

  async #files(): Promise<{ path: string; kind: Kind; run: PastRun }[]> {
    const names = existsSync(this.#folder) ? await readdir(this.#folder) : [];
    const files = [];
    for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
      const path = join(this.#folder, name);
      try {
        const { results, ...rest } = readResults(await readFile(path, 'utf8'), path, schema);
        files.push(
          ...results.map((result) => ({ path, kind: name.split('.').at(-2) as Kind, run: { ...rest, result } })),
        );
      } catch (error) {
        // Another window may just have dropped it.
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.onUnreadable((error as Error).message);
      }
    }
    return files;
  }
}
