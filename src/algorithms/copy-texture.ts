import { type Box, bytesOf, spanOf } from '../device/box.ts';
import { copyBox } from '../device/copy-box.ts';
import { streamOf } from '../device/stream.ts';
import { download, pack } from '../device/transfer.ts';
import { roundUp } from '../layout/arithmetic.ts';
import { ArgumentError } from '../layout/errors.ts';
import { requireOptions } from '../layout/given.ts';
import { type ElementType, strideOf } from '../layout/types.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { DeviceMemory, onDevice, onHost } from '../memory/memory.ts';
import { elementTypeOf, type Operand, operand, pitchesAs, requireUsable, type Source } from './operands.ts';

/** Part of a texture. By default, all of a mip level from `origin` on. */
export interface TextureRegion {
  readonly texture: GPUTexture;
  /** Needed for a copy to or from host memory, since a texture does not know its device. */
  readonly device?: GPUDevice;
  readonly mipLevel?: number;
  readonly origin?: { readonly x?: number; readonly y?: number; readonly z?: number };
  readonly size?: { readonly width?: number; readonly height?: number; readonly depth?: number };
}

export type TextureOperand = GPUTexture | TextureRegion;

export const isTexture = (value: unknown): value is TextureOperand =>
  typeof value === 'object' && value !== null && ('texture' in value || 'mipLevelCount' in value);

/** WebGPU copies between buffers and textures only in rows this far apart. */
const ROW_ALIGNMENT = 256;

function texelBytes(format: GPUTextureFormat): number {
  if (/^(rgb10a2|rg11b10|rgb9e5)/.test(format)) return 4;
  const [, channels, bits] = /^(r|rg|rgba|bgra)(8|16|32)/.exec(format) ?? [];
  if (!channels) throw new ArgumentError(`cannot copy a texture of ${format}: only uncompressed colour formats`);
  return (channels.length * Number(bits)) / 8;
}

function extentOf({ texture, mipLevel = 0, origin = {}, size = {} }: TextureRegion): [number, number, number] {
  const atLevel = (extent: number): number => Math.max(1, extent >> mipLevel);
  const layers = texture.dimension === '3d' ? atLevel(texture.depthOrArrayLayers) : texture.depthOrArrayLayers;
  return [
    size.depth ?? layers - (origin.z ?? 0),
    size.height ?? atLevel(texture.height) - (origin.y ?? 0),
    size.width ?? atLevel(texture.width) - (origin.x ?? 0),
  ];
}

/** Memory may hold a texel in one element, in several along a row, or in several on an axis of their own. */
function match(
  memory: Operand,
  [depth, height, width]: readonly [number, number, number],
  texel: number,
): [Box, readonly number[]] {
  const elementBytes = memory.layout.stride;
  const channels = texel / elementBytes;
  for (const row of Number.isInteger(channels) ? [[width * channels], [width, channels]] : []) {
    const box = { shape: [depth, height, ...row], elementBytes };
    const pitches = pitchesAs(box, memory);
    if (pitches) return [box, pitches];
  }
  throw new ArgumentError(
    `shape [${memory.shape.join(', ')}] of ${memory.type.name} does not match [${depth}, ${height}, ${width}] texels of ${texel} bytes`,
  );
}

/** Copies at any width and pitch, by way of scratch memory whose rows are spaced as WebGPU demands. */
export async function copyTexture(
  direction: 'to' | 'from',
  given: TextureOperand,
  other: Source<ElementType>,
): Promise<void> {
  const region = 'texture' in given ? given : { texture: given };
  requireOptions('a region of a texture', region, ['texture', 'device', 'mipLevel', 'origin', 'size']);
  const { texture, mipLevel = 0, origin = {} } = region;
  requireOptions("a texture's origin", origin, ['x', 'y', 'z']);
  requireOptions("a texture's size", region.size, ['width', 'height', 'depth']);
  const [depth, height, width] = extentOf(region);
  const texel = texelBytes(texture.format);
  const type = elementTypeOf([other]);
  const count = Math.ceil((depth * height * width * texel) / strideOf(type));
  const memory = operand(other, type, other instanceof DevicePtr ? count : undefined);
  const [box, pitches] = match(memory, [depth, height, width], texel);
  requireUsable(memory, direction === 'to' ? 'read' : 'read_write');
  const device = memory instanceof DeviceMemory ? memory.allocation.device : region.device;
  if (!device) {
    throw new ArgumentError('a copy between a texture and host memory needs the device: { device, texture }');
  }
  if (bytesOf(box) === 0) return;

  const texels = { texture, mipLevel, origin };
  const size = [width, height, depth];
  const bytesPerRow = roundUp(width * texel, ROW_ALIGNMENT);
  const inRow = box.shape.length === 4 ? [texel, box.elementBytes] : [box.elementBytes];
  const spaced = { offset: 0, pitches: [height * bytesPerRow, bytesPerRow, ...inRow] };

  const done = streamOf(device).submit((commands) => {
    if (direction === 'to' && !(memory instanceof DeviceMemory)) {
      const { bytes } = pack(box, { ...onHost(memory), pitches });
      return commands.queue.writeTexture(
        texels,
        bytes.buffer,
        { bytesPerRow: width * texel, rowsPerImage: height },
        size,
      );
    }
    const staging = { ...spaced, buffer: commands.scratch(spanOf(box, spaced)) };
    const rows = { buffer: staging.buffer, bytesPerRow, rowsPerImage: height };
    if (direction === 'from') commands.encoder.copyTextureToBuffer(texels, rows, size);
    if (!(memory instanceof DeviceMemory)) return download(commands, box, { ...onHost(memory), pitches }, staging);
    if (direction === 'from') return copyBox(commands, box, { ...onDevice(memory), pitches }, staging);
    copyBox(commands, box, staging, { ...onDevice(memory), pitches });
    commands.encoder.copyBufferToTexture(rows, texels, size);
  });
  if (direction === 'to' || memory instanceof DeviceMemory) return done;
  return memory.allocation.awaiting(memory.offset, memory.layout.minBytes, done);
}
