// Transpose through a tile in workgroup memory, so that both the reads and the writes run along rows.
// But a column of this tile lies in one bank of workgroup memory: see transpose-padded.wgsl.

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

var<workgroup> tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, ROWS)
fn tiled(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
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
