import type { BufferPlacement } from '../device/box.ts';
import { download, type HostPlacement } from '../device/transfer.ts';
import { MisalignedError } from '../layout/errors.ts';
import type { Layout } from '../layout/layout.ts';
import type { Extents, PitchOptions } from '../layout/pitches.ts';
import type { ElementType, ScalarType, Value } from '../layout/types.ts';
import { allocate } from './allocate.ts';
import {
  type Access,
  ALLOCATION_OPTIONS,
  type AllocationOptions,
  type DeviceAllocation,
  HostAllocation,
} from './allocation.ts';
import { DevicePtr, type RawPointer } from './device-ptr.ts';
import { fault, InvalidFreeError, NullPointerError } from './errors.ts';
import { boxOf, type LayoutArguments, placementOf, Pointer, readLayoutArguments, type Where } from './pointer.ts';
import { DeviceRef, HostRef, requireSameType } from './refs.ts';

export interface HostOptions {
  /** Names the memory in errors. */
  readonly name?: string;
  /** Bytes to view, in place of new zeroed ones. */
  readonly buffer?: ArrayBufferView | ArrayBuffer;
}

/** Host memory in any number of dimensions. */
export class HostMemory<
  T extends ElementType = ElementType,
  D extends number = number,
  A extends Access = 'read_write',
> extends Pointer<T, D, A> {
  override readonly allocation: HostAllocation;

  constructor(type: T, shape?: Extents<D>, options?: PitchOptions & HostOptions);
  constructor(layout: Layout<T, D>, options?: HostOptions);
  constructor(...args: LayoutArguments<T, D, HostOptions>) {
    const [layout, { name, buffer = new ArrayBuffer(layout.bytes) } = {}] = readLayoutArguments(args, [
      'name',
      'buffer',
    ]);
    super(layout);
    this.allocation = new HostAllocation(buffer, name);
    this.allocation.requireInside(0, layout.minBytes);
  }

  override getBuffer(): A extends 'read' ? Readonly<Uint8Array> : Uint8Array {
    this.allocation.require(this.offset, this.layout.minBytes);
    return this.allocation.data.subarray(this.offset, this.offset + this.layout.bytes);
  }

  override at(...where: Where<D>): HostRef<T, A> {
    return new HostRef(this.type, this.allocation, this.offsetOf(...where), this.access);
  }

  override readonly(): HostMemory<T, D, 'read'> {
    return super.readonly() as HostMemory<T, D, 'read'>;
  }

  /** Every value, x fastest. */
  toArray(): Value<T>[] {
    return Array.from(this.layout.indices(), (index) => this.at(index).read());
  }
}

/** A device to allocate on, or memory to view. A pointer to bytes stands for `void*`, and takes any layout. */
type Storage<T extends ElementType, A extends Access> = GPUDevice | DevicePtr<NoInfer<T> | ScalarType<'u8'>, A>;

/** Device memory in any number of dimensions: a new allocation, or a view of the memory at a DevicePtr. */
export class DeviceMemory<
  T extends ElementType = ElementType,
  D extends number = number,
  A extends Access = 'read_write',
> extends Pointer<T, D, A> {
  override readonly allocation: DeviceAllocation;
  override readonly offset: number = 0;
  override readonly access: A = 'read_write' as A;
  private readonly owner: boolean;

  constructor(where: Storage<T, A>, type: T, shape?: Extents<D>, options?: PitchOptions & AllocationOptions);
  constructor(where: Storage<T, A>, layout: Layout<T, D>, options?: AllocationOptions);
  constructor(where: Storage<T, A>, ...args: LayoutArguments<T, D, AllocationOptions>) {
    const [layout, options] = readLayoutArguments(args, ALLOCATION_OPTIONS);
    super(layout);
    this.owner = !(where instanceof DevicePtr);
    if (where instanceof DevicePtr) {
      if (!where.allocation) throw new NullPointerError(`a view of a null DevicePtr<${where.type.name}>`);
      if (where.type.name !== 'u8') requireSameType(layout.type, where.type);
      where.allocation.require(where.offset, layout.minBytes);
      [this.allocation, this.offset, this.access] = [where.allocation, where.offset, where.access];
    } else this.allocation = allocate(where, layout, options);
  }

  /** A pointer to the first element. */
  data(): DevicePtr<T, A> {
    return new DevicePtr(this.type, this);
  }

  override getBuffer(): Required<RawPointer> {
    return { device: this.allocation.device, buffer: this.allocation.share(), offset: this.offset };
  }

  override at(...where: Where<D>): DeviceRef<T, A> {
    return new DeviceRef(this.type, this.allocation, this.offsetOf(...where), this.access);
  }

  override readonly(): DeviceMemory<T, D, 'read'> {
    return super.readonly() as DeviceMemory<T, D, 'read'>;
  }

  /** Every value, x fastest. */
  async toArray(): Promise<Value<T>[]> {
    const { allocation, layout } = this;
    allocation.require(this.offset, layout.minBytes);
    if (layout.count === 0) return [];
    const host = new HostMemory(this.type, this.shape);
    await allocation.stream.submit((commands) => download(commands, boxOf(this), onHost(host), onDevice(this)));
    return host.toArray();
  }

  /** Only the memory that made an allocation frees it, and not its views. */
  free(): void {
    if (!this.owner) throw fault(InvalidFreeError, 'a view does not own its storage', this.allocation, this.offset);
    this.allocation.free(0);
  }

  [Symbol.dispose](): void {
    if (this.owner) this.free();
  }

  protected override view(changes: object): this {
    return super.view({ ...changes, owner: false });
  }
}

export type AnyHostMemory = HostMemory<ElementType, number, Access>;
export type AnyDeviceMemory = DeviceMemory<ElementType, number, Access>;

export const onHost = (memory: AnyHostMemory): HostPlacement => ({
  ...placementOf(memory),
  bytes: memory.allocation.data,
});
export const onDevice = (memory: AnyDeviceMemory): BufferPlacement => ({
  ...placementOf(memory),
  buffer: memory.allocation.buffer,
});

/** Copies and fills take any byte offset and pitch, but a kernel that computes reads whole scalars. */
export function requireAligned({ allocation, offset, type, shape, pitches }: AnyDeviceMemory, bytes: number): void {
  const pitch = pitches.getPitches().find((pitch, axis) => shape[axis]! > 1 && pitch % bytes !== 0);
  if (offset % bytes === 0 && pitch === undefined) return;
  const cause = `a kernel needs the offset and pitches of ${type.name} to be multiples of ${bytes}`;
  throw fault(MisalignedError, pitch ? `${cause}, and one pitch is ${pitch}` : cause, allocation, offset);
}
