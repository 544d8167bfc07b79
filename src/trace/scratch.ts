import type { Arena } from '../device/arena.ts';
import type { GroupedEntry } from '../device/dispatch.ts';
import { encodePass } from '../device/dispatch.ts';
import { BufferUsage, TextureUsage } from '../device/flags.ts';
import { linearDispatch, linearEntry, program } from '../device/pipelines.ts';
import { ceilDiv, roundUp } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Binding, BufferBinding } from '../wgsl/shader.ts';
import { type BoundBuffer, type Resource, sizeOf, type Target } from './target.ts';

const THREADS = 256;

/** For a buffer that was made for kernels alone, and cannot be the source of a copy command. */
const COPY = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> destination: array<u32>;
@group(0) @binding(1) var<storage, read> source: array<u32>;
${linearEntry(THREADS)}
  let i = group * ${THREADS} + lane;
  if (i < arrayLength(&destination)) { destination[i] = source[i]; }
}`;

/** The records, and copies of the resources that a kernel may write, which stand in for the caller's. */
export class Scratch {
  readonly records: GPUBuffer;
  /** By the name of the binding. */
  readonly copies = new Map<string, Resource>();

  constructor(
    private readonly arena: Arena,
    private readonly target: Target,
    recordBytes: number,
    private readonly host?: BufferBinding,
  ) {
    const { entry, resources } = target.launch;
    const shared = host ? sizeOf(resources.get(host.name) as BoundBuffer) : 0;
    // A struct takes a multiple of its alignment, even where its last member does not.
    this.records = arena.buffer(recordBytes + roundUp(shared, 4), undefined, 'trace records');
    for (const binding of entry.resources) {
      const resource = resources.get(binding.name)!;
      if (binding.name === host?.name)
        this.copies.set(host.name, { buffer: this.records, offset: recordBytes, size: shared });
      else if (!isWritable(binding)) continue;
      else if ('buffer' in resource) this.copies.set(binding.name, { buffer: arena.buffer(sizeOf(resource)) });
      else if ('texture' in resource) this.copies.set(binding.name, { texture: this.#twin(binding, resource.texture) });
    }
  }

  /** What the kernel's own bindings are given. */
  entries(): GroupedEntry[] {
    const { entry, resources } = this.target.launch;
    return entry.resources.map((binding) => {
      const { name } = binding;
      const resource =
        name === this.host?.name ? { buffer: this.records } : (this.copies.get(name) ?? resources.get(name)!);
      return { ...binding, resource: bindable(binding, resource) };
    });
  }

  /** Gives each copy the contents of its original. */
  restore(encoder: GPUCommandEncoder): void {
    const { device } = this.arena;
    for (const [name, copy] of this.copies) {
      const original = this.target.launch.resources.get(name)!;
      if ('texture' in copy && 'texture' in original && original.texture.usage & TextureUsage.COPY_SRC) {
        const { width, height, depthOrArrayLayers } = copy.texture;
        encoder.copyTextureToTexture(original, copy, [width, height, depthOrArrayLayers]);
      } else if ('buffer' in copy && 'buffer' in original) {
        const { buffer, offset = 0 } = original;
        const size = sizeOf(copy);
        if (buffer.usage & BufferUsage.COPY_SRC)
          encoder.copyBufferToBuffer(buffer, offset, copy.buffer, copy.offset ?? 0, size);
        else {
          const copier = program(device, 'copy words', () => COPY);
          encodePass(encoder, [
            linearDispatch(device, copier, [copy, { buffer, offset, size }], ceilDiv(size, 4 * THREADS)),
          ]);
        }
      }
    }
  }

  #twin({ name, type }: Binding, original: GPUTexture): GPUTexture {
    const { width, height, depthOrArrayLayers, format, dimension, usage } = original;
    if (type.kind === 'texture' && type.access !== 'write' && !(usage & TextureUsage.COPY_SRC)) {
      throw new GpuMemoryError(`${name} is read and written, so a trace must copy it: give its texture COPY_SRC usage`);
    }
    return this.arena.texture({
      size: [width, height, depthOrArrayLayers],
      format,
      dimension,
      usage: TextureUsage.STORAGE_BINDING | TextureUsage.COPY_DST | TextureUsage.COPY_SRC,
    });
  }
}

const isWritable = (binding: Binding): boolean =>
  binding.kind === 'buffer'
    ? binding.usage === 'read_write'
    : binding.type.kind === 'texture' && binding.type.access?.endsWith('write') === true;

export function bindable({ type }: Binding, resource: Resource): GPUBindingResource {
  if ('sampler' in resource) return resource.sampler;
  if ('buffer' in resource) return { buffer: resource.buffer, offset: resource.offset ?? 0, size: sizeOf(resource) };
  const name = type.kind === 'texture' ? type.name : '';
  const dimension = /(\dd|cube)(_array)?$/.exec(name)?.[0].replace('_', '-') as GPUTextureViewDimension | undefined;
  return resource.texture.createView({ dimension, ...(name.includes('storage') && { mipLevelCount: 1 }) });
}
