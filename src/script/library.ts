// The library as one run of a script has it.
import * as library from '../index.ts';
import type { Inspectable } from '../inspect/values.ts';
import type { Inspect } from './api.ts';
import { kernelIn } from './kernel.ts';
import { measurementsIn } from './measure.ts';
import type { Run } from './tools.ts';

export const EXPORTS = Object.keys(library);

export function libraryFor(run: Run): Record<string, unknown> {
  const { lifetime } = run;
  const own: Record<string, unknown> = {
    ...library,
    device: run.rig.device,
    inspect: inspectIn(run),
    ...measurementsIn(run),
  };
  const watched = Object.entries(own).map(([name, value]) => [
    name,
    typeof value === 'function' && /^[a-z]/.test(name)
      ? (...args: unknown[]) => lifetime.call(() => (value as (...args: unknown[]) => unknown)(...args))
      : value,
  ]);
  return { ...(Object.fromEntries(watched) as object), Kernel: kernelIn(lifetime) };
}

const inspectIn =
  ({ recorder, trails }: Run): Inspect =>
  (...given) => {
    const takenAt = trails.here();
    const written = takenAt ? trails.argumentsAt(takenAt) : [];
    const values: Record<string, Inspectable> = {};
    given.forEach((value, i) => {
      if (typeof value === 'string') return;
      const name = written.length === given.length ? written[i]! : `value ${i + 1}`;
      Object.assign(values, value?.constructor === Object ? value : { [name]: value });
    });
    const label = given.filter((value) => typeof value === 'string').join(' ') || undefined;
    if (Object.keys(values).length === 0) throw new library.ArgumentError('inspect needs a value to look at');
    return recorder.inspect(values, { label, takenAt }).then(() => {});
  };
