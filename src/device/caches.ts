import type { Window } from './commands.ts';
import { BufferUsage, DATA_USAGE } from './flags.ts';
import type { Program } from './pipelines.ts';
import { BufferPool } from './pool.ts';

/** Many times what a full batch binds. */
const MAX_BIND_GROUPS = 8192;

const ids = new WeakMap<object, number>();
let lastId = 0;

function idOf(resource: object): number {
  let id = ids.get(resource);
  if (id === undefined) ids.set(resource, (id = ++lastId));
  return id;
}

/** What one submission leaves for the next to use again. */
export class Caches {
  /** For kernels to write. */
  readonly scratch: BufferPool;
  /** For the queue to write, which it does ahead of a whole submission. */
  readonly pages: BufferPool;
  readonly readback: BufferPool;
  readonly #bindGroups = new Map<string, GPUBindGroup>();

  constructor(private readonly device: GPUDevice) {
    const usage = DATA_USAGE | BufferUsage.UNIFORM;
    this.scratch = new BufferPool(device, { label: 'scratch', usage });
    this.pages = new BufferPool(device, { label: 'parameters', usage });
    this.readback = new BufferPool(device, { label: 'readback', usage: BufferUsage.MAP_READ | BufferUsage.COPY_DST });
  }

  /** Making a bind group is half the cost of a small call, and a loop asks for the same ones each time round. */
  bindGroup({ layout }: Program, windows: readonly Window[]): GPUBindGroup {
    let key = String(idOf(layout));
    for (const { buffer, offset, size } of windows) key += ` ${idOf(buffer)} ${offset} ${size}`;
    let found = this.#bindGroups.get(key);
    if (!found) {
      if (this.#bindGroups.size >= MAX_BIND_GROUPS) this.#bindGroups.clear();
      const entries = windows.map((resource, binding) => ({ binding, resource }));
      this.#bindGroups.set(key, (found = this.device.createBindGroup({ layout, entries })));
    }
    return found;
  }

  clear(): void {
    for (const pool of [this.scratch, this.pages, this.readback]) pool.clear();
    this.#bindGroups.clear();
  }
}
