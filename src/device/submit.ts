import { BufferUsage, MapMode } from './flags.ts';
import { checked } from './scope.ts';

/** Submits what `encode` records, which ends in a copy to `staging`, and returns the bytes that arrived there. */
export async function submitAndRead(
  device: GPUDevice,
  size: number,
  encode: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size, usage: BufferUsage.MAP_READ | BufferUsage.COPY_DST });
  try {
    await submit(device, (encoder) => encode(encoder, staging));
    await staging.mapAsync(MapMode.READ);
    return staging.getMappedRange().slice(0);
  } finally {
    staging.destroy();
  }
}

export const readBuffer = (
  device: GPUDevice,
  buffer: GPUBuffer,
  offset = 0,
  size = buffer.size,
): Promise<ArrayBuffer> =>
  submitAndRead(device, size, (encoder, staging) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));

/** Resolves once the device has accepted the commands, which is before it has run them. */
export function submit(device: GPUDevice, encode: (encoder: GPUCommandEncoder) => void): Promise<void> {
  return checked(device, () => {
    const encoder = device.createCommandEncoder();
    encode(encoder);
    device.queue.submit([encoder.finish()]);
  });
}
