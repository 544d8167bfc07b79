// One pitched copy in the words of three APIs, or the rule of each that it breaks.
import { roundUp } from '../../../src/layout/arithmetic.ts';
import { fieldsOf } from '../../../src/layout/fields.ts';
import type { Layout } from '../../../src/layout/layout.ts';
import { type ElementType, strideOf } from '../../../src/layout/types.ts';

/** One end of a copy. */
export interface End {
  readonly layout: Layout;
  readonly origin: readonly number[];
}

/** A region of up to three dimensions that lies inside both ends. */
export interface Copy {
  readonly source: End;
  readonly destination: End;
  readonly shape: readonly number[];
}

export type Call<Arguments> =
  | { readonly arguments: Arguments; readonly code: string; readonly broken?: never }
  | { readonly arguments?: never; readonly code?: never; readonly broken: readonly string[] };

const ROW_ALIGNMENT = 256;
/** `cudaDeviceProp::memPitch`. */
const MAX_CUDA_PITCH = 2 ** 31 - 1;

/** Width, height and depth, or x, y and z. */
const triple = (values: readonly number[], missing: number): [number, number, number] =>
  [-1, -2, -3].map((axis) => values.at(axis) ?? missing) as [number, number, number];

export const pitchOf = ({ layout }: End): number => (layout.dim > 1 ? layout.pitches.at(-2) : layout.rowBytes);

function measure(end: End): { pitch: number; slicePitch: number; offset: number } {
  const { layout, origin } = end;
  return {
    pitch: pitchOf(end),
    slicePitch: layout.dim > 2 ? layout.pitches.at(-3) : layout.bytes,
    offset: layout.offsetOf(origin),
  };
}

const plus = (pointer: string, bytes: number): string => (bytes === 0 ? pointer : `(char *)${pointer} + ${bytes}`);

/** The format that reads an element as its own values, or else one of the same size that keeps its bits. */
function formatFor(type: ElementType): GPUTextureFormat | undefined {
  const stride = strideOf(type);
  const [first, ...rest] = fieldsOf(type, 5).map((field) => field.type);
  const channels = { 1: 'r', 2: 'rg', 4: 'rgba' }[stride / first!.size];
  if (channels && first!.size <= 4 && rest.every(({ name }) => name === first!.name)) {
    const kind = first!.name === 'u8' ? 'unorm' : { f: 'float', i: 'sint', u: 'uint' }[first!.name[0]!];
    return `${channels}${8 * first!.size}${kind}` as GPUTextureFormat;
  }
  return ({ 1: 'r8uint', 2: 'r16uint', 4: 'r32uint', 8: 'rg32uint', 16: 'rgba32uint' } as const)[stride];
}

export interface TextureArguments {
  readonly texture: {
    readonly size: number[];
    readonly dimension: GPUTextureDimension;
    readonly format: GPUTextureFormat;
  };
  readonly source: GPUTexelCopyBufferLayout;
  readonly origin: number[];
  readonly size: number[];
}

/** The destination is a texture of that shape, which has no pitch of its own. */
export function copyBufferToTexture({ source, destination, shape }: Copy): Call<TextureArguments> {
  const { type, stride } = source.layout;
  const { pitch, slicePitch, offset } = measure(source);
  const [, height, depth] = triple(shape, 1);
  const format = formatFor(type);
  // One row needs no bytesPerRow, and slices of one row each can stand for rows.
  const rowStep = height > 1 ? pitch : depth > 1 ? slicePitch : undefined;
  const broken = [
    !format && `A texel has 1, 2, 4, 8 or 16 bytes, and ${type.name} has ${stride}.`,
    rowStep !== undefined &&
      rowStep % ROW_ALIGNMENT !== 0 &&
      `bytesPerRow must be a multiple of ${ROW_ALIGNMENT}, and the source's rows are ${rowStep} bytes apart. Pad them to ${roundUp(rowStep, ROW_ALIGNMENT)}, or use this library's copy(), which takes any pitch.`,
    format &&
      offset % stride !== 0 &&
      `offset must be a multiple of the texel's ${stride} bytes, and the region starts at byte ${offset}.`,
    depth > 1 &&
      slicePitch % rowStep! !== 0 &&
      `rowsPerImage counts whole rows, and the source's slice pitch of ${slicePitch} is no multiple of its row pitch of ${pitch}.`,
  ].filter((rule) => typeof rule === 'string');
  if (!format || broken.length > 0) return { broken };

  const axes = Math.max(shape.length, 2);
  const [extent, origin, size] = [
    triple(destination.layout.shape, 1),
    triple(destination.origin, 0),
    triple(shape, 1),
  ].map((values) => values.slice(0, axes)) as [number[], number[], number[]];
  const texture = { size: extent, dimension: axes === 3 ? '3d' : '2d', format } as const;
  const layout = {
    offset,
    ...(rowStep && { bytesPerRow: rowStep }),
    ...(depth > 1 && { rowsPerImage: slicePitch / rowStep! }),
  };
  const members = Object.entries(layout).map(([name, value]) => `${name}: ${value}`);
  const code = [
    `// A ${texture.dimension} '${format}' texture of [${extent.join(', ')}]`,
    'encoder.copyBufferToTexture(',
    `  { buffer, ${members.join(', ')} },`,
    `  { texture, origin: [${origin.join(', ')}] },`,
    `  [${size.join(', ')}],`,
    ');',
  ];
  return { arguments: { texture, source: layout, origin, size }, code: code.join('\n') };
}

export interface Memcpy2DArguments {
  readonly dst: number;
  readonly dpitch: number;
  readonly src: number;
  readonly spitch: number;
  readonly width: number;
  readonly height: number;
}

const pitchRules = (pitches: readonly number[]): string[] =>
  pitches
    .filter((pitch) => pitch > MAX_CUDA_PITCH)
    .map((pitch) => `A pitch is at most 2^31 − 1 bytes, and one is ${pitch}.`);

export function cudaMemcpy2D({ source, destination, shape }: Copy): Call<Memcpy2DArguments> {
  const [columns, rows, depth] = triple(shape, 1);
  const ends = [measure(destination), measure(source)];
  const [dpitch, spitch] = ends.map(({ pitch, slicePitch }) => (rows === 1 && depth > 1 ? slicePitch : pitch)) as [
    number,
    number,
  ];
  const broken = pitchRules([dpitch, spitch]);
  if (depth > 1 && rows > 1 && ends.some(({ pitch, slicePitch }) => slicePitch !== rows * pitch)) {
    broken.push(
      `It copies evenly spaced rows, and the region's ${depth} slices do not follow one another. Call it once for each, or use cudaMemcpy3D.`,
    );
  }
  if (broken.length > 0) return { broken };
  const call = {
    dst: ends[0]!.offset,
    dpitch,
    src: ends[1]!.offset,
    spitch,
    width: columns * source.layout.stride,
    height: rows * depth,
  };
  const code = [
    'cudaMemcpy2D(',
    `  ${plus('dst', call.dst)}, ${dpitch},`,
    `  ${plus('src', call.src)}, ${spitch},`,
    `  ${call.width}, ${call.height}, // bytes across, rows`,
    '  cudaMemcpyDefault);',
  ];
  return { arguments: call, code: code.join('\n') };
}

/** A `cudaPitchedPtr` and a `cudaPos`. Between pointers, x counts bytes. */
interface PitchedEnd {
  readonly offset: number;
  readonly pitch: number;
  readonly xsize: number;
  readonly ysize: number;
  readonly position: readonly [x: number, y: number, z: number];
}

export interface Memcpy3DArguments {
  readonly src: PitchedEnd;
  readonly dst: PitchedEnd;
  readonly extent: readonly [bytes: number, height: number, depth: number];
}

export function cudaMemcpy3D({ source, destination, shape }: Copy): Call<Memcpy3DArguments> {
  const [columns, height, depth] = triple(shape, 1);
  const { stride } = source.layout;
  const broken = pitchRules([source, destination].map(pitchOf));
  const [src, dst] = Object.entries({ source, destination }).map(([name, end]): PitchedEnd => {
    const { pitch, slicePitch } = measure(end);
    const [x, y, z] = triple(end.origin, 0);
    const wholeRows = slicePitch % pitch === 0;
    if (!wholeRows && depth > 1) {
      broken.push(
        `A slice is ysize whole rows, and the ${name}'s slice pitch of ${slicePitch} is no multiple of its row pitch of ${pitch}.`,
      );
    }
    // One slice can still be reached through the pointer.
    const offset = wholeRows ? 0 : z * slicePitch;
    return {
      offset,
      pitch,
      xsize: end.layout.shape.at(-1)!,
      ysize: Math.floor(slicePitch / pitch),
      position: [x * stride, y, wholeRows ? z : 0],
    };
  }) as [PitchedEnd, PitchedEnd];
  if (broken.length > 0) return { broken };
  const extent = [columns * stride, height, depth] as const;
  const code = [
    'cudaMemcpy3DParms p = {};',
    ...Object.entries({ src, dst }).flatMap(([name, { offset, pitch, xsize, ysize, position }]) => [
      `p.${name}Ptr = make_cudaPitchedPtr(${plus(name, offset)}, ${pitch}, ${xsize}, ${ysize});`,
      `p.${name}Pos = make_cudaPos(${position.join(', ')}); // x in bytes`,
    ]),
    `p.extent = make_cudaExtent(${extent.join(', ')});`,
    'p.kind = cudaMemcpyDefault;',
    'cudaMemcpy3D(&p);',
  ];
  return { arguments: { src, dst, extent }, code: code.join('\n') };
}
