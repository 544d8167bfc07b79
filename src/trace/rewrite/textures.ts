import type { ExpressionElem, TextureType } from 'wesl/core';
import { f32, i32, u32, vec4f } from '../../layout/builtins.ts';
import { type ElementType, vec } from '../../layout/types.ts';

/** The arguments of a texture builtin that say which texels it touches. */
export interface TextureCall {
  /** How many coordinates. */
  readonly rank: number;
  readonly coordinates: ExpressionElem;
  readonly layer?: ExpressionElem;
  readonly level?: ExpressionElem;
  /** Its coordinates run from 0 to 1, and it reads the texels around them. */
  readonly sampled: boolean;
  /** Of the value that is loaded or stored. */
  readonly type: ElementType;
}

/** Undefined for a call whose texels we cannot tell: one on a cube, several samples or a video, or with an offset. */
export function textureCall(
  name: string,
  all: readonly ExpressionElem[],
  texture: ExpressionElem,
  type: TextureType,
): TextureCall | undefined {
  const [, rank, layered] = /^texture_(?:storage_|depth_)?([123])d(_array)?$/.exec(type.name) ?? [];
  const sampled = name !== 'textureLoad' && name !== 'textureStore';
  const rest = all.slice(all.indexOf(texture) + (sampled ? 2 : 1));
  const coordinates = rest.shift()!;
  const layer = layered ? rest.shift() : undefined;
  const operands = name.endsWith('Grad') ? 2 : name === 'textureGather' ? 0 : 1;
  if (!rank || rest.length > operands) return undefined;

  const channel = type.sampled?.scalar ?? /[us]int$/.exec(type.format ?? '')?.[0];
  const texel = !channel || channel === 'f32' ? vec4f : vec(4, channel.startsWith('u') ? u32 : i32);
  return {
    rank: Number(rank),
    coordinates,
    layer,
    level: name === 'textureLoad' ? rest[0] : undefined,
    sampled,
    type: type.name.includes('depth') && !name.includes('Gather') ? f32 : texel,
  };
}
