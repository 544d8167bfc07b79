// y = a·x + y, with no run block: every size and value is chosen for you.

struct Params {
  a: f32,
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(256)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.count) {
    y[id.x] += params.a * x[id.x];
  }
}
