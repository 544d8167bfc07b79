// Random kernels that have no race and no overrun, and that use all that a rewrite might disturb.
import fc from 'fast-check';

const PRELUDE = `/* gpumem
workgroups: [3]
buffers:
  src: { length: 64, fill: { min: 0, max: 1000 } }
  dst: { length: 24, fill: iota }
*/
struct Row { words: array<u32, 4>, pair: vec2u }
@group(0) @binding(0) var<storage, read> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<Row>;
var<workgroup> tile: array<array<u32, 4>, 8>;
var<private> clock: u32;
var<private> me: u32;

// The order of calls shows in every later value.
fn tick(x: u32) -> u32 { clock = clock * 31u + x + 1u; return clock; }
fn bump(p: ptr<function, u32>) -> u32 { *p += 3u; return *p; }
fn put(row: ptr<storage, Row, read_write>, i: u32, x: u32) -> u32 {
  if (x % 3u == 0u) { return (*row).words[i % 4u]; }
  row.words[tick(i) % 4u] ^= x;
  return x;
}
fn pick(all: ptr<function, array<u32, 4>>, i: u32) -> u32 { return bump(&all[i % 4u]); }
`;

const shape = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

const { block } = fc.letrec((tie) => {
  const [e, p, c, s, b] = ['expression', 'place', 'condition', 'simple', 'block'].map(tie);
  const limit = { maxDepth: 3, depthIdentifier: 'expression' };
  return {
    place: fc.oneof(
      limit,
      fc.constantFrom('a', 'dst[me].pair.x', 'dst[me].pair[a % 2u]', '(*q)', 'own[2]'),
      shape('own[', e, ' % 4u]'),
      shape('dst[me].words[', e, ' % 4u]'),
      shape('tile[lane][i32(', e, ' % 4u)]'),
      shape('(*(&dst[me])).words[(', e, ') & 3u]'),
    ),
    expression: fc.oneof(
      limit,
      fc.constantFrom('a', 'lane', 'clock', '7u', 'bump(&a)'),
      p,
      shape('src[', e, ' % 64u]'),
      shape('tick(', e, ')'),
      shape('(', e, fc.constantFrom(' + ', ' ^ ', ' * '), e, ')'),
      shape('select(', e, ', ', e, ', ', c, ')'),
      shape('put(&dst[me], ', e, ', ', e, ')'),
      shape('pick(&own, ', e, ')'),
      shape('array(a, 2u, ', e, ')[', e, ' % 3u]'),
      shape('dst[me].pair.yx[', e, ' % 2u]'),
    ),
    condition: fc.oneof(
      limit,
      fc.constant('(lane < 5u)'),
      shape('(', e, ' % 2u == 0u)'),
      shape('(', c, fc.constantFrom(' && ', ' || '), c, ')'),
    ),
    simple: fc.oneof(
      shape(p, fc.constantFrom(' = ', ' += ', ' ^= ', ' |= '), e),
      shape(p, ' <<= (', e, ' % 3u)'),
      shape(p, fc.constantFrom('++', ' --')),
      shape('_ = ', e),
    ),
    statement: fc.oneof(
      { maxDepth: 2, depthIdentifier: 'statement' },
      { weight: 4, arbitrary: shape(s, ';') },
      shape('if ', c, b, ' else if ', c, b),
      shape('{ var n = 0u; for (', s, '; n < 2u && ', c, '; ', s, ') { n++; if ', c, ' { continue; } ', b, ' } }'),
      shape('{ var n = 0u; loop { ', b, ' continuing { n++; ', s, '; break if n > 1u || ', c, '; } } }'),
      shape('{ var n = 0u; while (n < 2u && ', c, ') { n++; ', b, ' } }'),
      shape('switch ', e, ' % 3u { case 0u: ', b, ' default: ', b, ' }'),
      shape('{ let q = &dst[me].words[', e, ' % 4u]; ', b, ' }'),
      shape('{ let a0 = a; var a = a0 + 1u; let src = array(', e, ', a); dst[me].pair.y += src[a % 2u]; }'),
      shape('{ let row = dst[me]; dst[me] = Row(own, row.pair + ', e, '); }'),
    ),
    block: fc.array(tie('statement'), { minLength: 1, maxLength: 2 }).map((all) => `{ ${all.join('\n')} }`),
  };
});

export const randomKernels = fc.tuple(block, block, block).map(
  ([first, second, last]) => `${PRELUDE}
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  me = id.x;
  var a = id.x;
  var own = array(1u, 2u, 3u, lane);
  let q = &own[id.x % 4u];
  ${first}
  // A barrier in a loop whose bound is loaded, which must stay uniform.
  for (var round = 0u; round <= src[0] % 2u; round++) {
    workgroupBarrier();
    a += tile[7u - lane][round];
    a += workgroupUniformLoad(&tile[0][0]);
    ${second}
  }
  dst[me].pair += vec2u(a + own[0] + own[1] + own[2] + own[3], clock);
  if (a % 4u == 0u) { return; }
  ${last}
  dst[me].pair.y += clock + a + tile[lane][0] + tile[lane][1] + tile[lane][2] + tile[lane][3];
}`,
);
