import { GpuMemoryError } from '../layout/errors.ts';

/**
 * Reads a list of whole numbers as people type one: `4,2,3`, `4 x 2`, `[4, 2]`, `(4, 2)`, `0x100` or `16_384`.
 * @param role what the list is, for the error message
 */
export function parseIntegers(text: string, role: string): number[] {
  const list = text.trim().replace(/^[[(]\s*(.*?)[\s,]*[\])]$/s, '$1');
  // An x separates, unless it follows a lone 0 and so starts a hexadecimal number.
  const items = list.split(/\s*(?:[,;×*]|(?<!(?:^|[\s,;×*x-])0)x)\s*|\s+/i);
  return items.map((item) => {
    if (/^0\d\d$/.test(item) && items.length > 1) {
      throw new GpuMemoryError(`${role} "${text}" is ambiguous: leave out thousands separators`);
    }
    const [, minus, digits] = /^(-?)(\d[\d_]*|0x[\da-f_]+)$/i.exec(item) ?? [];
    const value = Number(digits?.replaceAll('_', ''));
    if (!Number.isSafeInteger(value)) {
      const cause = item === '' ? 'a number is missing' : `"${item}" is not a whole number below 2^53`;
      throw new GpuMemoryError(`cannot read ${role} "${text}": ${cause}`);
    }
    return minus ? -value : value;
  });
}
