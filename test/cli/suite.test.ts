import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.js';

test('the suite verifies and times every algorithm, and takes every curve', () => {
  const run = spawnSync(process.execPath, [join(root, 'dist/cli.js'), 'suite', '--quick', '--json'], {
    encoding: 'utf8',
  });
  expect([run.status, run.stderr]).toEqual([0, '']);
  const { adapter, results, curves } = JSON.parse(run.stdout);
  expect(adapter.runtime).toBe('dawn');
  const algorithms = new Set(results.map(({ name }) => name.split(',')[0]));
  expect([...algorithms].join(' ')).toBe(
    'copy fill sequence transpose transform axpy reduce transformReduce scan gather scatter sort',
  );
  expect(
    results.filter(({ verified, medianMs, gbPerSecond }) => !(verified && medianMs > 0 && gbPerSecond > 0)),
  ).toEqual([]);
  expect(curves.map(({ name }) => name)).toEqual(['size', 'stride', 'offset', 'pitch', 'bank stride']);
  expect(curves.flatMap(({ points }) => points).filter(({ gbPerSecond }) => !(gbPerSecond > 0))).toEqual([]);
});
