// NumPy's descriptions of element types, to and from ours.
import { GpuMemoryError } from '../layout/errors.ts';
import { array, type ElementType, isScalarName, type Member, scalar, strideOf, vec } from '../layout/types.ts';
import type { Literal } from './python-literal.ts';

export interface Dtype {
  readonly type: ElementType;
  /** Reverses the big-endian scalars of the element at `offset`. Undefined where there are none. */
  readonly swap?: (bytes: Uint8Array, offset: number) => void;
}

const UNSUPPORTED: Partial<Record<string, string>> = {
  O: 'pickled Python objects',
  U: 'text',
  S: 'text',
  a: 'text',
  f: 'extended-precision floats',
  c: 'extended-precision complex numbers',
};

export function readDtype(descr: Literal): Dtype {
  if (Array.isArray(descr)) return readRecord(descr);
  const [, order, kind, size] = (typeof descr === 'string' && /^([<>|=]?)([a-z?])(\d*)(?:\[\w+])?$/i.exec(descr)) || [];
  const bytes = Number(size) / (kind === 'c' ? 2 : 1);
  // Booleans are bytes, and dates and durations count ticks.
  const name = `${{ b: 'u', c: 'f', M: 'i', m: 'i' }[kind!] ?? kind}${8 * bytes}`;
  if (kind === 'V' && bytes > 0) return { type: array(scalar('u8'), bytes) };
  if (!isScalarName(name)) {
    const what = UNSUPPORTED[kind!];
    throw new GpuMemoryError(
      `its dtype ${JSON.stringify(descr)} ${what ? `holds ${what}, which a GPU cannot` : 'is unknown'}`,
    );
  }
  const swap = (data: Uint8Array, offset: number): void => {
    for (let low = offset, high = offset + bytes - 1; low < high; low++, high--) {
      const byte = data[low]!;
      data[low] = data[high]!;
      data[high] = byte;
    }
  };
  const lane = { type: scalar(name), swap: order === '>' && bytes > 1 ? swap : undefined };
  return kind === 'c' ? { ...repeat(lane, 2), type: vec(2, lane.type) } : lane;
}

function repeat({ type, swap }: Dtype, length: number): Dtype {
  const all = (bytes: Uint8Array, offset: number): void => {
    for (let i = 0; i < length; i++) swap!(bytes, offset + i * type.size);
  };
  return { type: array(type, length), swap: swap && all };
}

/** NumPy packs a record's fields, and writes any padding out as fields with no name. */
function readRecord(fields: readonly Literal[]): Dtype {
  const members: Member[] = [];
  const swaps: NonNullable<Dtype['swap']>[] = [];
  let size = 0;
  for (const field of fields) {
    const [title, descr, shape = []] = Array.isArray(field) ? field : [];
    const name = Array.isArray(title) ? title[1] : title;
    if (typeof name !== 'string' || descr === undefined) throw new GpuMemoryError('its dtype has a malformed field');
    const { type, swap } = [shape].flat().reduceRight<Dtype>((inner, n) => repeat(inner, Number(n)), readDtype(descr));
    const offset = size;
    if (name) members.push({ name, type, offset, size: type.size, align: 1 });
    if (swap) swaps.push((bytes, at) => swap(bytes, at + offset));
    size += type.size;
  }
  if (members.length === 0) throw new GpuMemoryError('its dtype has no fields');
  const swap = (bytes: Uint8Array, at: number): void => swaps.forEach((each) => each(bytes, at));
  return { type: { kind: 'struct', name: 'record', members, size, align: 1 }, swap: swaps[0] && swap };
}

/** The element under any vectors, matrices and arrays, whose lengths become more axes. */
export function unwrap(type: ElementType): { element: ElementType; shape: number[]; pitches: number[] } {
  if (!('element' in type)) return { element: type, shape: [], pitches: [] };
  const { element, shape, pitches } = unwrap(type.element);
  return { element, shape: [type.length!, ...shape], pitches: [type.stride, ...pitches] };
}

/** The `descr` of `size` bytes that start with a `type`, padding included. */
export function writeDtype(type: ElementType, size = strideOf(type)): string {
  if (type.kind === 'atomic') return writeDtype(type.scalar);
  if (type.kind === 'scalar' && size === type.size) return `'${size === 1 ? '|' : '<'}${type.name[0]}${size}'`;
  const members = type.kind === 'struct' ? type.members : [{ name: 'value', type, offset: 0 }];
  const fields: string[] = [];
  let end = 0;
  const padTo = (offset: number): unknown => offset > end && fields.push(`('', '|V${offset - end}')`);
  for (const { name, type: inner, offset } of members) {
    padTo(offset);
    fields.push(`(${JSON.stringify(name)}, ${writeField(inner)})`);
    end = offset + inner.size;
  }
  padTo(size);
  return `[${fields.join(', ')}]`;
}

/** A subarray has no gaps, so the items of one that has, such as a mat3x3f's columns, become padded records. */
function writeField(type: ElementType): string {
  const shape: number[] = [];
  let [item, size] = [type, type.size];
  while ('element' in item && size === item.size) {
    shape.push(item.length!);
    [item, size] = [item.element, item.stride];
  }
  return writeDtype(item, size) + (shape.length > 0 ? `, (${shape.join(', ')},)` : '');
}
