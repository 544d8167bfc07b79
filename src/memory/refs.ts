import { copyBox } from '../device/copy-box.ts';
import { ArgumentError } from '../layout/errors.ts';
import { type ElementType, sameType, type Value } from '../layout/types.ts';
import { readValue, writeValue } from '../layout/values.ts';
import {
  type Access,
  type Allocation,
  type DeviceAllocation,
  type HostAllocation,
  patchOf,
  schedule,
} from './allocation.ts';

/** One element of some memory. */
export abstract class Ref<
  T extends ElementType = ElementType,
  A extends Access = Access,
  M extends Allocation = Allocation,
> {
  constructor(
    readonly type: T,
    readonly allocation: M,
    /** In bytes, from the start of the allocation. */
    readonly offset: number,
    readonly access: A,
  ) {
    this.require('read');
  }

  abstract read(): Value<T> | Promise<Value<T>>;
  abstract write(this: Ref<T, 'read_write'>, value: Value<T>): void | Promise<void>;

  toString(): string {
    return `${this.constructor.name}<${this.type.name}>("${this.allocation.name}" + ${this.offset})`;
  }

  protected require(use: Access): void {
    if (use === 'read_write') this.allocation.requireWritable(this.access, this.offset);
    this.allocation.require(this.offset, this.type.size);
  }
}

export class HostRef<T extends ElementType = ElementType, A extends Access = 'read_write'> extends Ref<
  T,
  A,
  HostAllocation
> {
  read(): Value<T> {
    this.require('read');
    return readValue(this.type, this.allocation.view, this.offset);
  }

  write(this: HostRef<T>, value: Value<T>): void {
    this.require('read_write');
    writeValue(this.type, this.allocation.view, this.offset, value);
  }
}

/**
 * Thrust's `device_reference`: one element of device memory, read and written from the host.
 * Accesses take effect in program order, and those made in one turn of the event loop share one transfer.
 */
export class DeviceRef<T extends ElementType = ElementType, A extends Access = 'read_write'> extends Ref<
  T,
  A,
  DeviceAllocation
> {
  // Neither is an async function, whose own promise would double the cost of an access.
  read(): Promise<Value<T>> {
    try {
      this.require('read');
      return this.allocation.stream.read(this.allocation.buffer, this.offset, this.type);
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  write(this: DeviceRef<T>, value: Value<T>): Promise<void> {
    try {
      this.require('read_write');
      return this.allocation.stream.write(this.allocation.buffer, this.offset, patchOf(this.type, value));
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  /** `*this = *source`: copies the value, on the device. */
  async assign(this: DeviceRef<T>, source: DeviceRef<T, Access>): Promise<void> {
    if (!(source instanceof DeviceRef)) {
      throw new ArgumentError('assign takes another DeviceRef; for a value, use write');
    }
    requireSameType(this.type, source.type);
    this.require('read_write');
    source.require('read');
    const place = ({ allocation: { buffer }, offset }: typeof source) => ({ buffer, offset, pitches: [] }) as const;
    await schedule([this.allocation, source.allocation], (commands) => {
      copyBox(commands, { shape: [], elementBytes: this.type.size }, place(this), place(source));
    });
  }
}

export function requireSameType(wanted: ElementType, given: ElementType): void {
  if (sameType(wanted, given)) return;
  const hint = wanted.name === given.name ? ', which differ in their members' : '';
  throw new ArgumentError(`expected elements of ${wanted.name}, not ${given.name}${hint}`);
}
