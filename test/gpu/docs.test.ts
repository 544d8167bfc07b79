import { expect, test } from 'vitest';
import runBlock from '../../docs/run-block.md?raw';
import tuning from '../../docs/tuning.md?raw';
import { benchOn } from '../support/bench.ts';
import { testDevice } from '../support/device.ts';

const { report } = await benchOn(await testDevice());
const shaders = Array.from((runBlock + tuning).matchAll(/```wgsl\n([^]*?)```/g), ([, source]) => [
  /fn (\w+)/.exec(source)[1],
  source,
]);

test.each(shaders)("the manual's %s runs in bounds, with the right output", async (_, source) => {
  const { results, failures } = await report(source, { scale: 12 });
  expect(failures).toEqual([]);
  for (const { outOfBounds, gbPerSecond, checks, sweep } of results) {
    const all = [...checks, ...(sweep?.points.map(({ check }) => check) ?? [])];
    expect([outOfBounds, all.filter((check) => check?.verdict !== 'same')]).toEqual([[], []]);
    expect(gbPerSecond).toBeGreaterThan(0);
  }
});
