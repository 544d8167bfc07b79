import { isPowerOfTwo, roundUp } from './arithmetic.ts';
import { LayoutError } from './errors.ts';
import { describeGiven } from './given.ts';

declare const value: unique symbol;

/** Element types are plain data, so they cross to a worker or another process as they are. */
interface Described<V> {
  /** As WGSL spells it. */
  readonly name: string;
  readonly size: number;
  readonly align: number;
  /** Never set: it carries the type of a host value. */
  readonly [value]?: V;
}

/** What an element of type `T` is on the host: a number, a bigint, an array or an object. */
export type Value<T> = T extends Described<infer V> ? V : never;

const SCALAR_SIZES = { f32: 4, i32: 4, u32: 4, f16: 2, u8: 1, i8: 1, u16: 2, i16: 2, f64: 8, u64: 8, i64: 8 };

export type ScalarName = keyof typeof SCALAR_SIZES;
type Lanes = 2 | 3 | 4;
type Repeated<V, N extends Lanes> = { 2: [V, V]; 3: [V, V, V]; 4: [V, V, V, V] }[N];

export interface ScalarType<N extends ScalarName = ScalarName> extends Described<
  N extends 'u64' | 'i64' ? bigint : number
> {
  readonly kind: 'scalar';
  readonly name: N;
}

export interface AtomicType extends Described<number> {
  readonly kind: 'atomic';
  readonly scalar: ScalarType;
}

/** A vector of scalars, a matrix of column vectors, or an array of anything. */
export interface SequenceType<V = unknown[]> extends Described<V> {
  readonly kind: 'vector' | 'matrix' | 'array';
  readonly element: ElementType;
  /** Undefined for a runtime-sized array, whose `size` is then 0. */
  readonly length: number | undefined;
  readonly stride: number;
}

export interface Member {
  readonly name: string;
  readonly type: ElementType;
  readonly offset: number;
  /** The type's own, unless `@size` sets it. */
  readonly size: number;
  /** The type's own, unless `@align` sets it. */
  readonly align: number;
}

export interface StructType<V = Record<string, unknown>> extends Described<V> {
  readonly kind: 'struct';
  readonly members: readonly Member[];
}

export type ElementType = ScalarType | AtomicType | SequenceType | StructType;

/** A struct member with WGSL's `@size` or `@align` attribute. */
export interface AttributedMember<T extends ElementType = ElementType> {
  readonly type: T;
  readonly size?: number;
  readonly align?: number;
}

type MemberValue<M> = M extends AttributedMember<infer T> ? Value<T> : Value<M>;

export const isScalarName = (name: string): name is ScalarName => Object.hasOwn(SCALAR_SIZES, name);

export function scalar<N extends ScalarName>(name: N): ScalarType<N> {
  return { kind: 'scalar', name, size: SCALAR_SIZES[name], align: SCALAR_SIZES[name] };
}

/** The distance from one element of an array to the next. */
export const strideOf = (type: ElementType): number => roundUp(type.size, type.align);

function sequence<V>(
  kind: SequenceType['kind'],
  name: string,
  element: ElementType,
  length: number | undefined,
  align = element.align,
): SequenceType<V> {
  const stride = strideOf(element);
  return { kind, name, element, length, stride, size: (length ?? 0) * stride, align };
}

export function vec<N extends Lanes, S extends ScalarType>(lanes: N, lane: S): SequenceType<Repeated<Value<S>, N>> {
  return sequence('vector', `vec${lanes}<${lane.name}>`, lane, lanes, (lanes === 2 ? 2 : 4) * lane.size);
}

/** A matrix is an array of its columns, on the host too. */
export function mat<C extends Lanes, R extends Lanes, S extends ScalarType>(
  columns: C,
  rows: R,
  lane: S,
): SequenceType<Repeated<Repeated<Value<S>, R>, C>> {
  return sequence('matrix', `mat${columns}x${rows}<${lane.name}>`, vec(rows, lane), columns);
}

/** Without a length, the array is runtime-sized. */
export function array<T extends ElementType>(element: T, length?: number): SequenceType<Value<T>[]> {
  requireFixedSize(element, "an array's element");
  if (length === undefined) return sequence('array', `array<${element.name}>`, element, length);
  if (!Number.isInteger(length) || length < 1 || !Number.isSafeInteger(length * strideOf(element))) {
    throw new LayoutError(`an array's length must be a whole number above 0 and fit 2^53 bytes, not ${length}`);
  }
  return sequence('array', `array<${element.name}, ${length}>`, element, length);
}

export function atomic(type: ScalarType<'u32' | 'i32'>): AtomicType {
  return { kind: 'atomic', name: `atomic<${type.name}>`, scalar: type, size: type.size, align: type.align };
}

/** Lays out members, in the order given, by WGSL's rules. */
export function struct<M extends Record<string, ElementType | AttributedMember>>(
  name: string,
  fields: M,
): StructType<{ [K in keyof M]: MemberValue<M[K]> }> {
  const members: Member[] = [];
  let end = 0;
  for (const [key, field] of Object.entries(fields)) {
    const { type, size = type.size, align = type.align }: AttributedMember = 'kind' in field ? { type: field } : field;
    const previous = members.at(-1);
    if (previous) requireFixedSize(previous.type, `${name}.${previous.name}, which is not the last member,`);
    if (!Number.isInteger(size) || size < type.size) {
      throw new LayoutError(`${name}.${key} has @size(${size}), but ${type.name} takes ${type.size} bytes`);
    }
    if (!isPowerOfTwo(align)) throw new LayoutError(`${name}.${key} has @align(${align}), which is no power of 2`);
    const offset = roundUp(end, align);
    members.push({ name: key, type, offset, size, align });
    end = offset + size;
  }
  if (members.length === 0) throw new LayoutError(`struct ${name} needs at least one member`);
  const align = members.reduce((largest, member) => Math.max(largest, member.align), 1);
  return { kind: 'struct', name, members, size: roundUp(end, align), align };
}

/** The runtime-sized array that `type` is or ends in: its element type and the offset where it starts. */
export function runtimeArrayOf(type: ElementType): { element: ElementType; offset: number } | undefined {
  const tail = type.kind === 'struct' ? type.members.at(-1)! : { type, offset: 0 };
  return tail.type.kind === 'array' && tail.type.length === undefined
    ? { element: tail.type.element, offset: tail.offset }
    : undefined;
}

export function requireFixedSize(type: ElementType, role: string): void {
  if (!type?.kind) throw new LayoutError(`${role} needs a type such as f32 or vec4f, not ${describeGiven(type)}`);
  if (runtimeArrayOf(type)) throw new LayoutError(`${role} needs a fixed size, but ${type.name} is runtime-sized`);
}

/** Whether two types put the same scalars, under the same member names, at the same offsets. */
export function sameType(a: ElementType, b: ElementType): boolean {
  if (a === b) return true;
  if (a.name !== b.name || a.size !== b.size) return false;
  if ('element' in a && 'element' in b) return sameType(a.element, b.element);
  if (a.kind !== 'struct' || b.kind !== 'struct') return a.kind === b.kind;
  return (
    a.members.length === b.members.length &&
    a.members.every(({ name, offset, type }, i) => {
      const twin = b.members[i]!;
      return name === twin.name && offset === twin.offset && sameType(type, twin.type);
    })
  );
}
