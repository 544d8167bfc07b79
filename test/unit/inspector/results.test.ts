import { expect, test } from 'vitest';
import { f32 } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import { axisEnd, barsOf, byAdapter } from '../../../webview/inspector/model/speeds.ts';
import { Store } from '../../../webview/inspector/store.ts';

const adapter = { name: 'A', vendor: 'v', architecture: 'a', software: false, runtime: 'dawn' };

function buffer(name, shape) {
  const layout = new Layout(f32, shape);
  return { name, group: 0, binding: 0, usage: 'read', layout: layout.toJSON(), offset: 0, bytes: layout.bytes };
}

function run(id, result = {}, on = adapter) {
  const buffers = [buffer('params', [1]), buffer('src', [8, 8])];
  const speeds = { medianMs: 2, samplesMs: [2, 1, 4], gbPerSecond: 100, peakGbPerSecond: 400, bytesFrom: 'declared' };
  return {
    id,
    file: `${id}.wgsl`,
    adapter: on,
    result: { entry: id, name: result.entry ?? id, checks: [], buffers, ...speeds, ...result },
  };
}

test('a bar spans its samples, and has a percentage only where the bytes are known', () => {
  const [known, bound] = barsOf([run('a'), run('b', { bytesFrom: 'bound' })]);
  expect(known).toMatchObject({ text: '100 GB/s · 25% · 2 ms', spread: [50, 200], isUpperBound: false });
  expect(bound).toMatchObject({ text: 'at most 100 GB/s · 2 ms', isUpperBound: true });
});

test('kernels of one name are told apart by their files', () => {
  const bars = barsOf([run('a', { entry: 'main' }), run('b', { entry: 'main' }), run('c')]);
  expect(bars.map(({ name }) => name)).toEqual(['main (a.wgsl)', 'main (b.wgsl)', 'c']);
});

test('the axis holds any measured speed, but not a wild upper bound', () => {
  expect(axisEnd(barsOf([run('a', { gbPerSecond: 4000 })]))).toBeGreaterThan(4000);
  expect(axisEnd(barsOf([run('a', { gbPerSecond: 4000, bytesFrom: 'bound' })]))).toBeLessThan(800);
});

test('runs share a chart only on one adapter and runtime', () => {
  const other = { ...adapter, name: 'B' };
  const runs = [run('a'), run('b', {}, other), run('c'), run('d', {}, { ...adapter, runtime: 'webview' })];
  expect(byAdapter(runs, other).map((group) => group.map(({ id }) => id))).toEqual([['b'], ['a', 'c'], ['d']]);
});

test('a run opens on its largest buffer, whose edits outlive progress and a rerun', () => {
  const store = new Store({});
  store.show({ kind: 'run', id: 'a' });
  store.update({ runs: [run('a')] });
  expect(store.sketch.value.buffer.name).toBe('src');
  store.sketch.value.edit({ pitch: '64' });
  store.update({ runs: [run('a', { medianMs: 3 })] });
  store.show({ kind: 'run', id: 'a' });
  expect(store.sketch.value.allocation.value.bytes).toBe(8 * 64);
});

test('progress does not take the user from the calculator', () => {
  const store = new Store({});
  store.update({ runs: [run('a')] });
  store.show({ kind: 'calculator' });
  store.update({ runs: [run('a')], activity: { status: 'running', title: 'b', message: '', fraction: 0 } });
  expect([store.view.value, store.sketch.value]).toEqual(['layout', store.calculator]);
});

test('removing the run on show falls back to the latest', () => {
  const store = new Store({});
  store.update({ runs: [run('a'), run('b'), run('c')] });
  store.show({ kind: 'run', id: 'a' });
  expect(store.run.value.id).toBe('a');
  store.update({ runs: [run('b'), run('c')] });
  expect(store.run.value.id).toBe('c');
});
