import type { Arena } from '../../device/arena.ts';
import { TextureUsage } from '../../device/flags.ts';
import type { RunPlan } from '../../plan/plan.ts';
import { bytesOfTexture } from '../../plan/textures.ts';
import { initialize } from './generate.ts';

/** One texture of a plan, for each copy of the inputs. */
export class TextureCopies {
  readonly textures: readonly GPUTexture[];
  readonly #pristine: GPUBuffer | undefined;

  constructor(
    arena: Arena,
    encoder: GPUCommandEncoder,
    readonly plan: RunPlan['textures'][number],
    count: number,
    seed: string,
  ) {
    const { name: label, format, size, viewDimension, storage, multisampled, reads, writes } = plan;
    const binding = storage ? TextureUsage.STORAGE_BINDING : TextureUsage.TEXTURE_BINDING;
    const descriptor: GPUTextureDescriptor = {
      label,
      format,
      size: [...size],
      dimension: viewDimension === '1d' || viewDimension === '3d' ? viewDimension : '2d',
      sampleCount: multisampled ? 4 : 1,
      usage: binding | (multisampled ? TextureUsage.RENDER_ATTACHMENT : TextureUsage.COPY_DST | TextureUsage.COPY_SRC),
    };
    // Dispatches share a texture that they write, which keeps them from overlapping.
    this.textures = Array.from({ length: writes ? 1 : count }, () => arena.texture(descriptor));
    // Nothing but drawing can fill a multisampled texture, so that one holds zeros.
    if (multisampled || !(reads || plan.preset)) return;
    this.#pristine = arena.buffer(bytesOfTexture(plan));
    initialize(arena, encoder, this.#pristine, plan, seed);
    this.#fill(encoder, count);
  }

  view(copy: number): GPUTextureView {
    return this.textures[copy % this.textures.length]!.createView({ dimension: this.plan.viewDimension });
  }

  restore(encoder: GPUCommandEncoder, count: number): void {
    if (this.plan.writes) this.#fill(encoder, count);
  }

  #fill(encoder: GPUCommandEncoder, count: number): void {
    const { bytesPerRow, size } = this.plan;
    if (!this.#pristine) return;
    const rows = { buffer: this.#pristine, bytesPerRow, rowsPerImage: size[1] };
    for (const texture of this.textures.slice(0, count)) encoder.copyBufferToTexture(rows, { texture }, [...size]);
  }
}
