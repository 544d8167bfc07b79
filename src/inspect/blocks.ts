import { copyBox } from '../device/copy-box.ts';
import { perDevice } from '../device/per-device.ts';
import { upload } from '../device/transfer.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { formatBytes } from '../layout/units.ts';
import { DeviceAllocation } from '../memory/allocation.ts';
import { type BlockId, SNAPSHOT_BUDGET_BYTES } from '../protocol/snapshots.ts';

/** Each is a buffer of its own, which costs a driver far more than a few bytes. */
const MAX_BLOCKS = 4096;

export class ExpiredError extends GpuMemoryError {
  override readonly name = 'ExpiredError';
}

/** The bytes of every snapshot on one device. Past the budget, the oldest expire. */
export class Blocks {
  /** Oldest first. */
  readonly #held = new Map<BlockId, DeviceAllocation>();
  #bytes = 0;

  constructor(
    readonly device: GPUDevice,
    readonly budget = SNAPSHOT_BUDGET_BYTES,
  ) {}

  get ids(): BlockId[] {
    return [...this.#held.keys()];
  }

  get(id: BlockId): DeviceAllocation {
    const block = this.#held.get(id);
    if (!block) throw new ExpiredError('This snapshot has expired.');
    return block;
  }

  /** A zeroed block. */
  create(name: string, bytes: number): BlockId {
    if (bytes > this.budget) {
      const [size, budget] = [bytes, this.budget].map(formatBytes);
      throw new GpuMemoryError(`"${name}" has ${size}, past the budget of ${budget} for snapshots`);
    }
    for (const oldest of this.#held.keys()) {
      if (this.#bytes + bytes <= this.budget && this.#held.size < MAX_BLOCKS) break;
      this.release(oldest);
    }
    const id = crypto.randomUUID();
    this.#held.set(id, DeviceAllocation.create(this.device, bytes, { name: `snapshot of ${name}` }));
    this.#bytes += bytes;
    return id;
  }

  /** Writes host bytes, or a range of a buffer as it is at this point of the program. A block that fails expires. */
  async write(id: BlockId, offset: number, source: Uint8Array | Required<GPUBufferBinding>): Promise<void> {
    const block = this.get(id);
    const box = { shape: [], elementBytes: 'size' in source ? source.size : source.length };
    block.require(offset, box.elementBytes);
    if (box.elementBytes === 0) return;
    const destination = { buffer: block.buffer, offset, pitches: [] };
    try {
      await block.stream.submit((commands) => {
        if ('size' in source) copyBox(commands, box, destination, { ...source, pitches: [] });
        else upload(commands, box, destination, { bytes: source, offset: 0, pitches: [] });
      });
    } catch (error) {
      this.release(id);
      throw error;
    }
  }

  release(id: BlockId): void {
    const block = this.#held.get(id);
    if (!block) return;
    this.#held.delete(id);
    this.#bytes -= block.bytes;
    block.free(0);
  }
}

export const blocksOf = perDevice((device) => new Blocks(device));
