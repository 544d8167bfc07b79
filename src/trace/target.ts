import { product } from '../layout/arithmetic.ts';
import { GpuMemoryError, type Span } from '../layout/errors.ts';
import type { LayoutData } from '../layout/layout.ts';
import { type ElementType, runtimeArrayOf, scalar, strideOf } from '../layout/types.ts';
import type { Triple } from '../protocol/results.ts';
import type { Overrides } from '../wgsl/constants.ts';
import { type EntryPoint, spanOf } from '../wgsl/shader.ts';
import { Accesses, isLocal, type Site } from './rewrite/accesses.ts';
import type { Variable } from './rewrite/references.ts';

export interface BoundBuffer extends GPUBufferBinding {
  /** How its elements lie, where they have rows. Accesses between the rows are findings. */
  readonly layout?: LayoutData;
  /** The bytes in the binding before the layout's first element. */
  readonly lead?: number;
}

export type Resource = BoundBuffer | { readonly texture: GPUTexture } | { readonly sampler: GPUSampler };

/** One dispatch of a kernel. */
export interface Launch {
  readonly entry: EntryPoint;
  readonly overrides?: Overrides;
  readonly workgroups: Triple;
  /** By the name of the binding. None of them is written to. */
  readonly resources: ReadonlyMap<string, Resource>;
  readonly immediates?: ArrayBuffer;
  /** The most iterations for one invocation. */
  readonly loopBudget?: number;
  /** Bindings that hold none of the caller's data. Their accesses are not followed. */
  readonly internal?: ReadonlySet<string>;
  /** Where to report a span of generated code. */
  readonly origin?: (span: Span) => Span;
}

/** The size and the shape of a variable that invocations share. */
export interface Memory {
  readonly bytes: number;
  /** Of its runtime-sized array, or 0. */
  readonly length: number;
  /** The bytes before the first element. */
  readonly lead: number;
  /** Slowest first. The last pitch is an element's stride. */
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
  /** A texture's mip levels. */
  readonly levels: number;
}

/** A launch, with all that can be known of its accesses before it runs. */
export class Target {
  readonly accesses: Accesses;
  readonly overrides: Overrides;
  readonly workgroups: Triple;
  readonly workgroupSize: Triple;
  readonly memories = new Map<Variable, Memory>();

  constructor(readonly launch: Launch) {
    const { entry, overrides = {}, resources } = launch;
    const missing = entry.resources.find(({ name }) => !resources.has(name));
    if (missing) throw new GpuMemoryError(`${entry.name} needs a resource for its binding ${missing.name}`);
    this.overrides = overrides;
    this.workgroups = launch.workgroups;
    this.workgroupSize = entry.workgroupSize(overrides);
    this.accesses = new Accesses(entry, overrides, launch.internal);
    for (const variable of this.accesses.references.variables) {
      if (isLocal(variable) || launch.internal?.has(variable.name)) continue;
      this.memories.set(variable, memoryOf(variable, resources.get(variable.name)));
    }
  }

  get invocations(): number {
    return product(this.workgroups) * product(this.workgroupSize);
  }

  /** The sites in memory that invocations share. */
  get shared(): Site[] {
    return this.accesses.sites.filter(({ variable }) => !isLocal(variable));
  }

  /** Where to report a site. */
  placeOf({ access }: Site): Span {
    return spanOf(this.launch.origin?.(access.node) ?? access.node);
  }

  /** What a site reads or writes. A texel counts as one scalar of its size. */
  typeAt({ access, variable }: Site): ElementType {
    if (!access.texture) return access.reference.type!;
    const size = this.memories.get(variable)!.pitches.at(-1)!;
    return { ...scalar('u32'), size, align: size };
  }

  /** A WGSL condition that a byte of a variable lies between rows or slices, or undefined if none does. */
  inPadding(variable: Variable, offset: string): string | undefined {
    const memory = this.memories.get(variable);
    if (!memory) return undefined;
    const { lead, shape, pitches } = memory;
    let within = `(${offset} - ${lead}u)`;
    const tests = shape.slice(1).flatMap((extent, axis) => {
      within = `${within} % ${pitches[axis]}u`;
      const used = extent * pitches[axis + 1]!;
      return used < pitches[axis]! ? `${within} >= ${used}u` : [];
    });
    return tests.length > 0 ? `(${offset} >= ${lead}u && (${tests.join(' || ')}))` : undefined;
  }
}

export const sizeOf = ({ buffer, offset = 0, size }: GPUBufferBinding): number => size ?? buffer.size - offset;

function memoryOf({ type }: Variable, resource: Resource | undefined): Memory {
  if (resource && 'texture' in resource) {
    const { width, height, depthOrArrayLayers: depth, format, mipLevelCount: levels } = resource.texture;
    const texel = texelBytes(format);
    const pitches = [height * width * texel, width * texel, texel];
    return { bytes: depth * pitches[0]!, length: 0, lead: 0, shape: [depth, height, width], pitches, levels };
  }
  const buffer = resource && 'buffer' in resource ? resource : undefined;
  const tail = type && runtimeArrayOf(type);
  const bytes = buffer && (tail || !type) ? sizeOf(buffer) : (type?.size ?? 0);
  const length = tail ? Math.floor((bytes - tail.offset) / strideOf(tail.element)) : 0;
  const sizes = { bytes, length, levels: 1 };
  if (buffer?.layout && buffer.layout.shape.length > 1) {
    return {
      ...sizes,
      shape: buffer.layout.shape,
      pitches: buffer.layout.pitches,
      lead: buffer.lead ?? tail?.offset ?? 0,
    };
  }
  const [shape, pitches] = tail ? [[length], [strideOf(tail.element)]] : [[], []];
  for (let inner = tail?.element ?? type; inner?.kind === 'array'; inner = inner.element) {
    shape.push(inner.length!);
    pitches.push(inner.stride);
  }
  return {
    ...sizes,
    lead: tail?.offset ?? 0,
    ...(shape.length > 0 ? { shape, pitches } : { shape: [1], pitches: [bytes] }),
  };
}

/** Formats such as rgba8unorm spell out their size. The packed ones and the depths take a word, or half of one. */
function texelBytes(format: GPUTextureFormat): number {
  const [, channels, bits] = /^([rgba]+)(8|16|32)[usf]/.exec(format) ?? [];
  return channels ? (channels.length * Number(bits)) / 8 : format === 'depth16unorm' ? 2 : 4;
}
