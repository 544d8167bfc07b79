// Compiled by library-types.test.ts, and never run.
import { expectTypeOf } from 'vitest';
import * as gm from '../../src/index.ts';

declare const device: GPUDevice;
declare const kernel: gm.Kernel;

const particles = gm.deviceMalloc(device, gm.struct('Particle', { position: gm.vec3f, id: gm.u64 }), 4);
expectTypeOf(particles.at(0).read()).resolves.toEqualTypeOf<{ position: [number, number, number]; id: bigint }>();

const image = new gm.DeviceMemory(device, gm.f32, [4, 4], { align: 256 });
const host = new gm.HostMemory(image.layout);
const words = gm.deviceMalloc(device, gm.u32, 16);
const alpha = new gm.ScalarOrPointer(gm.f32, image.data());
expectTypeOf(host.region([0, 0], [2, 2]).at({ x: 1 }).read()).toEqualTypeOf<number>();
expectTypeOf([...image][0]!.read()).toEqualTypeOf<Promise<number>>();
void gm.copy(image, host.readonly());
void gm.copy(new Float32Array(16), image);
void gm.fill(new Float32Array(16), 1);
void gm.axpy(alpha, image.readonly(), image);
void kernel.launch(
  { threads: [4, 4] },
  { particles, image, alpha, pitches: image.pitches, stack: new gm.LocalMemory(gm.u32, 8) },
);

// @ts-expect-error a coordinate has one index for each dimension
image.at([1, 2, 3]);
// @ts-expect-error a read-only view cannot be written
void image.readonly().at(0).write(1);
// @ts-expect-error nor filled
void gm.fill(words.readonly(), 1);
// @ts-expect-error the value is of the element type
void gm.fill(particles, 1);
// @ts-expect-error a copy does not convert
void gm.copy(words, image);
