// Whether two plans give their kernels the same job.
import { formatNumber } from '../layout/units.ts';
import { countOf, flatten, type Pattern, type ScalarRun } from './contents.ts';
import type { RunPlan } from './plan.ts';

export type Fingerprint = Readonly<Record<string, string>>;

/** By binding. An array of vec4f has the fingerprint of the same numbers as f32. */
export const fingerprintOf = (plan: RunPlan): Fingerprint =>
  describeEach(plan, (runs) => `${describeSize(runs)} #${digest(runs.map(describeRun).join())}`);

/** The same, for how many scalars each binding has and nothing else. */
export const sizesOf = (plan: RunPlan): Fingerprint => describeEach(plan, describeSize);

function describeEach({ buffers, textures }: RunPlan, describe: (runs: ScalarRun[]) => string): Fingerprint {
  return Object.fromEntries([
    ...buffers.map(({ report, contents }) => [report.name, describe(flatten(contents))] as const),
    ...textures.map(({ name, format, contents }) => [name, `${format}, ${describe(flatten(contents))}`] as const),
  ]);
}

function describeSize(runs: readonly ScalarRun[]): string {
  const counts = new Map<string, number>();
  for (const run of runs) counts.set(run.type.name, (counts.get(run.type.name) ?? 0) + countOf(run));
  return [...counts].map(([type, count]) => `${formatNumber(count)} ${type}`).join(' + ');
}

const describeRun = ({ type, offset, axes, pattern }: ScalarRun): string =>
  JSON.stringify([type.name, offset, axes.map(({ count, bytes }) => [count, bytes]), describePattern(pattern)]);

const fileDigests = new WeakMap<object, string>();

function describePattern(pattern: Pattern): unknown {
  if (pattern.kind !== 'values' || !ArrayBuffer.isView(pattern.values)) return pattern;
  const { values } = pattern;
  if (!fileDigests.has(values)) fileDigests.set(values, digestWords(new Uint32Array(values.buffer)));
  return fileDigests.get(values);
}

export const digest = (text: string): string => digestWords(new TextEncoder().encode(text));

/** It tells accidents apart, and no more. */
export function digestWords(words: Iterable<number>): string {
  let state = 1;
  for (const word of words) state = Math.imul(state ^ (state >>> 15) ^ word, 0x9e3779b1) + 1;
  return (state >>> 0).toString(16).padStart(8, '0');
}
