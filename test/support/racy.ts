/** Races between lines 12 and 14, and overruns dst on line 14. */
export const RACY = `/* gpumem
workgroups: [2]
buffers:
  src: { length: 128 }
  dst: { length: 100 }
*/
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
var<workgroup> tile: array<f32, 64>;
@compute @workgroup_size(64)
fn reverse(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  tile[lane] = src[id.x];
  // No barrier
  dst[id.x] = tile[63 - lane];
}
`;
