// Pointer: blur one region of a pitched image in place of the whole, and see just those bytes change.
import { copy, device, DeviceMemory, f32, HostMemory, inspect, Kernel } from 'gpu-memory-explorer';

const board = new HostMemory(f32, [96, 150]);
for (const [[y, x], pixel] of board.entries()) pixel.write(((x >> 3) + (y >> 3)) % 2);

// As cudaMallocPitch would: rows of 600 bytes at a pitch of 768. The copy converts between the two pitches.
using image = new DeviceMemory(device, f32, board.shape, { align: 256 });
await copy(image, board);
inspect('checkerboard', image);

// A region shares its parent's storage and pitch, and has coordinates of its own.
const face = image.region({ x: 50, y: 24 }, [48, 60]);
using sharp = new DeviceMemory(device, f32, face.shape);
await copy(sharp, face);

const blur = new Kernel(
  device,
  /* wgsl */ `
  @compute @workgroup_size(8, 8)
  fn blur(@builtin(global_invocation_id) id: vec3u) {
    if (!dst_contains(id)) { return; }
    let last = vec2i(vec2(src_extent(1), src_extent(0))) - 1;
    var sum = 0.0;
    for (var i = 0; i < 25; i++) {
      let at = vec2u(clamp(vec2i(id.xy) + vec2(i % 5, i / 5) - 2, vec2(0), last));
      sum += src_load(at.y, at.x);
    }
    dst_store_at(id, sum / 25);
  }`,
);
await blur.launch({ threads: [60, 48] }, { src: sharp.readonly(), dst: face });
inspect('blurred', { image, face });

const row = await image.region({ x: 60, y: 28 }, [1, 8]).toArray();
console.log('Across an edge:', row.map((value) => value.toFixed(1)).join(' '));
