// Shaders for the tests in VS Code, small enough for a software adapter.

export const DOUBLE = `/* gpumem
threads: [4096]
bytes: 32768
buffers:
  src: { length: 4096 }
  dst: { length: 4096 }
*/
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(64)
fn twice(@builtin(global_invocation_id) id: vec3u) {
  dst[id.x] = 2.0 * src[id.x];
}
`;

/** Parses, but does not compile: the mistake is on line 13. */
export const BROKEN = DOUBLE.replace('2.0 *', 'true *');

/** A job that is still under way when a test interrupts it: it has many entry points, each sampled in turn. */
export const LONG =
  DOUBLE +
  Array.from(
    { length: 200 },
    (_, index) => `@compute @workgroup_size(64) fn more${index}() { dst[0] = src[${index}]; }\n`,
  ).join('');
