// What the algorithms that compute share: operands of 32-bit numbers, all on the host or all on one device.
import { type Box, type BufferPlacement, bytesOf, isPacked, packed } from '../device/box.ts';
import type { Work } from '../device/commands.ts';
import type { Word } from '../device/scalars.ts';
import { copyOnHost, type HostPlacement, pack } from '../device/transfer.ts';
import { ArgumentError } from '../layout/errors.ts';
import { describeGiven } from '../layout/given.ts';
import { type ElementType, scalar, type ScalarType } from '../layout/types.ts';
import { checkScalar } from '../layout/values.ts';
import { type Access, type DeviceAllocation, schedule } from '../memory/allocation.ts';
import { DevicePtr } from '../memory/device-ptr.ts';
import { type AnyHostMemory, DeviceMemory, onHost, requireAligned } from '../memory/memory.ts';
import { requireSameType } from '../memory/refs.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import { ARRAYS, bitcast, NARROW, type Numeric } from './expression/arithmetic.ts';
import type { Expression } from './expression/expression.ts';
import { commonBox, elementTypeOf, type Operand, operand, requireUsable, type Source } from './operands.ts';

export type NumberType = ScalarType<Numeric>;

/** A value that is given, or read through a pointer when the call's turn comes. */
export type Scalar<T extends NumberType> = number | ScalarOrPointer<T> | DevicePtr<T, Access>;

/** A scalar that is not a plain value. */
export function heldScalar<T extends ElementType>(given: unknown, type: T, algorithm: string): ScalarOrPointer<T> {
  if (!(given instanceof ScalarOrPointer || given instanceof DevicePtr)) {
    const wanted = 'a number, a ScalarOrPointer or a DevicePtr';
    throw new ArgumentError(`a scalar of ${algorithm} is ${wanted}, not ${describeGiven(given)}`);
  }
  requireSameType(type, given.type as ElementType);
  if (given instanceof ScalarOrPointer) return given as ScalarOrPointer<T>;
  // Unlike a null pointer in a ScalarOrPointer, a bare one has no scalar to fall back on.
  given.deref();
  return new ScalarOrPointer(type, given as DevicePtr<T>);
}

export function numericOf({ name }: { readonly name: string }, algorithm: string): Numeric {
  if (Object.hasOwn(ARRAYS, name)) return name as Numeric;
  throw new ArgumentError(`${algorithm} takes f32, i32 or u32, not ${name}`);
}

/** An operand as a call walks it. */
export interface Column {
  readonly memory: Operand;
  readonly type: Numeric;
  readonly pitches: readonly number[];
}

/** One call of an algorithm: it checks what it is given, notes the allocations, and runs where they are. */
export class Call {
  readonly #allocations: DeviceAllocation[] = [];
  #onHost = false;

  constructor(readonly algorithm: string) {}

  get onHost(): boolean {
    return this.#onHost;
  }

  /** Operands of one shape, of which the first `written` are. DevicePtrs take the size of a partner that has one. */
  columns(sources: readonly Source<NumberType>[], written: number, count?: number): [Box, Column[]] {
    const open = (source: Source<NumberType>, length?: number): Operand =>
      operand(source, elementTypeOf([source]), length);
    const sized = sources.map((source) => (source instanceof DevicePtr ? undefined : open(source, count)));
    const size = count ?? sized.find(Boolean)?.size;
    const memories: Operand[] = [];
    // In place, one operand comes twice.
    sources.forEach((source, i) => memories.push(sized[i] ?? memories[sources.indexOf(source)] ?? open(source, size)));
    const names = memories.map(({ type }) => numericOf(type, this.algorithm));
    const [box, ...pitches] = commonBox(...memories);
    memories.forEach((memory, i) => this.#admit(memory, i < written ? 'read_write' : 'read'));
    return [box, memories.map((memory, i) => ({ memory, type: names[i]!, pitches: pitches[i]! }))];
  }

  /** A scalar for the host. */
  valueOf(given: Scalar<NumberType>, type: Numeric): number {
    if (typeof given === 'number') return NARROW[type](checkScalar(scalar(type), given) as number);
    return heldScalar(given, scalar(type), this.algorithm).valueOf();
  }

  /** A scalar for a kernel. */
  wordOf(given: Scalar<NumberType>, type: Numeric): Word {
    const pointer = given instanceof ScalarOrPointer ? given.getPtr() : given;
    if (!(pointer instanceof DevicePtr)) return bitcast(this.valueOf(given, type), type, 'u32');
    requireSameType(scalar(type), pointer.type);
    const { allocation, offset } = pointer.deref();
    this.#allocations.push(allocation);
    return { buffer: allocation.buffer, offset };
  }

  /** Schedules work that compiles these expressions. */
  run(work: Work, expressions: readonly Expression[] = []): Promise<void> {
    if (expressions.every(({ proven }) => proven)) return schedule(this.#allocations, work);
    const { stream } = this.#allocations[0]!;
    stream.flush();
    const done = schedule(this.#allocations, work);
    stream.flush();
    return done.then(() => expressions.forEach((expression) => (expression.proven = true)));
  }

  #admit(memory: Operand, use: Access): void {
    requireUsable(memory, use);
    if (memory instanceof DeviceMemory) {
      requireAligned(memory, 4);
      this.#allocations.push(memory.allocation);
    } else this.#onHost = true;
    if (this.#onHost && this.#allocations.length > 0) {
      throw new ArgumentError(`the operands of ${this.algorithm} must be all on the host or all on the device`);
    }
  }
}

export function placeOf({ memory, pitches }: Column): BufferPlacement {
  return { buffer: (memory.allocation as DeviceAllocation).buffer, offset: memory.offset, pitches };
}

export type NumberArray = Float32Array | Int32Array | Uint32Array;

const hostPlaceOf = ({ memory, pitches }: Column): HostPlacement => ({ ...onHost(memory as AnyHostMemory), pitches });

/**
 * The elements of a host operand as one typed array, which is a view of them where it can be.
 * @param written memory that is about to be written, and so cannot be viewed
 */
export function arrayOf(box: Box, column: Column, written?: NumberArray, type = column.type): NumberArray {
  const place = hostPlaceOf(column);
  const { buffer, byteOffset } = place.bytes;
  const viewable = isPacked(box, place) && (byteOffset + place.offset) % 4 === 0 && buffer !== written?.buffer;
  const { bytes, offset } = viewable && bytesOf(box) > 0 ? place : pack(box, place);
  return new ARRAYS[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + offset, bytesOf(box) / 4);
}

/** Puts back what `arrayOf` gave, if that was a copy. */
export function store(box: Box, column: Column, { buffer }: NumberArray): void {
  const place = hostPlaceOf(column);
  if (buffer !== place.bytes.buffer) copyOnHost(box, place, { ...packed(box), bytes: new Uint8Array(buffer) });
}
