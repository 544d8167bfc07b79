import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chooseKernels } from '../../src/plan/kernels.ts';
import { planRun } from '../../src/plan/plan.ts';
import { KERNELS } from '../support/kernels.ts';

const plan = (source: string, config?: string) => planRun(chooseKernels({ source, config })[0], 12);

test.each(Object.entries(KERNELS))('%s', (_, { source, assumed }) => {
  expect(plan(source).assumed).toEqual(assumed);
});

test.each(['naive', 'tiled', 'padded'])('the %s transpose covers a square', (name) => {
  const { assumed } = plan(readFileSync(`examples/transpose-${name}.wgsl`, 'utf8'));
  const side = name === 'naive' ? 64 : 256;
  expect(assumed).toEqual([
    `workgroups: [${side / 32}, 8]`,
    `params.n: ${side}`,
    `src.shape: [${side}, ${side}]`,
    `dst.shape: [${side}, ${side}]`,
  ]);
});

test.each([
  ['a guard and an offset', 'buffers: { p: { value: { v: 100000 } } }', ['workgroups: [1563]', 'a.length: 100000']],
  ['a guard and an offset', 'buffers: { a: { length: 1000 } }', ['workgroups: [16]', 'p.v: 1000', 'b.length: 1000']],
  ['a guard and an offset', 'threads: 1000', ['p.v: 1000']],
  ['a stride of two', 'buffers: { a: { length: 1024 } }', ['workgroups: [8]', 'b.length: 512']],
  ['a gather', 'workgroups: 4\nbuffers: { b: { length: 10 } }', ['a.fill: {min: 0, max: 9}']],
  [
    'an image with its own pitch',
    'buffers: { a: { shape: [20, 30], pitch: 256 } }',
    ['workgroups: [4, 3]', 'p.u: [30, 20]', 'p.v: 64'],
  ],
])('%s fits around %j', (name, config, assumed) => {
  const fitted = plan(KERNELS[name].source, config);
  expect(fitted.assumed).toEqual(expect.arrayContaining(assumed));
  expect(fitted.scales).toBe(false);
});

test.each([1, 2, 8, 32])(
  'a tiled transpose of a given size gets one workgroup for each tile, with %d rows of threads',
  (rows) => {
    const source = readFileSync('examples/transpose-tiled.wgsl', 'utf8').replace('8u', `${rows}u`);
    for (const n of [64, 4096]) {
      expect(plan(source, `buffers: { params: { value: { n: ${n} } } }`).workgroups).toEqual([n / 32, n / 32, 1]);
    }
  },
);
