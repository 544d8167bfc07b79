// DataPitches: read a padded image with the wrong pitch, see it shear, then read it with the right one.
import { DataPitches, device, DeviceMemory, f32, fill, inspect, Kernel } from 'gpu-memory-explorer';

const [height, width] = [48, 60];

// A texture is read back in rows of a multiple of 256 bytes. This one shows an upright bar.
using frame = new DeviceMemory(device, f32, [height, width], { align: 256 });
await fill(frame.region({ x: 20 }, [height, 8]), 1);

// An address is the dot product of an index and the pitches, on the host and in a kernel alike.
const unpack = new Kernel(
  device,
  /* wgsl */ `
  @compute @workgroup_size(8, 8)
  fn unpack(@builtin(global_invocation_id) id: vec3u) {
    if (image_contains(id)) { image_store_at(id, raw_load(pitches_offset(id.y, id.x) / 4)); }
  }`,
);

using image = new DeviceMemory(device, f32, [height, width]);
const guesses = { packed: DataPitches.fromExtents(f32, [height, width]), padded: frame.pitches };
for (const [guess, pitches] of Object.entries(guesses)) {
  await unpack.launch({ threads: [width, height] }, { raw: frame.data(), pitches, image });
  inspect(`read as ${guess}`, { image, pitches });
  const start = (await image.region({ y: 3 }, [1, width]).toArray()).indexOf(1);
  console.log(`With pitches [${pitches.getPitches().join(', ')}], row 3 has the bar at x = ${start}`);
}
