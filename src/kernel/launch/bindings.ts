import type { Commands, Window } from '../../device/commands.ts';
import { snapshot } from '../../device/copy-box.ts';
import { limitsOf } from '../../device/limits.ts';
import { roundDown, roundUp } from '../../layout/arithmetic.ts';
import { ArgumentError, MisalignedError } from '../../layout/errors.ts';
import type { Layout } from '../../layout/layout.ts';
import { runtimeArrayOf, strideOf } from '../../layout/types.ts';
import { writeValue } from '../../layout/values.ts';
import type { DeviceAllocation } from '../../memory/allocation.ts';
import { fault } from '../../memory/errors.ts';
import type { AnyDeviceMemory } from '../../memory/memory.ts';
import type { BufferBinding } from '../../wgsl/shader.ts';
import type { Cell } from './accessors.ts';

/** Some bytes that a kernel reaches, under the name of an argument. */
export interface Range {
  readonly name: string;
  readonly allocation: DeviceAllocation;
  readonly offset: number;
  readonly size: number;
  readonly writes: boolean;
  readonly cell: Cell;
  /** How the elements lie from `offset` on, where the range is one argument's. */
  readonly layout?: Layout;
}

/** One binding, for arguments in one buffer. */
export interface Cluster extends Range {
  readonly members: readonly Range[];
}

const endOf = ({ offset, size }: Range): number => offset + size;

function requireFits({ name, size }: Range, limit: number): void {
  if (size <= limit) return;
  throw new ArgumentError(
    `${name} spans ${size} bytes, past this device's limit of ${limit} for one binding; pass a smaller view`,
  );
}

/** Binds below each argument, at an offset that WebGPU allows, and joins those in one buffer where one binding can. */
export function cluster(device: GPUDevice, ranges: readonly Range[]): Cluster[] {
  const { alignment, bindingBytes } = limitsOf(device);
  const clusters: Cluster[] = [];
  for (const range of ranges.toSorted((a, b) => a.offset - b.offset)) {
    // An empty argument still needs a binding, and may stand at the very end of its buffer.
    const offset = range.size === 0 ? 0 : roundDown(range.offset, alignment);
    const end = range.size === 0 ? 4 : roundUp(endOf(range), 4);
    const own: Cluster = {
      ...range,
      layout: undefined,
      offset,
      size: end - offset,
      cell: range.size === 0 && range.cell === 'vec4u' ? 'u32' : range.cell,
      members: [range],
    };
    const at = clusters.findLastIndex(({ allocation }) => allocation === range.allocation);
    const last = clusters[at];
    const start = Math.min(last?.offset ?? offset, offset);
    const size = last ? Math.max(endOf(last), end) - start : Infinity;
    if (!last || (size > bindingBytes && offset >= endOf(last))) clusters.push(own);
    else {
      const cells = [last.cell, own.cell];
      const cell = cells.includes('atomic<u32>') ? 'atomic<u32>' : cells.includes('u32') ? 'u32' : 'vec4u';
      const name = `${last.name} with ${range.name}`;
      clusters[at] = {
        ...last,
        name,
        offset: start,
        size,
        cell,
        writes: last.writes || range.writes,
        members: [...last.members, range],
      };
    }
  }
  for (const each of clusters) requireFits(each, bindingBytes);
  return clusters;
}

/** Memory for a binding that the shader declares. The shader's type is laid over its bytes. */
export function plainRange(device: GPUDevice, { name, type, usage }: BufferBinding, memory: AnyDeviceMemory): Range {
  const { allocation, offset, layout } = memory;
  const { limits } = device;
  const alignment = usage === 'uniform' ? limits.minUniformBufferOffsetAlignment : limitsOf(device).alignment;
  allocation.require(offset, layout.minBytes);
  if (usage === 'read_write') allocation.requireWritable(memory.access, offset);
  if (offset % alignment !== 0) {
    const cause = `binding ${name} must start at a multiple of ${alignment} bytes; the generated accessors take any offset`;
    throw fault(MisalignedError, cause, allocation, offset);
  }
  const tail = runtimeArrayOf(type);
  const needed = tail ? tail.offset + strideOf(tail.element) : type.size;
  // The last row's padding belongs to whole memory, but after a region come other elements.
  const bytes = offset === 0 && layout.bytes === allocation.bytes ? layout.bytes : layout.minBytes;
  if (bytes < needed) throw new ArgumentError(`binding ${name} needs at least ${needed} bytes, and was given ${bytes}`);
  const [size, writes] = [roundUp(tail ? bytes : needed, 4), usage === 'read_write'];
  if (writes && tail && size > bytes && offset + bytes < allocation.bytes) {
    const cause = `binding ${name} would reach past its ${bytes} bytes, since WebGPU binds whole words`;
    throw fault(MisalignedError, `${cause}; the generated accessors take any size`, allocation, offset + bytes);
  }
  const range: Range = { name, allocation, offset, size, writes, cell: 'u32', layout };
  requireFits(range, limitsOf(device).bindingBytes);
  return range;
}

export function encodeImmediate({ type }: BufferBinding, value: unknown): ArrayBuffer {
  const bytes = new ArrayBuffer(roundUp(type.size, 4));
  writeValue(type, new DataView(bytes), 0, value as never);
  return bytes;
}

/** WebGPU lets a dispatch write one buffer through several bindings only where they are disjoint. */
export function requireNoAliases(ranges: readonly Range[]): void {
  const written = ranges.filter(({ writes }) => writes);
  for (const [i, a] of written.entries()) {
    const b = written
      .slice(i + 1)
      .find((b) => a.allocation === b.allocation && a.offset < endOf(b) && b.offset < endOf(a));
    if (b) {
      throw new ArgumentError(
        `${a.name} and ${b.name} are both written and overlap in "${a.allocation.name}"; pass disjoint views, or use the generated accessors for both`,
      );
    }
  }
}

/** Nor may it read through one binding a buffer that it writes through another: such a range is read from a copy. */
export const needsScratch = (range: Range, all: readonly Range[]): boolean =>
  !range.writes && all.some(({ allocation, writes }) => writes && allocation === range.allocation);

export function bind(commands: Commands, range: Range, all: readonly Range[]): Window {
  const { allocation, offset, size } = range;
  const window = { buffer: allocation.buffer, offset, size };
  if (!needsScratch(range, all)) return window;
  const copy = snapshot(commands, { shape: [], elementBytes: size }, { ...window, pitches: [] });
  return { buffer: copy.buffer, offset: 0, size };
}
