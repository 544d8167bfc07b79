// bench: time one kernel along the rows of an image and down its columns, against the library's own copy.
import { bench, copy, device, DeviceMemory, f32, Kernel } from 'gpu-memory-explorer';

// A software adapter needs a far smaller job to take as long.
const side = device.adapterInfo.isFallbackAdapter ? 256 : 4096;
using src = new DeviceMemory(device, f32, [side, side]);
using dst = new DeviceMemory(device, f32, [side, side]);

const source = /* wgsl */ `
  override DOWN: bool;

  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    // Neighbouring invocations take neighbouring elements, or else elements that are a whole row apart.
    let at = select(id, id.yxz, DOWN);
    dst_store_at(at, src_load_at(at));
  }`;

for (const [name, DOWN] of Object.entries({ 'along rows': false, 'down columns': true })) {
  await bench(new Kernel(device, source, { overrides: { DOWN } }), { threads: [side, side] }, { src, dst }, { name });
}
await bench('copy', () => copy(dst, src), { bytes: 2 * src.layout.bytes });
