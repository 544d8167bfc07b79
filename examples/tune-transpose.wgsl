// A sweep: Benchmark runs every combination below, checks each output and marks the best. One click writes it back.
/* gpumem
sweep:
  PAD: [0, 1, 2, 4, 8]
  ROWS: { from: 1, to: 16, times: 2 }
*/

const TILE = 32u;
const ROWS = 8u;
const PAD = 0u;

struct Params {
  // The side of the square matrix: a multiple of 32.
  n: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> src: array<f32>;
@group(0) @binding(2) var<storage, read_write> dst: array<f32>;

var<workgroup> tile: array<array<f32, TILE + PAD>, TILE>;

@compute @workgroup_size(TILE, ROWS)
fn transpose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let corner = group.xy * TILE;
  for (var step = 0u; step < TILE; step += ROWS) {
    let row = thread.y + step;
    tile[row][thread.x] = src[(corner.y + row) * params.n + corner.x + thread.x];
  }
  workgroupBarrier();
  for (var step = 0u; step < TILE; step += ROWS) {
    let row = thread.y + step;
    dst[(corner.x + row) * params.n + corner.y + thread.x] = tile[thread.x][row];
  }
}
