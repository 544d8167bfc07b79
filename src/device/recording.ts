import { Caches } from './caches.ts';
import type { Dispatch } from './dispatch.ts';

/** The dispatches that some calls made, with their parameters and scratch memory, to run again as a CUDA graph is. */
export class Recording implements Disposable {
  readonly dispatches: Dispatch[] = [];
  /** False once a call has done something that is no dispatch, such as an upload. */
  isComplete = true;
  readonly caches: Caches;
  /** The parameters. They stay out of their pool, where later calls would overwrite them. */
  readonly held: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.caches = new Caches(device);
  }

  [Symbol.dispose](): void {
    for (const buffer of this.held) buffer.destroy();
    this.caches.clear();
  }
}
