import { expect, test } from 'vitest';
import { testDevice } from '../support/device.ts';
import { traceSource } from '../support/traces.ts';

const device = await testDevice({ defaultLimits: true });

const DECLARATIONS = `
@group(0) @binding(0) var<storage, read> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;
@group(0) @binding(2) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(3) var<uniform> table: array<vec4u, 4>;
@group(0) @binding(4) var image: texture_storage_2d<r32uint, write>;
var<workgroup> tile: array<u32, 8>;
var<workgroup> grid: array<array<u32, 4>, 4>;
var<workgroup> flag: u32;
var<workgroup> pair: vec2u;
var<private> own: array<u32, 4>;
fn left(i: u32) -> u32 { return src[i - 1]; }
fn twice(v: u32) -> u32 { var x = v; x *= 2; return x; }
fn keep(v: u32) -> u32 { own[0] = v; return v; }
fn put(p: ptr<workgroup, array<u32, 8>>, at: u32) { p[at] = at; }`;

const kernel = (body) => `${DECLARATIONS}
@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = id.x;
  ${body}
}`;

const given = (body, { workgroups = 2, dst = 'length: 16' } = {}) => `/* gpumem
workgroups: [${workgroups}]
buffers: { src: { length: 16, fill: iota }, dst: { ${dst}, fill: 0 }, count: { value: 0 }, table: { fill: 0 }, image: { shape: [2, 8] } }
*/${kernel(body)}`;

/** Each finding as its severity, its kind and the text of its accesses. */
async function findings(source) {
  const result = await traceSource(device, source);
  expect(result.untraced).toEqual([]);
  return result.findings.map((it) => {
    const texts = [it, it.other ?? it].map(({ start, end }) => source.slice(start, end));
    return `${it.severity} ${it.kind} ${[...new Set(texts)].sort().join(' & ')}`;
  });
}

test.for([
  ['dst[i + 1] = i;', 'dst[i + 1]'],
  ['dst[i] = table[lane].x;', 'table[lane].x'],
  ['const m = mat2x2(1, 2, 3, 4); dst[i] = u32(m[lane][0]);', 'm[lane][0]'],
  ['own[lane] += 1;', 'own[lane]'],
  ['let v = vec3u(i); dst[i] = v[lane];', 'v[lane]'],
  ['dst[i] = grid[0][lane];', 'grid[0][lane]'],
  ['dst[i] = grid[lane][lane];', 'grid[lane][lane]'],
  ['put(&tile, lane + 1);', 'p[at]'],
  ['textureStore(image, vec2(i, 0), vec4(i));', 'textureStore(image, vec2(i, 0), vec4(i))'],
])('%s is out of bounds once, with no race from clamping', async ([body, text]) => {
  expect(await findings(given(body))).toEqual([`error out-of-bounds ${text}`]);
});

test('an overrun has its first invocation, its index and its bound', async () => {
  const { findings } = await traceSource(device, given('dst[i] = src[i32(i) - 1] + src[i + 3];'));
  expect(findings).toMatchObject([
    { index: -1, bound: 16, count: 1, invocation: { global: [0, 0, 0] } },
    { index: 16, bound: 16, count: 3, invocation: { global: [13, 0, 0], workgroup: [1, 0, 0], local: [5, 0, 0] } },
  ]);
});

test.for([
  ['dst[i] = select(0, src[i - 1], i > 0);', ['warning out-of-bounds src[i - 1]']],
  ['let v = src[i - 1]; dst[i] = select(0, v + 1, i > 0);', ['warning out-of-bounds src[i - 1]']],
  ['dst[i] = select(0, left(i), i > 0); dst[i] += select(left(i), 0, i == 0);', ['warning out-of-bounds src[i - 1]']],
  ['dst[i] = select(0, left(i), i > 0); dst[i] += left(i);', ['error out-of-bounds src[i - 1]']],
  ['dst[i] = select(left(i), left(i + 1), i > 0);', ['error out-of-bounds src[i - 1]']],
  ['let v = src[i - 1]; dst[i] = select(0, v, i > 0) + select(v, 1, i == 0);', ['warning out-of-bounds src[i - 1]']],
  ['let v = src[i - 1]; dst[i] = select(0, v, i > 0) + select(v, 1, i == 1);', ['error out-of-bounds src[i - 1]']],
  [
    'let v = src[i - 1]; for (var k = 0; k < 2; k++) { dst[i] += select(0, v, k > 0); }',
    ['error out-of-bounds src[i - 1]'],
  ],
  ['dst[i] = select(0, twice(src[i - 1]), i > 0);', ['warning out-of-bounds src[i - 1]']],
  ['dst[i] = select(0, keep(src[i - 1]), i > 0);', ['error out-of-bounds src[i - 1]']],
  ['dst[i] = select(0, atomicAdd(&count, src[i - 1]), i > 0);', ['error out-of-bounds src[i - 1]']],
  ['dst[i] = select(0, src[i - 1], i < 4);', ['error out-of-bounds src[i - 1]']],
  ['dst[i] = src[i - 1]; // gpumem-ignore out-of-bounds', []],
  ['// gpumem-ignore race, out-of-bounds\n dst[i] = src[i - 1];', []],
  ['dst[i] = src[i - 1]; // gpumem-ignore race', ['error out-of-bounds src[i - 1]']],

  ['tile[lane] = i; dst[i] = tile[7 - lane];', ['error race tile[7 - lane] & tile[lane]']],
  ['tile[lane] = i; storageBarrier(); dst[i] = tile[7 - lane];', ['error race tile[7 - lane] & tile[lane]']],
  ['tile[lane] = i; workgroupBarrier(); dst[i] = tile[7 - lane];', []],
  ['tile[lane] = i; _ = workgroupUniformLoad(&flag); dst[i] = tile[7 - lane];', []],
  ['if (lane == 0) { flag = i; } dst[i] = workgroupUniformLoad(&flag); if (lane == 1) { flag = 1; }', []],
  [
    'let a = tile[(lane + 1) % 8]; let b = tile[lane + 0]; tile[lane] = a + b;',
    ['error race tile[(lane + 1) % 8] & tile[lane]'],
  ],
  ['dst[i] = i; workgroupBarrier(); own[0] = dst[i ^ 1];', ['error race dst[i ^ 1] & dst[i]']],
  ['dst[i] = i; storageBarrier(); own[0] = dst[i ^ 1];', []],
  ['dst[i] = i; storageBarrier(); own[0] = dst[i ^ 8];', ['error race dst[i ^ 8] & dst[i]']],
  ['if (lane < 2) { pair[lane] = 1; }', ['error race pair[lane]']],
  ['if (lane < 4) { grid[lane] = array(i, i, i, i); } dst[i] = grid[1][3];', ['error race grid[1][3] & grid[lane]']],
  [
    'if (lane > 0) { tile[lane] = i; } let v = tile[0 + lane / 7 * 6]; dst[i] = select(0, v, lane < 7);',
    ['warning race tile[0 + lane / 7 * 6] & tile[lane]'],
  ],
  ['flag += 1;', ['error race flag']],
  ['dst[atomicAdd(&count, 1)] = i;', []],
  ['textureStore(image, vec2(lane, 0), vec4(i));', ['error race textureStore(image, vec2(lane, 0), vec4(i))']],

  ['dst[0] = 1;', ['warning race dst[0]']],
  ['dst[0] = u32(i == 15);', ['error race dst[0]']],
  ['if (lane == 0) { (flag) = 0; } workgroupBarrier(); flag = 1;', ['warning race flag']],
  ['if (lane == 0) { dst[0] = i / 8; }', ['error race dst[0]']],
])('%s', async ([body, expected]) => {
  expect(await findings(given(body))).toEqual(expected);
});

test('a load that several selects throw away counts once', async () => {
  const body = 'let v = src[i - 1]; for (var k = 0; k < 3; k++) { dst[i] += select(0, v, i > 0); }';
  expect((await traceSource(device, given(body))).findings).toMatchObject([{ severity: 'warning', count: 1 }]);
});

test('a read among stores of one value is still an error', async () => {
  expect(await findings(given('flag = 1; if (lane == 0) { dst[i] = (flag); }'))).toContain('error race (flag) & flag');
});

test('padding is told from data, between rows and between slices', async () => {
  const dst = 'shape: [2, 2, 4], pitch: [96, 32]';
  expect(await findings(given('dst[i / 8 * 24 + lane / 4 * 8 + lane % 4] = i;', { dst }))).toEqual([]);
  for (const index of ['i', 'i / 4 * 8 + i % 4']) {
    expect(await findings(given(`dst[${index}] = i;`, { dst }))).toEqual([`error padding-access dst[${index}]`]);
  }
});

test('a race is found at the far end of a buffer whose shadow takes several passes', async () => {
  const source = given('dst[16777215 - i / 2] = i; dst[i] = i;', { dst: 'length: 16777216' });
  expect(await findings(source)).toEqual(['error race dst[16777215 - i / 2]']);
});

test('epochs do not wrap around', async () => {
  const wait = 'for (var n = 0; n < 16384; n++) { workgroupBarrier(); }';
  const body = `tile[lane] = i; ${wait} own[0] = tile[7 - lane]; flag = i;`;
  expect(await findings(given(body, { workgroups: 1 }))).toEqual(['error race flag']);
});

test('with everything guessed, a finding is an error only if no guess steers it', async () => {
  const guessed = async (body) => (await traceSource(device, kernel(body))).findings;
  expect(await guessed('tile[lane] = i; own[0] = tile[7 - lane];')).toMatchObject([{ severity: 'error', guesses: [] }]);
  for (const [body, guess] of [
    ['dst[lane] = i;', /^workgroups/],
    ['dst[src[i]] = i;', /^src/],
    ['var at = 0u; if (src[i] < 1000000) { at = 1; } tile[at] = i;', /^src/],
    ['if (src[0] > 1000000) { return; } flag = i;', /^src/],
  ]) {
    const found = (await guessed(body)).filter(({ kind }) => kind === 'race');
    expect(found.length).toBeGreaterThan(0);
    for (const { severity, guesses } of found) {
      expect({ severity, guesses }).toEqual({
        severity: 'warning',
        guesses: expect.arrayContaining([expect.stringMatching(guess)]),
      });
    }
  }
});

test('a guessed size is tried ragged too', async () => {
  const {
    findings: [finding, ...others],
  } = await traceSource(device, kernel('dst[i] = i;'));
  expect(finding).toMatchObject({ severity: 'warning', kind: 'out-of-bounds', bound: 1021, index: 1021, count: 3 });
  expect(finding.message).toContain("multiple of the workgroup's 8");
  expect(others).toEqual([]);
  expect(await findings(kernel('if (i < arrayLength(&dst)) { dst[i] = src[i]; }'))).toEqual([]);
});

test('a histogram with fewer bins than invocations races whatever its values are', async () => {
  const source = (body) => `/* gpumem\nworkgroups: [2]\nbuffers: { src: { length: 16 } }\n*/${kernel(body)}`;
  expect(await findings(source('pair[src[i] % 2] += 1;'))).toEqual(['error race pair[src[i] % 2]']);
  expect(await findings(source('tile[src[i] % 8] += 1;'))).toEqual(['warning race tile[src[i] % 8]']);
});
