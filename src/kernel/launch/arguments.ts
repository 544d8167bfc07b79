import { roundDown, roundUp } from '../../layout/arithmetic.ts';
import { ArgumentError } from '../../layout/errors.ts';
import { describeGiven } from '../../layout/given.ts';
import { DataPitches } from '../../layout/pitches.ts';
import { type ElementType, strideOf } from '../../layout/types.ts';
import { type Access, patchOf } from '../../memory/allocation.ts';
import { DevicePtr } from '../../memory/device-ptr.ts';
import { NullPointerError } from '../../memory/errors.ts';
import { type AnyLocalMemory, LocalMemory, pastCapacity, pastSize } from '../../memory/local-memory.ts';
import { type AnyDeviceMemory, DeviceMemory, requireAligned } from '../../memory/memory.ts';
import type { DeviceRef } from '../../memory/refs.ts';
import { ScalarOrPointer } from '../../memory/scalar-or-pointer.ts';
import {
  type Accessor,
  Fault,
  localAccessors,
  memoryAccessors,
  pitchesAccessors,
  scalarAccessors,
  type Site,
} from './accessors.ts';
import type { Range } from './bindings.ts';
import { scalarsOf } from './values.ts';

/** The code that an argument brings. It depends only on the argument's signature. */
export interface Interface {
  /** Only those that the kernel names. */
  readonly accessors: readonly Accessor[];
  readonly globals?: string;
  readonly prologue?: (site: Site) => string;
}

/** One argument of one launch. */
export interface Argument extends Interface {
  readonly type: ElementType;
  readonly signature: string;
  readonly params: number[];
  /** Memory to bind. Its first byte in the binding becomes the first parameter. */
  readonly range?: Range;
  /** A value to copy on the device into the parameters, from `SCALAR_VALUE_WORD` on. */
  readonly pointee?: DeviceRef<ElementType, Access>;
  /** Throws what the host would for an access that the kernel reported. */
  explain?(form: number, index: number[]): unknown;
}

/** A DevicePtr reaches to the end of its allocation. */
export function asMemory(name: string, value: unknown): AnyDeviceMemory | undefined {
  if (value instanceof DeviceMemory) return value as AnyDeviceMemory;
  if (!(value instanceof DevicePtr)) return undefined;
  if (value.isNull()) throw new NullPointerError(`argument ${name} is a null DevicePtr`);
  return new DeviceMemory(value as DevicePtr, value.type as ElementType, [value.remaining]);
}

const wordsOf = (bytes: Uint8Array): number[] => {
  const words = new Uint32Array(roundUp(bytes.length, 4) / 4);
  new Uint8Array(words.buffer).set(bytes);
  return [...words];
};

/** Reads the arguments of one entry point, which uses the names in `mentioned` without declaring them. */
export class ArgumentReader {
  readonly #interfaces = new Map<string, Interface>();

  constructor(private readonly mentioned: ReadonlySet<string>) {}

  read(name: string, value: unknown): Argument {
    const memory = asMemory(name, value);
    if (memory) return this.#memory(name, memory);
    if (value instanceof ScalarOrPointer) return this.#scalar(name, value as ScalarOrPointer);
    if (value instanceof LocalMemory) return this.#local(name, value as AnyLocalMemory);
    if (value instanceof DataPitches) return this.#pitches(name, value as DataPitches);
    const wanted = 'a DevicePtr, DeviceMemory, DataPitches, LocalMemory or ScalarOrPointer';
    throw new ArgumentError(`argument ${name} names no binding, so it must be ${wanted}, not ${describeGiven(value)}`);
  }

  #pitches(name: string, pitches: DataPitches): Argument {
    const dim = pitches.dim();
    const shared = this.#interface([name, 'pitches', dim], pitches.type, () => ({
      accessors: pitchesAccessors(name, dim),
    }));
    return { ...shared, params: [...pitches.getPitches()] };
  }

  #interface(
    traits: unknown[],
    type: ElementType,
    make: () => Interface,
  ): Interface & Pick<Argument, 'signature' | 'type'> {
    const signature = JSON.stringify([...traits, type]);
    let found = this.#interfaces.get(signature);
    if (!found) {
      const all = make();
      found = { ...all, accessors: all.accessors.filter(({ name }) => this.mentioned.has(name)) };
      this.#interfaces.set(signature, found);
    }
    return { ...found, signature, type };
  }

  #memory(name: string, memory: AnyDeviceMemory): Argument {
    const { type, layout, allocation, offset } = memory;
    const shared = this.#interface([name, 'memory', layout.dim], type, () => ({
      accessors: memoryAccessors(name, type, layout.dim),
    }));
    const writes = shared.accessors.some((accessor) => accessor.writes);
    const sizes = scalarsOf(type).map(({ size }) => size);
    allocation.require(offset, layout.minBytes);
    if (writes) allocation.requireWritable(memory.access, offset);
    requireAligned(memory, Math.max(...sizes));

    const pitches = layout.pitches.getPitches();
    const linear = layout.hasLinearIndex && shared.accessors.some((accessor) => accessor.name.endsWith('_linear'));
    const size = linear ? Math.min(layout.bytes, roundDown(allocation.bytes - offset, layout.stride)) : layout.minBytes;
    const atomic = shared.accessors.some((accessor) => accessor.atomic) || (writes && Math.min(...sizes) < 4);
    const vectors =
      type.kind === 'vector' && type.size === 16 && [offset, ...pitches].every((bytes) => bytes % 16 === 0);
    const cell = atomic ? 'atomic<u32>' : vectors ? 'vec4u' : 'u32';
    return {
      ...shared,
      params: [0, layout.count, linear ? size / layout.stride : 0, ...layout.shape, ...pitches],
      range: { name, allocation, offset, size, writes, layout, cell },
      explain(form, index) {
        const where = form === Fault.linear ? index[0]! : index.slice(0, layout.dim);
        allocation.requireInside(memory.offsetOf(where), layout.stride);
      },
    };
  }

  #scalar(name: string, scalar: ScalarOrPointer): Argument {
    const { type } = scalar;
    const shared = this.#interface([name, 'scalar'], type, () => ({ accessors: scalarAccessors(name, type) }));
    const pointer = scalar.getPtr();
    const pointee = pointer instanceof DevicePtr ? pointer.deref() : undefined;
    const bytes = pointee ? new Uint8Array(strideOf(type)) : patchOf(type, scalar.valueOf()).bytes;
    // The last word is room for a pointee that starts inside a word.
    return { ...shared, params: [(pointee?.offset ?? 0) % 4, 0, 0, 0, ...wordsOf(bytes), 0], pointee };
  }

  #local(name: string, local: AnyLocalMemory): Argument {
    const { type, capacity, space } = local;
    const { allocation, access } = local.data();
    const filled = allocation.data.some((byte) => byte !== 0);
    if (filled && space === 'workgroup') {
      throw new ArgumentError(`${name} has contents, but workgroup memory starts as zeros`);
    }
    const resized = this.mentioned.has(`${name}_resize`);
    const shared = this.#interface([name, space, capacity, filled], type, () =>
      localAccessors(name, { type, capacity, space, filled, resized }),
    );
    if (shared.accessors.some((accessor) => accessor.writes)) allocation.requireWritable(access, 0);
    return {
      ...shared,
      params: [local.size(), ...(filled ? wordsOf(allocation.data) : [])],
      explain(form, [index = 0, size = 0]) {
        throw form === Fault.resize ? pastCapacity(local, index) : pastSize(local, index, size);
      },
    };
  }
}
