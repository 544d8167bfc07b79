/** Kernels as people write them, with names that give nothing away, and what a person would run each on. */

const io = (type = 'f32') => `
@group(0) @binding(1) var<storage, read> a: array<${type}>;
@group(0) @binding(2) var<storage, read_write> b: array<${type}>;`;

const uniform = (...members: string[]) =>
  `struct P { ${members.map((member) => (member.includes(':') ? member : `${member}: u32`)).join(', ')} }
@group(0) @binding(0) var<uniform> p: P;`;

const main = (size: string, body: string) => `
@compute @workgroup_size(${size})
fn main(@builtin(global_invocation_id) g: vec3u, @builtin(local_invocation_id) l: vec3u,
        @builtin(workgroup_id) w: vec3u, @builtin(num_workgroups) grid: vec3u) { ${body} }`;

/** The guesses are for 4,096 invocations. */
export const KERNELS: Record<string, { source: string; assumed: string[] }> = {
  'a guard and an offset': {
    source: uniform('u', 'v') + io() + main('64', 'if (g.x >= p.v) { return; } b[g.x] = a[p.u + g.x];'),
    assumed: ['workgroups: [64]', 'p.u: 0', 'p.v: 4096', 'a.length: 4096', 'b.length: 4096'],
  },
  'a stride of two': {
    source: io() + main('64', 'b[g.x] = a[2 * g.x] + a[2 * g.x + 1];'),
    assumed: ['workgroups: [64]', 'a.length: 8192', 'b.length: 4096'],
  },
  'an image with its own pitch': {
    source:
      uniform('u: vec2i', 'v: i32') +
      io() +
      main('8, 8', 'let q = vec2i(g.xy); if (any(q >= p.u)) { return; } b[q.y * p.v + q.x] = a[q.y * p.v + q.x];'),
    assumed: ['workgroups: [8, 8]', 'p.u: [64, 64]', 'p.v: 64', 'a.shape: [64, 64]', 'b.shape: [64, 64]'],
  },
  'a matrix product': {
    source:
      uniform('u', 'v', 'x') +
      io() +
      main(
        '8, 8',
        `if (g.y < p.u && g.x < p.v) { var s = 0.0; for (var k = 0u; k < p.x; k++) { s += a[g.y * p.x + k] * a[k * p.v + g.x]; } b[g.y * p.v + g.x] = s; }`,
      ),
    assumed: ['workgroups: [8, 8]', 'p.u: 64', 'p.v: 64', 'p.x: 64', 'a.shape: [64, 64]', 'b.shape: [64, 64]'],
  },
  'a filter with a radius': {
    source:
      uniform('u: i32', 'v: i32') +
      io() +
      main(
        '64',
        'var s = 0.0; for (var k = -p.v; k <= p.v; k++) { s += a[clamp(i32(g.x) + k, 0, p.u - 1)]; } if (i32(g.x) < p.u) { b[g.x] = s; }',
      ),
    assumed: ['workgroups: [64]', 'p.u: 4096', 'p.v: 4', 'a.length: 4096', 'b.length: 4096'],
  },
  'a grid-stride loop': {
    source: uniform('u') + io() + main('64', 'for (var i = g.x; i < p.u; i += grid.x * 64) { b[i] = a[i]; }'),
    assumed: ['workgroups: [64]', 'p.u: 4096', 'a.length: 4096', 'b.length: 4096'],
  },
  'a row to each workgroup': {
    source:
      uniform('u', 'v') +
      io() +
      main('32', 'for (var i = l.x; i < p.u; i += 32) { b[w.x * p.v + i] = a[w.x * p.v + i]; }'),
    assumed: ['workgroups: [128]', 'p.u: 128', 'p.v: 128', 'a.shape: [128, 128]', 'b.shape: [128, 128]'],
  },
  'a flat id split into coordinates': {
    source:
      uniform('u', 'v') +
      io() +
      main('64', 'if (g.x >= p.u * p.v) { return; } b[(g.x % p.u) * p.v + g.x / p.u] = a[g.x];'),
    assumed: ['workgroups: [64]', 'p.u: 64', 'p.v: 64', 'a.length: 4096', 'b.shape: [64, 64]'],
  },
  'a gather': {
    source: io('u32') + main('64', 'b[a[g.x]] = 1;'),
    assumed: ['workgroups: [64]', 'a.length: 4096', 'a.fill: {min: 0, max: 4095}', 'b.length: 4096'],
  },
  'data that indexes a small table': {
    source: `${io('u32')} var<private> table: array<u32, 5>;${main('64', 'b[g.x] = table[a[g.x]];')}`,
    assumed: ['workgroups: [64]', 'a.length: 4096', 'a.fill: {min: 0, max: 4}', 'b.length: 4096'],
  },
  'a flag that must be set': {
    source: uniform('u') + io() + main('64', 'if (p.u != 2) { return; } b[g.x] = a[g.x];'),
    assumed: ['workgroups: [64]', 'p.u: 2', 'a.length: 4096', 'b.length: 4096'],
  },
  'a guard inside a helper, on an override': {
    source: `override u: u32; override v: u32; ${io()} fn put(i: u32) { if (i < v) { b[i] = a[i]; } }${main('u', 'put(g.x);')}`,
    assumed: ['workgroups: [64]', 'u: 64', 'v: 4096', 'a.length: 4096', 'b.length: 4096'],
  },
  'an array of fixed size': {
    source: `@group(0) @binding(0) var<storage, read_write> b: array<f32, 640>;${main('64', 'b[g.x] += 1;')}`,
    assumed: ['workgroups: [10]'],
  },
  'a constant row length': {
    source: io() + main('8, 8', 'b[g.y * 16 + g.x] = a[g.y * 16 + g.x];'),
    assumed: ['workgroups: [2, 8]', 'a.length: 1024', 'b.length: 1024'],
  },
  'a convolution with a stride and a dilation': {
    source:
      uniform('u', 'v', 'x', 'y', 'z') +
      io() +
      main(
        '8, 8',
        `var s = 0.0;
         for (var k = 0u; k < p.z; k++) { let x = g.x * p.x + k * p.y; if (x < p.u) { s += a[g.y * p.u + x]; } }
         b[g.y * p.v + g.x] = s;`,
      ),
    assumed: [
      'workgroups: [8, 8]',
      'p.u: 64',
      'p.v: 64',
      'p.x: 1',
      'p.y: 1',
      'p.z: 64',
      'a.shape: [64, 64]',
      'b.shape: [64, 64]',
    ],
  },
  'a failure flag that one lane reads for all': {
    source: `${uniform('u', 'v')} ${io()} var<workgroup> stop: u32;${main(
      '64',
      `if (l.x == 0) { stop = u32(p.u > p.v); }
       if (workgroupUniformLoad(&stop) != 0) { if (g.x == 0) { b[0] = 0; } return; }
       b[g.x] = a[g.x];`,
    )}`,
    assumed: ['workgroups: [64]', 'p.u: 0', 'p.v: 0', 'a.length: 4096', 'b.length: 4096'],
  },
  'textures and a sampler': {
    source: `@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
      @group(1) @binding(0) var b: texture_storage_2d<rgba16float, write>;
      ${main('8, 8', 'if (all(g.xy < textureDimensions(b))) { textureStore(b, g.xy, textureLoad(a, g.xy, 0) + textureSampleLevel(a, s, vec2f(), 0)); }')}`,
    assumed: ['workgroups: [8, 8]', 'a.shape: [64, 64]', 'b.shape: [64, 64]'],
  },
};
