// LocalMemory: each invocation keeps the best scores of its row in a small sorted list, in registers.
import { copy, device, DeviceMemory, f32, inspect, Kernel, LocalMemory } from 'gpu-memory-explorer';

const [rows, columns] = [64, 100];
using scores = new DeviceMemory(device, f32, [rows, columns]);
await copy(
  scores,
  Float32Array.from({ length: rows * columns }, (_, i) => (i * 37) % 101),
);

// The capacity is fixed when the kernel compiles. The size is not, so one pipeline serves any k up to 8.
const best = new LocalMemory(f32, 8);

const topK = new Kernel(
  device,
  /* wgsl */ `
  @compute @workgroup_size(64)
  fn top_k(@builtin(global_invocation_id) id: vec3u) {
    for (var column = 0u; column < scores_extent(1); column++) {
      var score = scores_load(id.x, column);
      for (var i = 0u; i < best_size(); i++) {
        let kept = best_load(i);
        best_store(i, max(kept, score));
        score = min(kept, score);
      }
    }
    for (var i = 0u; i < best_size(); i++) { top_store(id.x, i, best_load(i)); }
  }`,
);

using top = new DeviceMemory(device, f32, [rows, best.capacity]);
for (const k of [3, 5]) {
  best.resize(k);
  await topK.launch({ threads: rows }, { scores, best, top });
  inspect(`k = ${k}`, { top, best });
  console.log(`Top ${k} of row 0:`, ...(await top.region([0, 0], [1, k]).toArray()));
}
