import type { TextureType } from 'wesl/core';
import { own, type RunSettings } from '../formats/run-settings.ts';
import { f16, f32, i32, u32 } from '../layout/builtins.ts';
import { product, roundUp } from '../layout/arithmetic.ts';
import { array, type ScalarType } from '../layout/types.ts';
import type { Triple } from '../protocol/results.ts';
import { rankOf } from '../wgsl/flow/memory.ts';
import type { Binding } from '../wgsl/shader.ts';
import { ContentError, defaultPattern, describeContents, type ScalarRun } from './contents.ts';

export interface TexturePlan {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly viewDimension: GPUTextureViewDimension;
  readonly format: GPUTextureFormat;
  /** Width, height, and depth or layers. */
  readonly size: Triple;
  readonly storage: boolean;
  readonly multisampled: boolean;
  readonly texelBytes: number;
  /** The texels, as they lie in a buffer of this row pitch on their way in. */
  readonly bytesPerRow: number;
  readonly contents: readonly ScalarRun[];
  readonly dataBytes: number;
  /** What an earlier pass left, in place of `contents`. */
  readonly preset?: GPUBuffer;
}

export const bytesOfTexture = ({ bytesPerRow, size }: TexturePlan): number => bytesPerRow * size[1] * size[2];

export interface SamplerPlan {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly comparison: boolean;
}

/** WebGPU copies rows to a texture at multiples of this. */
const ROW_ALIGNMENT = 256;

/** A sampled texture's type names no format. These are the commonest that every device can filter and copy to. */
const SAMPLED_FORMATS: Record<string, GPUTextureFormat> = { f32: 'rgba8unorm', u32: 'r32uint', i32: 'r32sint' };

/** How many numbers give a texture's size: its own axes, and then its layers. */
export const axisCountOf = (type: TextureType): number => rankOf(type) + Number(type.name.endsWith('_array'));

/** @param guessedShape slowest first, as in a run block */
export function planTexture(
  { name, group, binding }: Binding,
  type: TextureType,
  settings: RunSettings,
  guessedShape: () => readonly number[],
): TexturePlan {
  const given = own(settings.values.buffers, name) ?? {};
  const stray = (['length', 'pitch', 'align', 'offset', 'value', 'file'] as const).find(
    (key) => given[key] !== undefined,
  );
  if (stray)
    throw settings.mistake(['buffers', name, stray], `${name} is a texture, which takes shape, format and fill`);
  const shape = given.shape ?? guessedShape();
  if (shape.length !== axisCountOf(type)) {
    throw settings.mistake(
      ['buffers', name, 'shape'],
      `a ${type.name} takes ${axisCountOf(type)} numbers, slowest first`,
    );
  }
  if (given.format && type.format)
    throw settings.mistake(['buffers', name, 'format'], `the shader sets it to ${type.format}`);

  const viewDimension = (/(1d|2d_array|2d|3d|cube_array|cube)$/.exec(type.name)?.[0] ?? '2d').replace(
    '_',
    '-',
  ) as GPUTextureViewDimension;
  const [width = 1, height = 1, layers = 1] = shape.toReversed();
  const size: Triple = viewDimension.startsWith('cube') ? [width, width, 6 * layers] : [width, height, layers];
  const usual = type.name.includes('depth') ? 'depth16unorm' : SAMPLED_FORMATS[type.sampled?.scalar ?? 'f32']!;
  const format = (type.format ?? given.format ?? usual) as GPUTextureFormat;
  const texel = texelOf(format);
  if (!texel) throw settings.mistake(['buffers', name, 'format'], `${format} is no uncompressed format of WebGPU's`);

  const bytesPerRow = roundUp(width * texel.bytes, ROW_ALIGNMENT);
  const rows = array(texel.scalar);
  const placement = {
    array: rows,
    shift: 0,
    shape: [size[1] * size[2], Math.ceil((width * texel.bytes) / texel.scalar.size)],
    pitches: [bytesPerRow, texel.scalar.size],
  };
  try {
    const contents = describeContents(rows, given, placement, (run) =>
      texel.packed ? { kind: 'random', min: 0, max: 2 ** 32 - 1 } : defaultPattern(run),
    );
    const kind = { storage: type.format !== undefined, multisampled: type.name.includes('multisampled') };
    return {
      name,
      group,
      binding,
      viewDimension,
      format,
      size,
      ...kind,
      texelBytes: texel.bytes,
      bytesPerRow,
      contents,
      dataBytes: product(size) * texel.bytes,
    };
  } catch (error) {
    throw error instanceof ContentError ? settings.mistake(['buffers', name, ...error.path], error.message) : error;
  }
}

/** A texel's size, and the scalar that fills it. Channels of a `packed` format are filled a whole word at a time. */
function texelOf(format: string): { bytes: number; scalar: ScalarType; packed: boolean } | undefined {
  if (/^(rgb10a2|rg11b10|rgb9e5)/.test(format)) return { bytes: 4, scalar: u32, packed: true };
  const [, channels, bits, kind] =
    /^(r|rg|rgba|bgra|depth)(8|16|32)(unorm|snorm|uint|sint|float)(-srgb)?$/.exec(format) ?? [];
  if (!channels) return undefined;
  const bytes = ((channels === 'depth' ? 1 : channels.length) * Number(bits)) / 8;
  if (kind === 'float') return { bytes, scalar: bits === '16' ? f16 : f32, packed: false };
  return { bytes, scalar: kind === 'sint' && bits === '32' ? i32 : u32, packed: kind!.endsWith('norm') };
}
