import { elementTypeOf } from '../algorithms/operands.ts';
import { ArgumentError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { DataPitches } from '../layout/pitches.ts';
import type { ElementType } from '../layout/types.ts';
import { formatValue } from '../layout/value-text.ts';
import type { Access, Allocation } from '../memory/allocation.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { LocalMemory } from '../memory/local-memory.ts';
import { HostMemory } from '../memory/memory.ts';
import { type AnyPointer, Pointer } from '../memory/pointer.ts';
import { Ref } from '../memory/refs.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import type { ValueDetails } from '../protocol/snapshots.ts';

/** The five types, and what stands for one: a reference, a Layout or a typed array. */
export type Inspectable =
  | DevicePtr<ElementType, Access>
  | AnyPointer
  | DataPitches
  | LocalMemory<ElementType, number, Access>
  | ScalarOrPointer
  | Ref
  | Layout
  | ArrayBufferView;

/** Any value in the same terms. */
export interface Described {
  readonly details: ValueDetails;
  readonly type: ElementType;
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
  readonly allocation: Allocation | null;
  readonly offset: number;
}

/** So that an array inspected twice is one allocation, whose snapshots can be compared. */
const wrapped = new WeakMap<ArrayBufferView, AnyPointer>();

function wrap(name: string, buffer: ArrayBufferView): AnyPointer {
  const type = elementTypeOf([buffer]);
  if (!wrapped.has(buffer))
    wrapped.set(buffer, new HostMemory(type, [buffer.byteLength / type.size], { buffer, name }));
  return wrapped.get(buffer)!;
}

export function describe(name: string, value: Inspectable): Described {
  type Place = Pick<Described, 'allocation' | 'offset'>;
  const nowhere: Place = { allocation: null, offset: 0 };
  const of = (details: ValueDetails, layout: Layout, { allocation, offset }: Place): Described => ({
    details,
    ...layout.toJSON(),
    allocation,
    offset,
  });

  if (value instanceof Pointer) return of({ kind: 'Pointer' }, value.layout, value);
  if (value instanceof Layout) return of({ kind: 'Pointer' }, value, nowhere);
  if (ArrayBuffer.isView(value)) return describe(name, wrap(name, value));
  if (value instanceof DevicePtr) return of({ kind: 'DevicePtr' }, new Layout(value.type, [value.remaining]), value);
  if (value instanceof Ref) return of({ kind: 'DevicePtr' }, new Layout(value.type, [1]), value);
  if (value instanceof DataPitches) {
    return { details: { kind: 'DataPitches' }, type: value.type, shape: [], pitches: value.getPitches(), ...nowhere };
  }
  if (value instanceof LocalMemory) {
    return of({ kind: 'LocalMemory', size: value.size(), space: value.space }, value.data().layout, value.data());
  }
  if (value instanceof ScalarOrPointer) {
    const details = { kind: 'ScalarOrPointer', scalar: formatValue(value.type, value.getScalar()) } as const;
    return of(details, new Layout(value.type, [1]), value.getPtr() ?? nowhere);
  }
  const given = (value as unknown) instanceof Promise ? 'a promise: await it first' : typeof value;
  throw new ArgumentError(
    `inspect takes a DevicePtr, a Pointer, DataPitches, LocalMemory, a ScalarOrPointer or a typed array, but "${name}" is ${given}`,
  );
}
