import type { Patch } from '../device/accesses.ts';
import type { Work } from '../device/commands.ts';
import { BufferUsage, DATA_USAGE } from '../device/flags.ts';
import { limitsOf } from '../device/limits.ts';
import { checked } from '../device/scope.ts';
import { type Stream, streamOf } from '../device/stream.ts';
import { KiB, roundDown, roundUp } from '../layout/arithmetic.ts';
import { ArgumentError, OutOfBoundsError } from '../layout/errors.ts';
import { type ElementType, strideOf, type Value } from '../layout/types.ts';
import { leavesOf, writeValue } from '../layout/values.ts';
import {
  DoubleFreeError,
  fault,
  InvalidFreeError,
  NotOnHostError,
  OutOfMemoryError,
  ReadOnlyError,
  UseAfterFreeError,
} from './errors.ts';

/** As WGSL spells it. */
export type Access = 'read' | 'read_write';

export interface AllocationOptions {
  /** Names the allocation in errors, and labels its buffer. */
  readonly name?: string;
  /** Added to STORAGE, UNIFORM, COPY_SRC and COPY_DST: VERTEX, for one. */
  readonly usage?: GPUBufferUsageFlags;
}

export const ALLOCATION_OPTIONS = ['name', 'usage'] as const;

let unnamed = 0;

/** The bytes that pointers point into. */
export abstract class Allocation {
  constructor(
    readonly bytes: number,
    readonly name = `allocation ${++unnamed}`,
  ) {}

  /** Throws unless these bytes can be used now. */
  require(offset: number, size: number): void {
    this.requireInside(offset, size);
  }

  requireInside(offset: number, size: number): void {
    if (offset < 0 || offset + size > this.bytes) {
      throw fault(OutOfBoundsError, `an access of ${size} bytes is out of bounds`, this, offset);
    }
  }

  requireWritable(access: Access, offset: number): void {
    if (access === 'read') throw fault(ReadOnlyError, 'a write through a read-only view', this, offset);
  }
}

/** The byte ranges of host memory that downloads have yet to fill. */
const awaited = new WeakMap<ArrayBufferLike, Set<{ start: number; end: number }>>();

export class HostAllocation extends Allocation {
  readonly data: Uint8Array;
  readonly view: DataView;

  constructor(memory: ArrayBufferView | ArrayBuffer, name = 'host memory') {
    super(memory.byteLength, name);
    const { buffer, byteOffset } = ArrayBuffer.isView(memory) ? memory : { buffer: memory, byteOffset: 0 };
    this.data = new Uint8Array(buffer, byteOffset, memory.byteLength);
    this.view = new DataView(buffer, byteOffset, memory.byteLength);
  }

  override require(offset: number, size: number): void {
    super.require(offset, size);
    const at = this.data.byteOffset + offset;
    for (const { start, end } of awaited.get(this.data.buffer) ?? []) {
      if (at < end && start < at + size) {
        throw fault(NotOnHostError, 'a copy from the device has yet to fill this memory; await it first', this, offset);
      }
    }
  }

  /** Refuses any use of these bytes until `download` ends, since it would see or lose stale values. */
  async awaiting(offset: number, size: number, download: Promise<void>): Promise<void> {
    const { buffer, byteOffset } = this.data;
    const range = { start: byteOffset + offset, end: byteOffset + offset + size };
    const ranges = awaited.get(buffer) ?? new Set();
    awaited.set(buffer, ranges.add(range));
    await download.finally(() => ranges.delete(range));
  }
}

const known = new WeakMap<GPUBuffer, DeviceAllocation>();

export class DeviceAllocation extends Allocation {
  readonly stream: Stream;
  /** Whether the caller has the buffer, and so may use it on the queue without us. */
  #shared: boolean;
  #freed = false;
  #failure: Error | undefined;

  private constructor(
    readonly device: GPUDevice,
    readonly buffer: GPUBuffer,
    bytes: number,
    name: string | undefined,
    private readonly owned: boolean,
  ) {
    super(bytes, name);
    this.stream = streamOf(device);
    this.#shared = !owned;
    known.set(buffer, this);
  }

  /** Zeroed memory. The device says only later if it has too little, and then each use of the allocation fails. */
  static create(device: GPUDevice, bytes: number, { name, usage = 0 }: AllocationOptions = {}): DeviceAllocation {
    const what = `${bytes} bytes${name === undefined ? '' : ` for "${name}"`}`;
    const size = roundUp(Math.max(bytes, 1), 16);
    const limit = limitsOf(device).bufferBytes;
    if (size > limit) throw new OutOfMemoryError(`cannot allocate ${what}: the device's maxBufferSize is ${limit}`);
    let buffer!: GPUBuffer;
    const created = checked(device, () => {
      buffer = device.createBuffer({ label: name ?? '', size, usage: DATA_USAGE | BufferUsage.UNIFORM | usage });
    });
    const allocation = new DeviceAllocation(device, buffer, bytes, name, true);
    allocation.initialise(
      created.catch(({ message }: Error) => {
        throw new (usage === 0 ? OutOfMemoryError : ArgumentError)(`cannot allocate ${what}: ${message}`);
      }),
    );
    return allocation;
  }

  /** The allocation of any buffer. A buffer does not know its device, so one that is new to us needs it. */
  static of(buffer: GPUBuffer, device?: GPUDevice): DeviceAllocation {
    const found = known.get(buffer);
    if (found) return found;
    if (!device) throw new ArgumentError('a raw pointer into your own GPUBuffer needs its device: { device, buffer }');
    return new DeviceAllocation(device, buffer, roundDown(buffer.size, 4), buffer.label || undefined, false);
  }

  /** Makes the failure of a step that nobody awaits the failure of the allocation. */
  initialise(step: Promise<unknown>): void {
    this.stream.watch(
      step.catch((error: Error) => {
        throw (this.#failure ??= error);
      }),
    );
  }

  get isFreed(): boolean {
    return this.#freed;
  }

  /** Why the device could not make it, once the device has said so. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  get isShared(): boolean {
    return this.#shared;
  }

  /** Hands the buffer to the caller, with all work so far on the queue. */
  share(): GPUBuffer {
    this.#shared = true;
    this.stream.flush();
    return this.buffer;
  }

  override require(offset: number, size: number): void {
    if (this.#freed) throw fault(UseAfterFreeError, 'a use after free', this, offset);
    if (this.#failure) throw this.#failure;
    super.require(offset, size);
  }

  free(offset: number): void {
    if (this.#freed) throw fault(DoubleFreeError, 'a double free', this, offset);
    if (!this.owned) throw fault(InvalidFreeError, 'the buffer is your own: call its destroy()', this, offset);
    if (offset !== 0) throw fault(InvalidFreeError, 'only the start of an allocation can be freed', this, offset);
    this.#freed = true;
    this.stream.flush();
    this.buffer.destroy();
  }
}

/** A batch holds its scratch memory until it is submitted, so work that needs more than this goes alone. */
const BATCHED_SCRATCH_BYTES = 64 * KiB;

/** Runs work on some allocations in program order: at once, where the caller's own use of a buffer may follow. */
export function schedule(allocations: readonly DeviceAllocation[], work: Work, scratchBytes = 0): Promise<void> {
  const { stream, name } = allocations[0]!;
  const stranger = allocations.find((other) => other.stream !== stream);
  if (stranger) throw new ArgumentError(`"${name}" and "${stranger.name}" are on different devices`);
  const alone = scratchBytes > BATCHED_SCRATCH_BYTES || allocations.some(({ isShared }) => isShared);
  return alone ? stream.submit(work) : stream.enqueue(work);
}

const masks = new WeakMap<ElementType, Uint8Array>();

/** One stride of bytes: 0xff in the scalars of an element, and 0 in the padding among them. */
export function maskOf(type: ElementType): Uint8Array {
  let mask = masks.get(type);
  if (!mask) {
    masks.set(type, (mask = new Uint8Array(strideOf(type))));
    for (const leaf of leavesOf(type)) mask.fill(0xff, leaf.offset, leaf.offset + leaf.type.size);
  }
  return mask;
}

/** Sets the scalars of an element, and leaves its padding alone. */
export function patchOf<T extends ElementType>(type: T, value: Value<T>): Patch {
  const bytes = new Uint8Array(strideOf(type));
  writeValue(type, new DataView(bytes.buffer), 0, value);
  return { bytes, mask: maskOf(type) };
}
