import { expect, test } from 'vitest';
import { chooseHome, UnavailableError } from '../../src/extension/choice.ts';
import { findNode } from '../../src/extension/node.ts';
import { inert } from '../../src/extension/text.ts';

async function choose(adapters, circumstances) {
  const running = new Set();
  const defaults = { preference: 'auto', remote: false, webviewStuck: false };
  const home = await chooseHome({ ...defaults, ...circumstances }, async (runtime) => {
    if (adapters[runtime] === 'none') throw new UnavailableError(`no ${runtime}`);
    running.add(runtime);
    const adapter = { runtime, software: adapters[runtime] === 'software' };
    return { adapter, client: { close: () => running.delete(runtime) } };
  });
  expect([...running]).toEqual([home.adapter.runtime]);
  return home.adapter.runtime;
}

test.each([
  ['hardware', 'hardware', {}, 'webview'],
  ['hardware', 'hardware', { remote: true }, 'dawn'],
  ['hardware', 'software', { remote: true }, 'webview'],
  ['software', 'hardware', {}, 'dawn'],
  ['software', 'software', {}, 'webview'],
  ['software', 'software', { remote: true }, 'webview'],
  ['software', 'none', {}, 'webview'],
  ['none', 'software', {}, 'dawn'],
  ['hardware', 'software', { preference: 'dawn' }, 'dawn'],
  ['hardware', 'software', { webviewStuck: true }, 'dawn'],
  ['hardware', 'none', { webviewStuck: true }, 'webview'],
])('webview %s, Dawn %s, %j: %s', async (webview, dawn, circumstances, expected) => {
  expect(await choose({ webview, dawn }, circumstances)).toBe(expected);
});

test('with no adapter anywhere, one message gives both causes', async () => {
  await expect(choose({ webview: 'none', dawn: 'none' }, {})).rejects.toThrow('Webview: no webview\nDawn: no dawn');
});

test('a named Node.js is checked before Dawn runs under it', async () => {
  expect(await findNode(process.execPath, '.')).toBe(process.execPath);
  await expect(findNode('no-such-node', '.')).rejects.toThrow('"no-such-node", which is not Node.js 20 or later');
});

test('text becomes neither an icon nor a link, and reads the same', () => {
  const text = '$(bug) [run](command:quit) f(x)';
  expect(inert(text)).not.toMatch(/\$\(|\]\(/);
  expect(inert(text).replaceAll('\u2060', '')).toBe(text);
});
