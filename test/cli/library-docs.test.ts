import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/project.js';

test.for(['library.md', 'algorithms.md'])('the examples in %s print what their comments say', (page) => {
  const folder = mkdtempSync(join(tmpdir(), 'gpumem-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const examples = [...readFileSync(join(root, 'docs', page), 'utf8').matchAll(/^```ts\n([^]*?)^```/gm)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) {
    const file = join(folder, 'example.gpu.ts');
    writeFileSync(file, text);
    const { stdout, stderr } = spawnSync(process.execPath, [join(root, 'dist/cli.js'), 'run', file, '--json'], {
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).output).toEqual(
      Array.from(text.matchAll(/^console\.log.*\/\/ (.*)$/gm), ([, line]) => line),
    );
  }
});
