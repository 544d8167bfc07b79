// Variants: three ways to scale an array, on the same inputs. One is fast because it is wrong, and is flagged.
/* gpumem
variants: [strided, coalesced, hasty]
threads: src.length / 8
buffers:
  src: { length: 1 << 22 }
  dst: { length: src.length }
*/

const PER_THREAD = 8u;
const LANES = 64u;

@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(LANES)
fn strided(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x * PER_THREAD; i < (id.x + 1) * PER_THREAD; i++) {
    dst[i] = 2 * src[i];
  }
}

@compute @workgroup_size(LANES)
fn coalesced(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var step = 0u; step < PER_THREAD; step++) {
    let i = (group.x * PER_THREAD + step) * LANES + lane;
    dst[i] = 2 * src[i];
  }
}

@compute @workgroup_size(LANES)
fn hasty(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var step = 1u; step < PER_THREAD; step++) {
    let i = (group.x * PER_THREAD + step) * LANES + lane;
    dst[i] = 2 * src[i];
  }
}
