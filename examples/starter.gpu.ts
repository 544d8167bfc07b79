// A script to start from: allocate, launch a kernel, and look at its bytes.
import { device, DeviceMemory, f32, inspect, Kernel } from 'gpu-memory-explorer';

// Shapes are slowest dimension first. Each row of 300 floats is padded to a multiple of 256 bytes.
const [height, width] = [200, 300];
using image = new DeviceMemory(device, f32, [height, width], { align: 256 });

// An argument called `image` gives the kernel image_contains, image_load_at, image_store_at and more.
const ripples = new Kernel(
  device,
  /* wgsl */ `
  @compute @workgroup_size(16, 16)
  fn ripples(@builtin(global_invocation_id) id: vec3u) {
    if (!image_contains(id)) { return; }
    image_store_at(id, cos(distance(vec2f(id.xy), vec2f(150, 100)) / 6));
  }`,
);
await ripples.launch({ threads: [width, height] }, { image });

console.log('At the centre:', await image.at({ x: 150, y: 100 }).read());
inspect(image);

// To time it, import `bench` too, and remove the slashes:
// await bench(ripples, { threads: [width, height] }, { image });
