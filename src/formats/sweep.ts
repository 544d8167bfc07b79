// The points of a run block's `sweep:`.
import { product } from '../layout/arithmetic.ts';
import { formatNumber } from '../layout/units.ts';
import type { RunBlock } from './run-block.ts';
import type { SweepAxis } from './run-block-schema.ts';

export type SweepValue = number | string | boolean | readonly number[];

/** A value for each swept name. */
export type Point = Readonly<Record<string, SweepValue>>;

export interface Axis {
  readonly name: string;
  readonly values: readonly SweepValue[];
}

/** Some minutes of a GPU's time. */
const MAX_POINTS = 1024;

export function axesOf(block: RunBlock): Axis[] {
  const axes = Object.entries(block.get('sweep') ?? {}).map(([name, axis]) => {
    const values = valuesOf(axis);
    if (values.length === 0) throw block.mistake(['sweep', name], `${name} has no values: \`from\` is past \`to\``);
    return { name, values };
  });
  if (product(axes.map(({ values }) => values.length)) > MAX_POINTS) {
    throw block.mistake(['sweep'], `the sweep is past the limit of ${formatNumber(MAX_POINTS)} points`);
  }
  return axes;
}

/** Every combination, the last axis fastest. */
export const pointsOf = (axes: readonly Axis[]): Point[] =>
  axes.reduce<Point[]>(
    (points, { name, values }) => points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );

/** The part of a point that is under `defines:`, as text. Each such part is another expansion of the shader. */
export function definesAt(block: RunBlock, point: Point): Record<string, string> {
  const isDefine = (name: string): boolean => block.texts.some(({ data }) => Object.hasOwn(data.defines ?? {}, name));
  const swept = Object.entries(point).filter(([name]) => isDefine(name));
  return Object.fromEntries(swept.map(([name, value]) => [name, [value].flat().join(', ')]));
}

function valuesOf(axis: SweepAxis): SweepValue[] {
  if (typeof axis !== 'object') return [axis];
  if (Array.isArray(axis)) return axis;
  const values = [];
  for (let i = 0; i <= MAX_POINTS; i++) {
    const value = 'times' in axis ? tidy(axis.from * axis.times ** i) : stepped(axis.from, (axis.step ?? 1) * i);
    if (value > axis.to) break;
    values.push(value);
  }
  return values;
}

/** Three steps of 0.1 must come to 0.3. */
const tidy = (value: number, digits = 15): number => Number(value.toPrecision(digits));

/** And from -0.3 they must come to 0: each digit that cancels is one fewer to trust. */
function stepped(from: number, distance: number): number {
  const value = from + distance;
  if (value === 0) return 0;
  const cancelled = Math.max(Math.ceil(Math.log10(Math.abs(from / value))), 0);
  return cancelled < 15 ? tidy(value, 15 - cancelled) : 0;
}
