import { parseIntegers } from '../../../src/formats/integers.ts';
import { LayoutError } from '../../../src/layout/errors.ts';
import type { Layout } from '../../../src/layout/layout.ts';
import type { ElementType } from '../../../src/layout/types.ts';
import { attempt } from '../model/attempt.ts';
import { readForm } from '../model/form.ts';
import { axisNames } from '../model/wording.ts';
import type { Copy, End } from './calls.ts';

export const SIDES = ['source', 'destination'] as const;
export type Side = (typeof SIDES)[number];

/** As it is typed. An empty origin is the first element, and an empty region all that fits both ends. */
export type CopyForm = Readonly<Record<'type' | 'region' | `${Side} ${'shape' | 'pitch' | 'origin'}`, string>>;

export interface CopyReading {
  /** Undefined where any field has an error. */
  readonly copy?: Copy;
  readonly errors: Partial<CopyForm>;
}

export function readCopy(form: CopyForm, known: readonly ElementType[] = []): CopyReading {
  const errors: Partial<Record<keyof CopyForm, string>> = {};
  const indices = (field: keyof CopyForm, { dim }: Layout, least: number): number[] | undefined => {
    if (form[field].trim() === '') return undefined;
    const { value, error } = attempt(() => {
      const values = parseIntegers(form[field], `the ${field}`);
      if (values.length !== dim) throw new LayoutError(`the ${field} needs ${dim} numbers, one for each dimension`);
      if (values.some((each) => each < least)) throw new LayoutError(`the ${field} cannot go below ${least}`);
      return values;
    });
    errors[field] = error;
    return value;
  };

  const [source, destination] = SIDES.map((side): End | undefined => {
    const { layout, errors: found } = readForm(
      { type: form.type, shape: form[`${side} shape`], pitch: form[`${side} pitch`], align: '' },
      known,
    );
    Object.assign(errors, { type: found.type, [`${side} shape`]: found.shape, [`${side} pitch`]: found.pitch });
    if (layout && layout.dim > 3) errors[`${side} shape`] = 'these calls copy up to 3 dimensions';
    return layout && { layout, origin: indices(`${side} origin`, layout, 0) ?? layout.shape.map(() => 0) };
  });
  if (!source || !destination) return { errors };
  if (source.layout.dim !== destination.layout.dim) {
    return {
      errors: {
        ...errors,
        'destination shape': `it needs ${source.layout.dim} dimensions, as the source has; an extent can be 1`,
      },
    };
  }
  const room = ({ layout, origin }: End, axis: number): number => layout.shape[axis]! - origin[axis]!;
  const shape =
    indices('region', source.layout, 1) ??
    source.origin.map((_, axis) => Math.max(Math.min(room(source, axis), room(destination, axis)), 1));
  return { copy: Object.values(errors).some(Boolean) ? undefined : { source, destination, shape }, errors };
}

/** Where the region leaves one of its ends. No API allows that. */
export function overrunsOf(copy: Copy): string[] {
  return SIDES.flatMap((side) => {
    const { layout, origin } = copy[side];
    return copy.shape.flatMap((extent, axis) => {
      const [end, { index }] = [origin[axis]! + extent, axisNames(axis, layout.dim)];
      return end > layout.shape[axis]!
        ? [
            `The region is out of bounds: it reaches ${index} = ${end - 1}, and the ${side}'s last is ${layout.shape[axis]! - 1}.`,
          ]
        : [];
    });
  });
}
