import { expect, test } from 'vitest';
import { median, relativeDeviation } from '../../src/measure/statistics.ts';
import { stopReason } from '../../src/measure/stopping.ts';

const alternating = (count: number, noise: number) =>
  Array.from({ length: count }, (_, i) => 1 + (i % 2 ? noise : -noise));

test('the median of an even count lies between the middle two', () => {
  expect([median([9, 1, 5]), median([10, 2, 4, 30])]).toEqual([5, 7]);
});

test('noise is the sample deviation over the mean', () => {
  expect(relativeDeviation([9, 10, 11])).toBeCloseTo(0.1);
  expect([relativeDeviation([3]), relativeDeviation([0, 0])]).toEqual([0, 0]);
});

test.each([
  ['too few samples, however steady', alternating(9, 0), false, undefined],
  ['noise under 0.5%', alternating(10, 0.004), false, 'steady'],
  ['level noise, but a mean that is not yet known', alternating(20, 0.02), false, undefined],
  ['level noise and a known mean', alternating(80, 0.02), false, 'plateau'],
  ['noise that has just jumped', [...alternating(200, 0.01), 1.3], false, undefined],
  ['no more time', alternating(4, 0.2), true, 'time'],
])('stopping: %s', (_, samples, outOfTime, reason) => {
  expect(stopReason(samples, outOfTime)).toBe(reason);
});
