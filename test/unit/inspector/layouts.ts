import fc from 'fast-check';
import { f32, mat3x3f, u8, vec3f } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import { array, strideOf, struct } from '../../../src/layout/types.ts';
import { Allocation } from '../../../webview/inspector/model/allocation.ts';

export const Particle = struct('Particle', { mass: f32, at: vec3f });
export const types = [
  f32,
  u8,
  vec3f,
  mat3x3f,
  array(u8, 3),
  Particle,
  array(struct('Wide', { a: { type: f32, size: 8 } }), 2),
];

/** Small allocations of 1 to 4 dimensions, with any padding on every axis and any lead. */
const allocations = fc
  .tuple(
    fc.constantFrom(...types),
    fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(20)), { minLength: 1, maxLength: 4 }),
    fc.nat(20),
  )
  .map(([type, axes, lead]) => {
    const pitch = [];
    for (const [extent, padding] of axes.slice(1).reverse())
      pitch.unshift(extent * (pitch[0] ?? strideOf(type)) + padding);
    return new Allocation(
      new Layout(
        type,
        axes.map(([extent]) => extent),
        { pitch },
      ),
      lead,
    );
  });

export const allocationsWithByte = allocations.chain((allocation) =>
  fc.tuple(fc.constant(allocation), fc.nat(allocation.bytes - 1)),
);
