import { expect, test } from 'vitest';
import { parseIntegers } from '../../src/formats/integers.ts';

test.each(['10,256', ' 10, 256 ', '10x256', '10 × 256', '[10, 256]', '(10, 256,)', '0xa x 0x100', '10 2_56'])(
  'reads %j',
  (text) => {
    expect(parseIntegers(text, 'shape')).toEqual([10, 256]);
  },
);

test.each([
  ['4,,2', 'a number is missing'],
  ['4.5', '"4.5" is not a whole number'],
  ['4,096', 'thousands separators'],
  ['9007199254740993', 'below 2^53'],
])('refuses %j', (text, cause) => {
  expect(() => parseIntegers(text, 'shape')).toThrow(cause);
});
