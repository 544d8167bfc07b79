import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';
import { ValueError } from './errors.ts';
import { describeGiven } from './given.ts';
import type { ElementType, ScalarName, ScalarType, Value } from './types.ts';

interface Codec {
  read(view: DataView, offset: number): number | bigint;
  write(view: DataView, offset: number, value: number | bigint): void;
}

/** GPU memory is little-endian on every platform that WebGPU runs on. */
const CODECS: Record<ScalarName, Codec> = {
  f32: { read: (v, at) => v.getFloat32(at, true), write: (v, at, x) => v.setFloat32(at, Number(x), true) },
  i32: { read: (v, at) => v.getInt32(at, true), write: (v, at, x) => v.setInt32(at, Number(x), true) },
  u32: { read: (v, at) => v.getUint32(at, true), write: (v, at, x) => v.setUint32(at, Number(x), true) },
  f16: { read: (v, at) => getFloat16(v, at, true), write: (v, at, x) => setFloat16(v, at, Number(x), true) },
  u8: { read: (v, at) => v.getUint8(at), write: (v, at, x) => v.setUint8(at, Number(x)) },
  i8: { read: (v, at) => v.getInt8(at), write: (v, at, x) => v.setInt8(at, Number(x)) },
  u16: { read: (v, at) => v.getUint16(at, true), write: (v, at, x) => v.setUint16(at, Number(x), true) },
  i16: { read: (v, at) => v.getInt16(at, true), write: (v, at, x) => v.setInt16(at, Number(x), true) },
  f64: { read: (v, at) => v.getFloat64(at, true), write: (v, at, x) => v.setFloat64(at, Number(x), true) },
  u64: { read: (v, at) => v.getBigUint64(at, true), write: (v, at, x) => v.setBigUint64(at, BigInt(x), true) },
  i64: { read: (v, at) => v.getBigInt64(at, true), write: (v, at, x) => v.setBigInt64(at, BigInt(x), true) },
};

/** For the floats that hold less than a JavaScript number. */
export const ROUNDINGS: Partial<Record<ScalarName, (value: number) => number>> = { f32: Math.fround, f16: f16round };

export const isFloat = (type: ScalarType): boolean => type.name.startsWith('f');

export function readValue<T extends ElementType>(type: T, view: DataView, offset = 0): Value<T> {
  return read(type, view, offset) as Value<T>;
}

/**
 * Writes the scalars of `value`, and leaves the padding between them alone.
 * A value that the type cannot hold is refused, never wrapped, and then nothing is written.
 */
export function writeValue<T extends ElementType>(type: T, view: DataView, offset: number, value: Value<T>): void {
  const scalars: [ScalarType, number, number | bigint][] = [];
  flatten(type, offset, value, type.name, (...scalar) => scalars.push(scalar));
  for (const [{ name }, at, number] of scalars) CODECS[name].write(view, at, number);
}

/** One scalar inside an element. */
export interface Leaf {
  readonly type: ScalarType;
  readonly offset: number;
  /** The member names and indices that lead to it. */
  readonly path: readonly (string | number)[];
}

/** The scalars of a type in memory order. A runtime-sized array has none. */
export function* leavesOf(type: ElementType, offset = 0, path: Leaf['path'] = []): Generator<Leaf> {
  if (type.kind === 'scalar') yield { type, offset, path };
  else if (type.kind === 'atomic') yield { type: type.scalar, offset, path };
  else if (type.kind === 'struct') {
    for (const member of type.members) yield* leavesOf(member.type, offset + member.offset, [...path, member.name]);
  } else {
    for (let i = 0; i < (type.length ?? 0); i++) yield* leavesOf(type.element, offset + i * type.stride, [...path, i]);
  }
}

function read(type: ElementType, view: DataView, offset: number): unknown {
  switch (type.kind) {
    case 'scalar':
      return CODECS[type.name].read(view, offset);
    case 'atomic':
      return read(type.scalar, view, offset);
    case 'struct':
      return Object.fromEntries(type.members.map((m) => [m.name, read(m.type, view, offset + m.offset)]));
    default:
      return Array.from({ length: type.length ?? 0 }, (_, i) => read(type.element, view, offset + i * type.stride));
  }
}

function flatten(
  type: ElementType,
  offset: number,
  value: unknown,
  path: string,
  emit: (type: ScalarType, offset: number, value: number | bigint) => void,
): void {
  if (type.kind === 'scalar') emit(type, offset, checkScalar(type, value, path));
  else if (type.kind === 'atomic') flatten(type.scalar, offset, value, path, emit);
  else if (type.kind === 'struct') {
    if (typeof value !== 'object' || value === null) throw mismatch(path, 'an object', value);
    for (const { name, type: inner, offset: at } of type.members) {
      flatten(inner, offset + at, (value as Record<string, unknown>)[name], `${path}.${name}`, emit);
    }
  } else {
    const items = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : []) as ArrayLike<unknown>;
    if (items.length !== type.length) throw mismatch(path, `a list of ${type.length}`, value);
    for (let i = 0; i < items.length; i++) {
      flatten(type.element, offset + i * type.stride, items[i], `${path}[${i}]`, emit);
    }
  }
}

/** Returns `value` if a scalar of this type can hold it. Floats may round, though not to infinity. */
export function checkScalar(type: ScalarType, value: unknown, path: string = type.name): number | bigint {
  if (typeof value !== 'number' && typeof value !== 'bigint') throw mismatch(path, 'a number', value);
  if (isFloat(type)) {
    const rounded = ROUNDINGS[type.name]?.(Number(value));
    const overflows = (rounded === Infinity || rounded === -Infinity) && rounded !== value;
    if (overflows) throw new ValueError(`${value} is too large for ${path}`);
    return value;
  }
  const count = 2 ** (8 * type.size);
  const min = type.name.startsWith('i') ? -count / 2 : 0;
  if ((typeof value === 'bigint' || Number.isInteger(value)) && value >= min && value < min + count) return value;
  throw mismatch(path, `a whole number from ${BigInt(min)} to ${BigInt(min + count) - 1n}`, value);
}

function mismatch(path: string, wanted: string, value: unknown): ValueError {
  return new ValueError(`${path} takes ${wanted}, not ${describeGiven(value)}`);
}
