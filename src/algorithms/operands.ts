import { type Box, packed } from '../device/box.ts';
import { product } from '../layout/arithmetic.ts';
import { ArgumentError } from '../layout/errors.ts';
import { describeGiven } from '../layout/given.ts';
import { Layout } from '../layout/layout.ts';
import { type ElementType, scalar, type ScalarName, strideOf } from '../layout/types.ts';
import { leavesOf } from '../layout/values.ts';
import type { Access } from '../memory/allocation.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { NullPointerError } from '../memory/errors.ts';
import { type AnyDeviceMemory, type AnyHostMemory, DeviceMemory, HostMemory } from '../memory/memory.ts';
import { boxOf, Pointer } from '../memory/pointer.ts';
import { requireSameType } from '../memory/refs.ts';

/** Packed elements on the host. A typed array must be of their scalars; an ArrayBuffer or DataView is raw bytes. */
export type HostArray = ArrayBufferView | ArrayBuffer;

/** Memory that an algorithm reads. A DevicePtr reaches to the end of its allocation, unless the call says less. */
export type Source<T extends ElementType> = DevicePtr<T, Access> | Pointer<T, number, Access> | HostArray;
export type Destination<T extends ElementType> = DevicePtr<T> | Pointer<T> | HostArray;

export type Operand = AnyHostMemory | AnyDeviceMemory;

const ARRAY_SCALARS: Partial<Record<string, ScalarName>> = {
  Float16Array: 'f16',
  Float32Array: 'f32',
  Float64Array: 'f64',
  Int8Array: 'i8',
  Int16Array: 'i16',
  Int32Array: 'i32',
  BigInt64Array: 'i64',
  Uint8Array: 'u8',
  Uint8ClampedArray: 'u8',
  Uint16Array: 'u16',
  Uint32Array: 'u32',
  BigUint64Array: 'u64',
};

const scalarOf = (array: HostArray): ScalarName | undefined => ARRAY_SCALARS[(array as Uint8Array)[Symbol.toStringTag]];

export function requireOperand(given: unknown, role = 'an operand'): void {
  if (given instanceof DevicePtr || given instanceof Pointer) return;
  if (ArrayBuffer.isView(given) || given instanceof ArrayBuffer) return;
  const wanted = 'a DevicePtr, a HostMemory, a DeviceMemory or a typed array';
  throw new ArgumentError(`${role} must be ${wanted}, not ${describeGiven(given)}`);
}

/** The element type that some operands share. Raw bytes alone are u8. */
export function elementTypeOf(sources: readonly Source<ElementType>[]): ElementType {
  for (const source of sources) requireOperand(source);
  const typed = sources.find((source) => source instanceof DevicePtr || source instanceof Pointer);
  return typed?.type ?? scalar((sources as HostArray[]).map(scalarOf).find(Boolean) ?? 'u8');
}

/** One operand as memory with a shape: its first `count` elements, or all that it has. */
export function operand(source: Source<ElementType>, type: ElementType, count?: number): Operand {
  if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
    throw new ArgumentError(`a count is a whole number of elements, not ${describeGiven(count)}`);
  }
  if (source instanceof DevicePtr) return new DeviceMemory(source, type, [count ?? source.remaining]);
  if (source instanceof Pointer) {
    if (!source.allocation) throw new NullPointerError('a Pointer with no storage cannot be an operand');
    requireSameType(type, source.type);
    if (count === undefined || count === source.size) return source as Operand;
    if (source.layout.dim === 1) return source.region([0], [count]) as Operand;
    throw new ArgumentError(`cannot take ${count} elements of shape [${source.shape.join(', ')}]; use a region`);
  }
  const held = scalarOf(source);
  if (held && [...leavesOf(type)].some((leaf) => leaf.type.name !== held)) {
    throw new ArgumentError(`an array of ${held} cannot hold ${type.name}; for raw bytes, pass a DataView`);
  }
  const length = count ?? source.byteLength / strideOf(type);
  if (!Number.isInteger(length) && count === undefined) {
    throw new ArgumentError(
      `${source.byteLength} bytes are no whole number of ${type.name}, which are ${strideOf(type)} apart`,
    );
  }
  return new HostMemory(new Layout(type, [length]), { buffer: source });
}

/** Two operands of one type. Without a count, a DevicePtr takes the size of a partner that has one. */
export function operands(a: Source<ElementType>, b: Source<ElementType>, count?: number): [Operand, Operand] {
  const type = elementTypeOf([a, b]);
  if (b instanceof DevicePtr && !(a instanceof DevicePtr)) return operands(b, a, count).reverse() as [Operand, Operand];
  const second = operand(b, type, count);
  return [operand(a, type, a instanceof DevicePtr && !(b instanceof DevicePtr) ? second.size : count), second];
}

/** Throws unless the whole operand can be read now, or also written. */
export function requireUsable({ allocation, offset, layout, access }: Operand, use: Access): void {
  if (use === 'read_write') allocation.requireWritable(access, offset);
  allocation.require(offset, layout.minBytes);
}

const longAxes = (shape: readonly number[]): number[] => shape.filter((extent) => extent !== 1);

/**
 * The pitches that walk an operand as if it had the shape of `box`, or undefined if the two do not match.
 * Axes of one element do not count, and a flat operand matches any shape of its size.
 */
export function pitchesAs(box: Box, { layout }: Operand): readonly number[] | undefined {
  if (layout.dim === 1 && box.shape.length === 1 && layout.count === box.shape[0]) return [box.elementBytes];
  const axes = longAxes(layout.shape);
  if (axes.length <= 1 && layout.isContiguous) {
    return layout.count === product(box.shape) ? packed(box).pitches : undefined;
  }
  if (axes.join() !== longAxes(box.shape).join()) return undefined;
  const pitches = layout.pitches.getPitches().filter((_, axis) => layout.shape[axis] !== 1);
  return box.shape.map((extent) => (extent === 1 ? 0 : pitches.shift()!));
}

/** The box that some operands have in common, and the pitches of each in it. */
export function commonBox<All extends Operand[]>(...all: All): [Box, ...{ [K in keyof All]: readonly number[] }] {
  const box = boxOf(all.reduce((a, b) => (longAxes(a.shape).length >= longAxes(b.shape).length ? a : b)));
  const pitches = all.map((each) => pitchesAs(box, each));
  if (pitches.every(Boolean)) return [box, ...(pitches as { [K in keyof All]: readonly number[] })];
  const shapes = all.map(({ shape }) => `[${shape.join(', ')}]`);
  throw new ArgumentError(`shapes ${shapes.join(' and ')} do not match; pass a count or a region`);
}
