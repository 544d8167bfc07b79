// Transpose, the obvious way: neighbouring threads read along a row, but write down a column.
// Click Benchmark above the kernel, then compare transpose-tiled.wgsl.

struct Params {
  // The side of the square matrix: a multiple of 32.
  n: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> src: array<f32>;
@group(0) @binding(2) var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(32, 8)
fn naive(@builtin(global_invocation_id) id: vec3u) {
  dst[id.x * params.n + id.y] = src[id.y * params.n + id.x];
}
