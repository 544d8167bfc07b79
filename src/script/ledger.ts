import type { Recorder } from '../inspect/recorder.ts';
import type { Layout } from '../layout/layout.ts';
import { interceptAllocations } from '../memory/allocate.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import type { Position } from '../protocol/script.ts';
import type { Lifetime } from './lifetime.ts';
import { isCalledByScript, type Trails } from './trails.ts';

/** A script that allocates in a loop has its first so many listed, and as many more of those that it never frees. */
const MAX_LISTED = 1000;

/** The device's calls that make something which holds memory until it is destroyed. */
const CREATORS = ['createBuffer', 'createTexture', 'createQuerySet'] as const;

interface Entry {
  readonly layout: Layout;
  readonly at?: Position;
}

/** All that a script allocates, so that none of it outlives the run. */
export class Ledger implements Disposable {
  readonly #entries = new Map<DeviceAllocation, Entry>();
  /** What the script made with WebGPU's own calls. */
  readonly #raw: WeakRef<{ destroy(): void }>[] = [];
  readonly #interception: Disposable;
  readonly #intercepted: string[] = [];
  #count = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly recorder: Recorder,
    trails: Trails,
    lifetime: Lifetime,
  ) {
    this.#interception = interceptAllocations(device, (layout, create) => {
      lifetime.step();
      const at = trails.here();
      const allocation = create((at && trails.assigneeAt(at)) ?? `allocation ${this.#count + 1}`);
      this.#entries.set(allocation, { layout, at });
      if (++this.#count <= MAX_LISTED) this.#note(allocation);
      if (this.#count % MAX_LISTED === 0) this.#forgetFreed();
      return allocation;
    });

    for (const name of CREATORS) {
      this.#intercept(name, (create, byScript) => {
        const made = create() as GPUBuffer;
        // The library keeps some of its own from one run to the next.
        if (byScript()) this.#raw.push(new WeakRef(made));
        return made;
      });
    }
    this.#intercept('createComputePipelineAsync', (create) => lifetime.call(create));
    this.#intercept('createCommandEncoder', (create) => (lifetime.stir(), create()));
  }

  /** Where the allocation was made that failed with `error`. */
  placeOf(error: unknown): Position | undefined {
    return [...this.#entries].find(([{ failure }]) => failure !== undefined && failure === error)?.[1].at;
  }

  /** @param areLeaks whether the script had its chance to free them */
  freeAll(areLeaks: boolean): void {
    this.#forgetFreed();
    [...this.#entries.keys()].forEach((allocation, i) => {
      if (areLeaks && i < MAX_LISTED) this.#note(allocation, { leaked: true });
      allocation.free(0);
    });
    for (const resource of this.#raw.splice(0)) resource.deref()?.destroy();
  }

  [Symbol.dispose](): void {
    this.#interception[Symbol.dispose]();
    for (const name of this.#intercepted) Reflect.deleteProperty(this.device, name);
  }

  #intercept(
    name: `create${string}` & keyof GPUDevice,
    around: (create: () => unknown, byScript: () => boolean) => unknown,
  ): void {
    const own = this.device[name].bind(this.device) as (descriptor: unknown) => unknown;
    const value = (descriptor: unknown): unknown =>
      around(
        () => own(descriptor),
        () => isCalledByScript(value),
      );
    Object.defineProperty(this.device, name, { value, configurable: true });
    this.#intercepted.push(name);
  }

  #note(allocation: DeviceAllocation, facts = {}): void {
    const { layout, at } = this.#entries.get(allocation)!;
    this.recorder.note(allocation, { layout: layout.toJSON(), madeAt: at, ...facts });
  }

  #forgetFreed(): void {
    for (const allocation of this.#entries.keys()) if (allocation.isFreed) this.#entries.delete(allocation);
  }
}
