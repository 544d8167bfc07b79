import { mat, scalar, vec } from './types.ts';

export const f32 = scalar('f32');
export const i32 = scalar('i32');
export const u32 = scalar('u32');
export const f16 = scalar('f16');

// WGSL has none of these. They serve layouts, views and copies.
export const u8 = scalar('u8');
export const i8 = scalar('i8');
export const u16 = scalar('u16');
export const i16 = scalar('i16');
export const f64 = scalar('f64');
export const u64 = scalar('u64');
export const i64 = scalar('i64');

export const vec2f = vec(2, f32);
export const vec3f = vec(3, f32);
export const vec4f = vec(4, f32);
export const vec2i = vec(2, i32);
export const vec3i = vec(3, i32);
export const vec4i = vec(4, i32);
export const vec2u = vec(2, u32);
export const vec3u = vec(3, u32);
export const vec4u = vec(4, u32);
export const vec2h = vec(2, f16);
export const vec3h = vec(3, f16);
export const vec4h = vec(4, f16);
export const mat2x2f = mat(2, 2, f32);
export const mat3x3f = mat(3, 3, f32);
export const mat4x4f = mat(4, 4, f32);
