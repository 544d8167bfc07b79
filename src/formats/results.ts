// Results as they are saved: what `gpumem bench --json` prints, and what the inspector saves and opens.
import * as z from 'zod/mini';
import { MiB } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { type ElementType, isScalarName, type ScalarName } from '../layout/types.ts';
import { describePath } from './yaml-text.ts';

/** It rises only when an older release would misread a file. Keys that a release does not know are ignored. */
export const RESULTS_VERSION = 1;

export const MAX_RESULTS_BYTES = 64 * MiB;

const count = z.int().check(z.gte(0));
const amount = z.number().check(z.gte(0));
const time = z.number().check(z.positive());
const triple = z.tuple([count, count, count]);
const texts = z.array(z.string());
const textMap = z.record(z.string(), z.string());

const sized = { name: z.string(), size: count, align: z.int().check(z.positive()) };
const scalar = z.object({
  ...sized,
  kind: z.literal('scalar'),
  name: z.custom<ScalarName>((name) => isScalarName(String(name))),
});
const elementType: z.ZodMiniType<ElementType> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    scalar,
    z.object({ ...sized, kind: z.literal('atomic'), scalar }),
    z.object({
      ...sized,
      kind: z.enum(['vector', 'matrix', 'array']),
      element: elementType,
      length: z.optional(count),
      stride: count,
    }),
    z.object({
      ...sized,
      kind: z.literal('struct'),
      members: z.array(z.object({ ...sized, type: elementType, offset: count })).check(z.minLength(1)),
    }),
  ]),
) as never;

const buffer = z.object({
  name: z.string(),
  group: count,
  binding: count,
  usage: z.enum(['immediate', 'uniform', 'read', 'read_write']),
  layout: z.object({ type: elementType, shape: z.array(count), pitches: z.array(count) }),
  offset: count,
  bytes: count,
});

const against = z.string();
const check = z.discriminatedUnion('verdict', [
  z.object({ against, verdict: z.literal('same') }),
  z.object({ against, verdict: z.literal('unchecked'), reason: z.string() }),
  z.object({
    against,
    verdict: z.literal('different'),
    difference: z.object({
      buffer: z.string(),
      offset: count,
      index: z.array(count),
      member: z.string(),
      expected: z.string(),
      actual: z.string(),
      count,
    }),
  }),
]);

const sweepValue = z.union([z.number(), z.string(), z.boolean(), z.array(z.number())]);
export const pointSchema = z.record(z.string(), sweepValue);
const timed = { medianMs: time, noise: amount, gbPerSecond: z.nullable(amount) };

const sweep = z
  .object({
    axes: z.array(z.object({ name: z.string(), values: z.array(sweepValue) })),
    points: z.array(
      z.union([
        z.object({ point: pointSchema, refusal: z.string() }),
        z.object({ point: pointSchema, ...timed, check: z.optional(check) }),
      ]),
    ),
    best: z.nullable(count),
    rankedBy: z.enum(['time', 'throughput']),
  })
  .check(z.refine(({ best, points }) => best === null || best < points.length, { path: ['best'] }));

const result = z.object({
  file: z.optional(z.string()),
  shader: z.optional(z.string()),
  entry: z.string(),
  name: z.string(),
  pass: z.optional(count),
  ...timed,
  warmMs: amount,
  samples: count,
  samplesMs: z.array(amount).check(z.minLength(1)),
  timer: z.enum(['timestamps', 'coarse timestamps', 'wall clock']),
  method: z.string(),
  stopped: z.enum(['steady', 'plateau', 'time', 'quick']),
  bytes: amount,
  bytesFrom: z.enum(['declared', 'measured', 'bound']),
  requestedBytes: z.nullable(amount),
  peakGbPerSecond: time,
  assumed: texts,
  guesses: z.array(
    z.object({
      path: texts,
      value: z.union([z.number(), z.array(z.number()), z.object({ min: z.number(), max: z.number() })]),
    }),
  ),
  scale: z.optional(amount),
  workgroups: z.optional(triple),
  workgroupSize: z.optional(triple),
  buffers: z.array(buffer),
  outOfBounds: texts,
  inputs: textMap,
  outputs: textMap,
  checks: z.array(check),
  sweep: z.optional(sweep),
});

export const resultsSchema = z.object({
  adapter: z.object({
    name: z.string(),
    vendor: z.string(),
    architecture: z.string(),
    software: z.boolean(),
    runtime: z.enum(['webview', 'dawn']),
  }),
  results: z.array(result),
});

export type SavedResults = z.infer<typeof resultsSchema>;

export const withVersion = <T extends object>(document: T): T & { version: number } => ({
  version: RESULTS_VERSION,
  ...document,
});

/** @param name of the file, for messages */
export function readResults<T extends SavedResults>(
  text: string,
  name: string,
  schema = resultsSchema as z.ZodMiniType<unknown> as z.ZodMiniType<T>,
): T {
  const orDamaged = <R>(read: () => R): R => {
    try {
      return read();
    } catch (error) {
      throw new GpuMemoryError(`${name} is damaged: ${(error as Error).message}`);
    }
  };
  // Such as what `gpumem bench` prints for people, or the empty file that a failed run leaves.
  const isJson = /^\s*[{[]/.test(text);
  const document = isJson ? orDamaged(() => JSON.parse(text) as { version?: unknown }) : {};
  const { version } = document;
  if (typeof version === 'number' && version > RESULTS_VERSION) {
    const formats = `format ${version}, and this release reads format ${RESULTS_VERSION}`;
    throw new GpuMemoryError(`${name} is in ${formats}. Update GPU Memory Explorer.`);
  }
  if (version !== RESULTS_VERSION) {
    const advice = 'Write some with `gpumem bench --json`, or save them from the inspector.';
    throw new GpuMemoryError(`${name} holds no benchmark results${isJson ? '' : ', since it is not JSON'}. ${advice}`);
  }
  return orDamaged(() => {
    const { data, error } = schema.safeParse(document);
    if (!data) throw new Error(`${describePath(error!.issues[0]!.path)} is missing or has the wrong form`);
    for (const { layout } of data.results.flatMap(({ buffers }) => buffers)) Layout.fromJSON(layout);
    return data;
  });
}
