import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { Workbench } from './workbench.ts';

let code;
beforeAll(async () => {
  code = await Workbench.open({ vsix: inject('vsix'), settings: { 'gpuMemory.runtime': 'webview' } });
});
afterAll(() => code?.close());

test('the palette runs the suite in the webview, and the inspector charts it', async () => {
  await code.command('GPU Memory: Run Algorithm Suite');
  await code.panel.getByText(/All \d+ outputs are right/).waitFor({ timeout: 200_000 });
  expect(await code.panel.getByRole('img', { name: /sort, with values: [\d.,]+ GB\/s/ }).count()).toBe(1);
  expect(await code.panel.getByRole('region', { name: /^Bandwidth by/ }).count()).toBe(5);
});
