// Values as people read and type them.
import { ValueError } from './errors.ts';
import type { ElementType, ScalarType } from './types.ts';
import { checkScalar, isFloat, ROUNDINGS } from './values.ts';

/** A list is cut short after this many items. */
const MAX_ITEMS = 16;

/** The shortest text that reads back as the same scalar: an f32 of 0.1 is "0.1". */
export function formatScalar(type: ScalarType, value: number | bigint): string {
  if (Object.is(value, -0)) return '-0';
  const round = ROUNDINGS[type.name];
  if (typeof value === 'bigint' || !round || !Number.isFinite(value)) return String(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  for (let digits = 1; digits < 17; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (round(shorter) === value) return String(shorter);
  }
  return String(value);
}

export function formatValue(type: ElementType, value: unknown): string {
  if (type.kind === 'scalar') return formatScalar(type, value as number);
  if (type.kind === 'atomic') return formatValue(type.scalar, value);
  if (type.kind === 'struct') {
    const members = value as Record<string, unknown>;
    return `{${type.members.map(({ name, type }) => `${name}: ${formatValue(type, members[name])}`).join(', ')}}`;
  }
  const items = value as unknown[];
  const shown = items.slice(0, MAX_ITEMS).map((item) => formatValue(type.element, item));
  return `[${shown.join(', ')}${items.length > MAX_ITEMS ? ', …' : ''}]`;
}

/** Reads a number as WGSL, C or Python spell it. What the type cannot hold is refused, never wrapped. */
export function parseScalar(type: ScalarType, text: string): number | bigint {
  const [, sign, rest] = /^([+-]?)(.*)$/s.exec(text.trim().replace('−', '-').toLowerCase())!;
  const whole = /^(0x[\da-f]+|0b[01]+|\d+)[iu]?$/.exec(rest!)?.[1];
  if (whole && !isFloat(type)) return checkScalar(type, sign === '-' ? -BigInt(whole) : BigInt(whole));
  const decimal = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)[fh]?$/.exec(rest!)?.[1];
  const special = /^(inf|infinity|∞)$/.test(rest!) ? Infinity : rest === 'nan' ? NaN : undefined;
  if (special === undefined && !whole && !decimal) {
    const hint = text.includes(',') ? ': write it with a decimal point and no commas' : '';
    throw new ValueError(`${JSON.stringify(text)} is not a number${hint}`);
  }
  const value = (sign === '-' ? -1 : 1) * (special ?? Number(whole ?? decimal));
  if (special === undefined && !Number.isFinite(value)) {
    throw new ValueError(`${text.trim()} is too large for ${type.name}`);
  }
  if (!isFloat(type) && Number.isInteger(value) && !Number.isSafeInteger(value) && type.size === 8) {
    throw new ValueError(`write every digit of ${text.trim()}, so that it is exact`);
  }
  return checkScalar(type, value);
}
