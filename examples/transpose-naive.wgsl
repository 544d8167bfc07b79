// Transpose, the obvious way: neighbouring threads read along a row, but write down a column.
// Click Benchmark above the kernel, then compare transpose-tiled.wgsl.

/* gpumem
threads: [4096, 4096]
buffers:
  src: { shape: [4096, 4096] }
  dst: { shape: [4096, 4096], fill: 0 }
*/

const N = 4096u;

@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(32, 8)
fn naive(@builtin(global_invocation_id) id: vec3u) {
  dst[id.x * N + id.y] = src[id.y * N + id.x];
}
