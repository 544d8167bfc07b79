// The same bytes as another type, shape or pitch.
import { parseIntegers } from '../../../src/formats/integers.ts';
import { product } from '../../../src/layout/arithmetic.ts';
import { GpuMemoryError, LayoutError } from '../../../src/layout/errors.ts';
import { Layout } from '../../../src/layout/layout.ts';
import type { Part } from '../../../src/layout/split.ts';
import { type ElementType, strideOf } from '../../../src/layout/types.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import { attempt } from '../model/attempt.ts';
import { parseInteger, readType } from '../model/form.ts';

/** As it is typed. A field left empty follows from the others and from the original. */
export type Recast = Readonly<Record<'type' | 'shape' | 'pitch' | 'offset', string>>;

export const AS_IT_IS: Recast = { type: '', shape: '', pitch: '', offset: '' };

export interface Recasting {
  /** Undefined where a field has an error. */
  readonly part?: Part;
  readonly errors: Partial<Recast>;
}

/** Stands in a shape for as many as fit, as in NumPy. */
const REST = -1;

/** @param bytes the size of the allocation */
export function recast(original: Part, bytes: number, form: Recast): Recasting {
  const given = <T>(field: keyof Recast, read: (text: string) => T): T | undefined => {
    blame = field;
    return form[field].trim() === '' ? undefined : read(form[field]);
  };
  let blame: keyof Recast = 'type';
  const { value: part, error } = attempt((): Part => {
    const type = given('type', (text) => readType(text, [original.layout.type])) ?? original.layout.type;
    const offset = given('offset', (text) => parseInteger(text, 'the offset')) ?? original.offset;
    if (offset < 0 || offset >= bytes)
      throw new GpuMemoryError(`the allocation has bytes 0 to ${formatNumber(bytes - 1)}`);
    const shape = given('shape', readShape);
    const pitch = given('pitch', (text) => parseIntegers(text, 'the pitch'));
    blame = pitch ? 'pitch' : shape ? 'shape' : 'type';
    const room = bytes - offset;
    const layout = shape ? fill(type, shape, pitch, room) : follow(original.layout, type, pitch, room);
    if (layout.count === 0 || layout.minBytes > room) {
      const needs =
        layout.count === 0 ? 'not even one row or element fits' : `that takes ${formatNumber(layout.minBytes)} bytes`;
      const hint = layout.count === 0 ? '' : `; write ${REST} for as many as fit`;
      throw new LayoutError(`${needs}, and ${formatNumber(room)} bytes are there${hint}`);
    }
    return { layout, offset };
  });
  return { part, errors: error === undefined ? {} : { [blame]: error } };
}

function readShape(text: string): number[] {
  const shape = parseIntegers(text, 'the shape');
  if (shape.filter((extent) => extent === REST).length > 1) throw new LayoutError(`only one extent can be ${REST}`);
  return shape;
}

/** Settles the extent that was left open, if any. */
function fill(type: ElementType, shape: number[], pitch: number[] | undefined, room: number): Layout {
  const axis = shape.indexOf(REST);
  if (axis < 0) return new Layout(type, shape, { pitch });
  const one = new Layout(type, shape.with(axis, 1), { pitch });
  const outerPitch = pitch?.at(axis - shape.length);
  const extent =
    axis === 0
      ? (room - one.minBytes) / one.pitches.at(0) + 1
      : (pitch && pitch.length >= shape.length - axis ? outerPitch! : room / product(shape.slice(0, axis))) /
        one.pitches.at(axis);
  return new Layout(type, shape.with(axis, Number.isFinite(extent) ? Math.max(Math.floor(extent), 0) : 0), { pitch });
}

/** With no shape given, rows keep their bytes as far as the pitch allows, and there are as many as fit. */
function follow(original: Layout, type: ElementType, given: number[] | undefined, room: number): Layout {
  const pitch = given ?? original.pitches.getPitches().slice(0, -1);
  const columns = Math.floor(Math.min(original.rowBytes, pitch.at(-1) ?? room) / strideOf(type));
  if (pitch.length === 0) return new Layout(type, [columns] as number[]);
  const shape = original.dim === 1 ? [REST, columns] : [REST, ...original.shape.slice(1, -1), columns];
  return fill(type, shape, pitch, room);
}
