// What is written in a cell, in the room that it has.
import type { NamedField } from '../../../src/layout/fields.ts';
import type { ScalarType } from '../../../src/layout/types.ts';
import { formatScalar } from '../../../src/layout/value-text.ts';
import { isFloat, readValue } from '../../../src/layout/values.ts';
import type { Field } from '../../../src/protocol/memory.ts';
import type { Pair } from './camera.ts';

export const FONT_PX = 11;
export const LINE_PX = 14;
/** The advance of a monospaced font, as a share of its size. */
export const LETTER_PX = 0.61 * FONT_PX;
export const MARGIN_PX = 4;
/** A cell lists this many fields, and the table under the picture has the rest. */
export const FIELDS_IN_CELL = 12;
const NAME_LETTERS = 12;

const lettersFor = (type: ScalarType): number => (isFloat(type) ? 7 : { 1: 4, 2: 6, 4: 7, 8: 10 }[type.size]!);

/** A field's name as a cell shows it. The end tells more than the start. */
export function labelOf({ name }: NamedField): string {
  const label = name.replace(/^\./, '');
  return label.length > NAME_LETTERS ? `…${label.slice(1 - NAME_LETTERS)}` : label;
}

/** The size of a cell that holds the values of these fields. */
export function cellSizeFor(all: readonly NamedField[]): Pair {
  const fields = all.slice(0, FIELDS_IN_CELL);
  const letters = Math.max(
    ...fields.map((field) => lettersFor(field.type) + (field.name ? labelOf(field).length + 1 : 0)),
  );
  const height = fields.length * LINE_PX + 2 * MARGIN_PX;
  return [Math.max(Math.ceil(letters * LETTER_PX) + 2 * MARGIN_PX, 0.7 * height), height];
}

export const valueIn = (bytes: Uint8Array, { type, offset }: Field): number | bigint =>
  readValue(type, new DataView(bytes.buffer, bytes.byteOffset), offset);

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export const hexOf = (byte: number): string => HEX[byte]!;

export const differs = (a: Uint8Array, b: Uint8Array | undefined, start = 0, end = a.length): boolean =>
  b !== undefined && a.subarray(start, end).some((byte, i) => byte !== b[start + i]);

/** A value in at most `letters` characters, with as many digits as fit. What is rounded never passes for a whole number. */
export function abbreviate(type: ScalarType, value: number | bigint, letters: number): string {
  const number = Number(value);
  if (!Number.isFinite(number)) return Number.isNaN(number) ? 'NaN' : number > 0 ? '∞' : '-∞';
  const exact = formatScalar(type, value).replace('e+', 'e');
  if (exact.length <= letters) return exact;
  const room = letters - Number(number < 0);
  const magnitude = Math.floor(Math.log10(Math.abs(number)));
  const decimals = room - Math.max(magnitude, 0) - 2;
  if (isFloat(type) && decimals >= 0 && decimals <= 20 && decimals + magnitude >= Math.min(room - 4, 2)) {
    const fixed = number.toFixed(decimals) + (decimals === 0 ? '.' : '');
    if (fixed.length <= letters && Number(fixed) !== 0) return fixed;
  }
  for (let digits = Math.min(room - 4, 16); digits >= -1; digits--) {
    const scientific = number.toExponential(Math.max(digits, 0)).replace('e+', 'e');
    if (scientific.length <= letters) return scientific;
  }
  return '…';
}
