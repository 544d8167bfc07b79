import { product } from '../layout/arithmetic.ts';
import { u8 } from '../layout/builtins.ts';
import { ArgumentError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { strideOf } from '../layout/types.ts';
import { formatValue } from '../layout/value-text.ts';
import { readValue } from '../layout/values.ts';
import { type Allocation, DeviceAllocation, type HostAllocation } from '../memory/allocation.ts';
import type {
  AllocationReport,
  BlockId,
  Recording,
  SnapshotReport,
  SourceLine,
  ValueReport,
} from '../protocol/snapshots.ts';
import { type Blocks, blocksOf } from './blocks.ts';
import { describe, type Described, type Inspectable } from './values.ts';

/** More than anyone steps through, and few enough to list at once. */
const MAX_SNAPSHOTS = 1000;
const PREVIEW_ELEMENTS = 8;
const PREVIEW_BYTES = 4096;

/** What is known of an allocation beyond its name and size. */
export type AllocationFacts = Partial<Pick<AllocationReport, 'layout' | 'offset' | 'madeAt' | 'leaked'>>;

interface Entry extends AllocationFacts {
  readonly id: number;
  readonly largest?: { readonly name: string; readonly value: Described };
}

/** Takes the snapshots of one script, and keeps the list of its allocations. */
export class Recorder {
  readonly #entries = new Map<Allocation, Entry>();
  readonly #snapshots: Promise<SnapshotReport>[] = [];

  constructor(
    device: GPUDevice,
    private readonly blocks: Blocks = blocksOf(device),
  ) {}

  /** Lists an allocation, or adds to what is known of it. Returns its id. */
  note(allocation: Allocation, facts: AllocationFacts = {}): number {
    const entry = { id: this.#entries.size, ...this.#entries.get(allocation), ...facts };
    this.#entries.set(allocation, entry);
    return entry.id;
  }

  /**
   * Copies every allocation that `values` point into, as it is at this point of the program. A mistake in the values
   * throws at once, and the result never rejects: a copy that the device has no room for is an expired one.
   */
  inspect(
    values: Readonly<Record<string, Inspectable>>,
    { label = `Snapshot ${this.#snapshots.length + 1}`, takenAt }: { label?: string; takenAt?: SourceLine } = {},
  ): Promise<SnapshotReport> {
    if (this.#snapshots.length >= MAX_SNAPSHOTS) {
      throw new ArgumentError(`a script can take ${MAX_SNAPSHOTS} snapshots; inspect less often`);
    }
    const described = Object.entries(values).map(([name, value]) => [name, describe(name, value)] as const);
    for (const [name, { allocation, offset }] of described) {
      allocation?.require(offset, 0);
      if (allocation instanceof DeviceAllocation && allocation.device !== this.blocks.device) {
        throw new ArgumentError(`"${name}" is on another device than the script's`);
      }
    }
    const blocks: Record<number, BlockId> = {};
    const copies: Promise<unknown>[] = [];
    const reports = described.map(([name, value]): Omit<ValueReport, 'preview'> => {
      const { details, type, shape, pitches, allocation, offset } = value;
      const target = allocation && { allocation: this.#meet(allocation, name, value), offset };
      if (target && !blocks[target.allocation]) {
        const block = (blocks[target.allocation] = this.blocks.create(name, allocation.bytes));
        copies.push(this.blocks.write(block, 0, contentsOf(allocation)).catch(() => {}));
      }
      return { ...details, name, type, shape, pitches, target };
    });
    const previews = described.map(([, value]) => previewOf(value).catch(() => []));
    const snapshot = Promise.all([Promise.all(previews), ...copies]).then(([texts]) => ({
      label,
      takenAt,
      values: reports.map((report, i) => ({ ...report, preview: texts[i]! }) as ValueReport),
      blocks,
    }));
    this.#snapshots.push(snapshot);
    return snapshot;
  }

  /** Everything so far. */
  async recording(): Promise<Recording> {
    const snapshots = await Promise.all(this.#snapshots);
    return { snapshots, allocations: [...this.#entries].map(([allocation, entry]) => reportOf(allocation, entry)) };
  }

  /** An allocation that nobody has described takes its layout and its name from the largest value that points into it. */
  #meet(allocation: Allocation, name: string, value: Described): number {
    const id = this.note(allocation);
    const entry = this.#entries.get(allocation)!;
    if (!entry.largest || bytesOf(value) > bytesOf(entry.largest.value)) {
      this.#entries.set(allocation, { ...entry, largest: { name, value } });
    }
    return id;
  }
}

const bytesOf = ({ shape, type }: Described): number => product(shape) * strideOf(type);

function contentsOf(allocation: Allocation): Uint8Array | Required<GPUBufferBinding> {
  if (allocation instanceof DeviceAllocation) return { buffer: allocation.buffer, offset: 0, size: allocation.bytes };
  return (allocation as HostAllocation).data;
}

/** A region keeps its parent's pitches, so they give the parent's rows, though not where its padding starts. */
function surroundingsOf({ bytes }: Allocation, { type, shape, pitches, offset }: Described): AllocationFacts {
  const layout = Layout.fromJSON({ type, shape, pitches });
  if (offset === 0 && layout.bytes >= bytes) return { layout: layout.toJSON() };
  const lead = offset % strideOf(type);
  const outer = pitches.map((pitch, axis) => Math.floor((pitches[axis - 1] ?? bytes - lead) / pitch) || 0);
  return { layout: { type, shape: outer, pitches }, offset: lead };
}

async function previewOf({ details, type, shape, pitches, allocation, offset }: Described): Promise<string[]> {
  if (!allocation) return details.kind === 'ScalarOrPointer' ? [details.scalar] : [];
  const layout = Layout.fromJSON({ type, shape, pitches });
  const most = Math.min(PREVIEW_ELEMENTS, PREVIEW_BYTES / type.size, 'size' in details ? details.size : Infinity);
  const reads: Promise<unknown>[] = [];
  for (const index of layout.indices()) {
    if (reads.length + 1 > most) break;
    const at = offset + layout.offsetOf(index);
    reads.push(
      allocation instanceof DeviceAllocation
        ? allocation.stream.read(allocation.buffer, at, type)
        : Promise.resolve(readValue(type, (allocation as HostAllocation).view, at)),
    );
  }
  return (await Promise.all(reads)).map((value) => formatValue(type, value));
}

function reportOf(allocation: Allocation, { largest, ...entry }: Entry): AllocationReport {
  const { name, bytes } = allocation;
  const isUnnamed = /^(allocation \d+|host memory|LocalMemory of .*)$/.test(name);
  return {
    layout: new Layout(u8, [bytes]).toJSON(),
    offset: 0,
    ...(largest && !entry.layout && surroundingsOf(allocation, largest.value)),
    ...entry,
    name: isUnnamed && largest?.value.offset === 0 ? largest.name : name,
    space: allocation instanceof DeviceAllocation ? 'device' : 'host',
    bytes,
  };
}
