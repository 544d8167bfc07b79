import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';

const folder = mkdtempSync(join(tmpdir(), 'gpumem layout '));
afterAll(() => rmSync(folder, { recursive: true }));

function layout(text, flags: string[] = [], name = 'größe 1.wgsl') {
  writeFileSync(join(folder, name), text);
  return spawnSync(process.execPath, [join(root, 'dist/cli.js'), 'layout', name, ...flags], {
    cwd: folder,
    encoding: 'utf8',
  });
}

const PARTICLES = `struct Particle {
  mass: f32,
  at: vec3f,
}
@group(0) @binding(0) var<storage> particles: array<Particle>;
`;

test('prints the layouts as JSON, however the file was saved', () => {
  const { stdout, status } = layout(PARTICLES, ['--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    structs: {
      Particle: {
        size: 32,
        align: 16,
        members: [
          { name: 'mass', type: 'f32', offset: 0, size: 4, align: 4, padding: 12 },
          { name: 'at', type: 'vec3<f32>', offset: 16, size: 12, align: 16, padding: 4 },
        ],
      },
    },
    variables: { particles: { space: 'storage', stride: 32, minBindingSize: 32 } },
  });
  const fromWindows = `\ufeff${PARTICLES.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`;
  expect(layout(fromWindows, ['--json']).stdout).toBe(stdout);
  expect(layout(`const code = r#"${PARTICLES}"#;`, ['--json'], 'a.rs').stdout).toBe(stdout);
});

test('tells people of padding and of a better order', () => {
  const { stdout } = layout(PARTICLES);
  expect(stdout).toMatch(/^ +4 +12 +\(padding\)$/m);
  expect(stdout).toContain('Particle would take 16 bytes and not 32 in the order at, mass');
});

test('an unknown size is named, and --define settles it', () => {
  const text = 'struct A { x: f32 }\nstruct B { y: array<f32, {{n}}> }';
  const { stdout, stderr, status } = layout(text, ['--json']);
  expect(JSON.parse(stdout).structs).toMatchObject({ A: { size: 4 }, B: { size: null } });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/größe 1.wgsl:2:26: .* n has no value/)]);
  expect(JSON.parse(layout(text, ['--json', '-D', 'n=3']).stdout).structs.B.size).toBe(12);
});

test('a name that is declared twice is a mistake, and not a choice of ours', () => {
  const { status, stderr } = layout('const N = 1;\nconst N = 2;\nstruct A { a: array<f32, N> }');
  expect([status, stderr]).toEqual([2, expect.stringContaining(':2:1: N is declared twice')]);
});

test('only a layout that compiles nowhere gives status 1', () => {
  const uniform = (type) => layout(`@group(0) @binding(0) var<uniform> u: ${type};`);
  expect(uniform('array<f32, 4>')).toMatchObject({ status: 0, stdout: expect.stringContaining(':1:36: warning:') });
  expect(uniform('atomic<u32>')).toMatchObject({ status: 1, stdout: expect.stringContaining(':1:36: error:') });
});

test('--host prints declarations, and --name chooses one', () => {
  expect(layout(PARTICLES, ['--host', 'rust']).stdout).toContain('size_of::<Particle>() == 32');
  expect(layout(PARTICLES, ['--name', 'nothing'])).toMatchObject({ status: 2, stdout: '' });
});

test.each([
  ['prose', 'This is no shader.', ':1:1:'],
  ['UTF-16', Buffer.from(`\ufeff${PARTICLES}`, 'utf16le'), 'UTF-16'],
])('%s is refused', (_, text, cause) => {
  expect(layout(text)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
