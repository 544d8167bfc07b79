// Passes: a counting sort in three kernels. Each is timed on what the earlier ones left.
/* gpumem
passes:
  - count
  - { entry: accumulate, workgroups: 1 }
  - place
threads: keys.length
buffers:
  keys: { length: 1 << 20, fill: { min: 0, max: BINS - 1 } }
  sorted: { length: keys.length }
  counts: { fill: 0 }
*/

const BINS = 1024u;

@group(0) @binding(0) var<storage, read> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>, BINS>;
@group(0) @binding(2) var<storage, read_write> sorted: array<u32>;

@compute @workgroup_size(256)
fn count(@builtin(global_invocation_id) id: vec3u) {
  atomicAdd(&counts[keys[id.x]], 1);
}

// Turns each count into the place where its keys start.
@compute @workgroup_size(1)
fn accumulate() {
  var start = 0u;
  for (var bin = 0u; bin < BINS; bin++) {
    start += atomicExchange(&counts[bin], start);
  }
}

@compute @workgroup_size(256)
fn place(@builtin(global_invocation_id) id: vec3u) {
  let key = keys[id.x];
  sorted[atomicAdd(&counts[key], 1)] = key;
}
