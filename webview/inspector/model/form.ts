import { parseIntegers } from '../../../src/formats/integers.ts';
import { GpuMemoryError, LayoutError } from '../../../src/layout/errors.ts';
import { Layout } from '../../../src/layout/layout.ts';
import { type ElementType, requireFixedSize } from '../../../src/layout/types.ts';
import { parseType } from '../../../src/wgsl/type-text.ts';
import { attempt } from './attempt.ts';

/** A layout as it is typed. With neither `pitch` nor `align`, rows are packed tight. */
export type Form = Readonly<Record<'shape' | 'type' | 'pitch' | 'align', string>>;

export interface Reading {
  /** Undefined where any field has an error. */
  readonly layout?: Layout;
  readonly errors: Partial<Form>;
}

export function parseInteger(text: string, role: string): number {
  const [value, ...more] = parseIntegers(text, role);
  if (value === undefined || more.length > 0) throw new GpuMemoryError(`${role} is one number, with no commas`);
  return value;
}

/** The pitches that a layout would need to be given: none for those that follow from the ones inside them. */
export function pitchText({ shape, pitches }: Layout): string {
  const outer = pitches.getPitches().slice(0, -1);
  const first = outer.findIndex((pitch, axis) => pitch !== shape[axis + 1]! * pitches.at(axis + 1));
  return first < 0 ? '' : outer.slice(first).join(', ');
}

/** What a pitch field that is left empty stands for. */
export const pitchPlaceholder = ({ pitches }: Layout): string =>
  pitches.getPitches().slice(0, -1).join(', ') || 'no rows';

export function formOf(layout: Layout): Form {
  return { shape: layout.shape.join(', '), type: layout.type.name, pitch: pitchText(layout), align: '' };
}

/** Builds the layout a field at a time, so that each error lands on the field that caused it. */
export function readForm(form: Form, known: readonly ElementType[] = []): Reading {
  const shape = attempt(() => readShape(form.shape));
  const type = attempt(() => readType(form.type, known));
  if (!shape.value || !type.value) return { errors: { shape: shape.error, type: type.error } };

  const tight = attempt(() => new Layout(type.value, shape.value));
  const spacing = (['pitch', 'align'] as const).find((field) => form[field].trim() !== '');
  if (!spacing || tight.value?.dim === 1 || !tight.value)
    return { layout: tight.value, errors: { shape: tight.error } };

  const spaced = attempt(() => {
    const options =
      spacing === 'pitch'
        ? { pitch: parseIntegers(form.pitch, 'the pitch') }
        : { align: parseInteger(form.align, 'the alignment') };
    return new Layout(type.value, shape.value, options);
  });
  return { layout: spaced.value, errors: { [spacing]: spaced.error } };
}

function readShape(text: string): number[] {
  const shape = parseIntegers(text, 'the shape');
  if (shape.includes(0)) throw new LayoutError('an extent of 0 leaves nothing to draw');
  return shape;
}

export function readType(text: string, known: readonly ElementType[]): ElementType {
  const type = parseType(text, known);
  requireFixedSize(type, 'an element');
  return type;
}
