// A box blur of an image whose rows are padded to a pitch, as cudaMallocPitch and texture copies leave them.

/* gpumem
threads: [1500, 1000]
buffers:
  image: { value: { width: 1500, height: 1000, pitch: 7168 } }
  src: { shape: [1000, 1500], pitch: 7168 }
  dst: { shape: [1000, 1500], pitch: 7168, fill: 0 }
*/

struct Image {
  width: i32,
  height: i32,
  // In bytes, as pitches always are.
  pitch: i32,
}

@group(0) @binding(0) var<uniform> image: Image;
@group(0) @binding(1) var<storage, read> src: array<f32>;
@group(0) @binding(2) var<storage, read_write> dst: array<f32>;

fn indexOf(pixel: vec2i) -> i32 {
  return pixel.y * (image.pitch / 4) + pixel.x;
}

@compute @workgroup_size(32, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2i(id.xy);
  let last = vec2i(image.width, image.height) - 1;
  if (any(pixel > last)) {
    return;
  }
  var total = 0.0;
  for (var dy = -1; dy <= 1; dy++) {
    for (var dx = -1; dx <= 1; dx++) {
      total += src[indexOf(clamp(pixel + vec2i(dx, dy), vec2i(0), last))];
    }
  }
  dst[indexOf(pixel)] = total / 9.0;
}
