// Transpose through a padded tile: one spare float a row spreads each column over all 32 banks.

/* gpumem
workgroups: [128, 128]
buffers:
  src: { shape: [4096, 4096] }
  dst: { shape: [4096, 4096], fill: 0 }
*/

const N = 4096u;
const TILE = 32u;
const ROWS = 8u;

@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;

var<workgroup> tile: array<array<f32, TILE + 1>, TILE>;

@compute @workgroup_size(TILE, ROWS)
fn padded(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let corner = group.xy * TILE;
  for (var step = 0u; step < TILE; step += ROWS) {
    let row = thread.y + step;
    tile[row][thread.x] = src[(corner.y + row) * N + corner.x + thread.x];
  }
  workgroupBarrier();
  for (var step = 0u; step < TILE; step += ROWS) {
    let row = thread.y + step;
    dst[(corner.x + row) * N + corner.y + thread.x] = tile[thread.x][row];
  }
}
