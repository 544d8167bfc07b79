import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Arena } from '../../src/device/arena.ts';
import { TextureUsage } from '../../src/device/flags.ts';
import { submit, submitAndRead } from '../../src/device/submit.ts';
import { array, f32, Layout, u8, vec2h, vec3f } from '../../src/index.ts';
import { copyBufferToTexture, cudaMemcpy2D, cudaMemcpy3D } from '../../webview/inspector/copy/calls.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

const copies = fc
  .tuple(
    fc.constantFrom(f32, u8, vec2h, vec3f, array(u8, 3)),
    fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 3 }),
  )
  .chain(([type, shape]) => {
    const margins = fc.tuple(...shape.map(() => fc.nat(2)));
    const end = fc
      .tuple(margins, margins, fc.constantFrom(256, 256, 512, 130), fc.constantFrom(0, 0, 512, 6))
      .map(([origin, after, row, more]) => {
        const whole = shape.map((extent, axis) => origin[axis] + extent + after[axis]);
        return {
          layout: new Layout(type, whole, { pitch: [row * whole.at(-2) + more, row].slice(3 - shape.length) }),
          origin,
        };
      });
    return fc.record({ source: end, destination: end, shape: fc.constant(shape) });
  });

/** The offset of each byte of the region, in order. */
const bytesOf = ({ layout, origin }, shape) =>
  [...new Layout(layout.type, shape).indices()].flatMap((index) =>
    Array.from(
      { length: layout.stride },
      (_, byte) => layout.offsetOf(index.map((i, axis) => i + origin[axis])) + byte,
    ),
  );

/** The same, for rows as CUDA walks them. */
const walk = (start, pitch, slicePitch, [width, height, depth]) =>
  [...new Layout(u8, [depth, height, width]).indices()].map(([z, y, x]) => start + z * slicePitch + y * pitch + x);

test('the arguments of copyBufferToTexture copy the region on a real device', async () => {
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(copies, async (copy) => {
      const call = copyBufferToTexture(copy).arguments;
      if (!call) return;
      accepted++;
      using arena = new Arena(device);
      // Small bytes, so that no texel is a NaN or a subnormal, which a copy may change.
      const bytes = Uint8Array.from({ length: 4 * Math.ceil(copy.source.layout.bytes / 4) }, (_, i) => 5 + (i % 101));
      const buffer = arena.upload(new Uint32Array(bytes.buffer));
      const texture = arena.texture({ ...call.texture, usage: TextureUsage.COPY_SRC | TextureUsage.COPY_DST });
      await submit(device, (encoder) =>
        encoder.copyBufferToTexture({ buffer, ...call.source }, { texture, origin: call.origin }, call.size),
      );

      const { layout, origin } = copy.destination;
      const back = new Layout(layout.type, layout.shape, { align: 256 });
      const texels = await submitAndRead(device, 256 * 49, (encoder, buffer) =>
        encoder.copyTextureToBuffer(
          { texture },
          { buffer, bytesPerRow: 256, rowsPerImage: texture.height },
          call.texture.size,
        ),
      );
      expect(bytesOf({ layout: back, origin }, copy.shape).map((at) => new Uint8Array(texels)[at])).toEqual(
        bytesOf(copy.source, copy.shape).map((at) => bytes[at]),
      );
    }),
  );
  expect(accepted).toBeGreaterThan(30);
});

test("the arguments of CUDA's copies walk the region's bytes", () =>
  fc.assert(
    fc.property(copies, (copy) => {
      const wanted = [bytesOf(copy.source, copy.shape), bytesOf(copy.destination, copy.shape)];
      const [flat, deep] = [cudaMemcpy2D(copy).arguments, cudaMemcpy3D(copy).arguments];
      if (copy.shape.length < 3) expect(flat && deep).toBeDefined();
      const rows = flat && [flat.width, flat.height, 1];
      if (flat) expect([walk(flat.src, flat.spitch, 0, rows), walk(flat.dst, flat.dpitch, 0, rows)]).toEqual(wanted);
      const walkEnd = ({ offset, pitch, ysize, position: [x, y, z] }) =>
        walk(offset + (z * ysize + y) * pitch + x, pitch, ysize * pitch, deep.extent);
      if (deep) expect([deep.src, deep.dst].map(walkEnd)).toEqual(wanted);
    }),
  ));

test.each([
  [
    copyBufferToTexture,
    f32,
    [2, 2],
    [400],
    "multiple of 256, and the source's rows are 400 bytes apart. Pad them to 512",
  ],
  [copyBufferToTexture, array(u8, 3), [2, 2], [256], 'array<u8, 3> has 3'],
  [copyBufferToTexture, f32, [2, 2, 2], [600, 256], 'rowsPerImage counts whole rows'],
  [cudaMemcpy2D, f32, [2, 2, 2], [768, 256], 'slices do not follow one another'],
  [cudaMemcpy2D, f32, [2, 2], [2 ** 31], 'at most 2^31 − 1'],
  [cudaMemcpy3D, f32, [2, 2, 2], [600, 256], 'slice pitch of 600 is no multiple of its row pitch of 256'],
])('a copy that cannot be said names its rule (%#)', (call, type, shape, pitch, rule) => {
  const end = { layout: new Layout(type, shape, { pitch }), origin: shape.map(() => 0) };
  expect(call({ source: end, destination: end, shape }).broken.join()).toContain(rule);
});
