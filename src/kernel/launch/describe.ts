import { Arena } from '../../device/arena.ts';
import { BufferUsage, DATA_USAGE } from '../../device/flags.ts';
import { streamOf } from '../../device/stream.ts';
import { ArgumentError, type Span } from '../../layout/errors.ts';
import type { LayoutData } from '../../layout/layout.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import { type Binding, type EntryPoint, Shader } from '../../wgsl/shader.ts';
import type { Range } from './bindings.ts';
import { type Call, checkFault, encodeParams, link, NO_FAULT } from './call.ts';
import { canFault, clusterName, FAULT, PARAMS, paramStarts } from './source.ts';

const USAGE = DATA_USAGE | BufferUsage.UNIFORM;

/** Memory that the caller passed, and where it lies in its binding. */
export interface BoundArgument {
  readonly name: string;
  /** Its own name, for a binding that the shader declares. Arguments in one buffer share a generated one. */
  readonly binding: string;
  /** The bytes in the binding before its first element. */
  readonly lead: number;
  readonly layout: LayoutData;
  readonly writes: boolean;
}

export type BoundResource =
  | (GPUBufferBinding & { readonly layout?: LayoutData; readonly lead?: number })
  | { readonly texture: GPUTexture }
  | { readonly sampler: GPUSampler };

/** One dispatch as plain WGSL and WebGPU resources. All earlier work of the library is on the queue. */
export interface DescribedLaunch extends Disposable {
  /** In the source as linked with its accessors. */
  readonly entry: EntryPoint;
  readonly overrides: Overrides;
  readonly workgroups: readonly [x: number, y: number, z: number];
  /** By the name of the binding. The library's memory is copied as it was at the call. Other resources are the caller's own. */
  readonly resources: ReadonlyMap<string, BoundResource>;
  readonly immediates?: ArrayBuffer;
  readonly arguments: readonly BoundArgument[];
  /** The bindings that hold the accessors' parameters and their fault report, and none of the caller's data. */
  readonly internal: ReadonlySet<string>;
  /** Where a span of the linked source is in the kernel's own. Undefined inside an accessor. */
  readonly locate: (span: Span) => Span | undefined;
  /** Given the words of `FAULT` after a dispatch, throws what `launch` would. */
  readonly checkFault: (words: Uint32Array) => void;
}

export async function describe(device: GPUDevice, call: Call): Promise<DescribedLaunch> {
  const { kernel, workgroups, args, clusters, plain } = call;
  const { text, locate } = link(call);
  const entry = new Shader(text).entryPoints.find(({ name }) => name === kernel.entry.name)!;

  const resources = new Map<string, BoundResource>();
  const bound: BoundArgument[] = [];
  const frozen: { binding: string; range: Range; layout?: LayoutData; lead?: number }[] = [];
  const add = (binding: string, range: Range, members: readonly Range[]): void => {
    const { offset } = range;
    const own = members.map(({ name, layout, writes, offset: start }) => ({
      name,
      binding,
      lead: start - offset,
      layout: layout!.toJSON(),
      writes,
    }));
    const { layout, lead } = own.length === 1 ? own[0]! : ({} as Partial<BoundArgument>);
    frozen.push({ binding, range, layout, lead });
    bound.push(...own);
  };
  kernel.entry.resources.forEach((binding, i) => {
    const given = plain[i]!;
    if ('allocation' in given) add(binding.name, given, [given]);
    else resources.set(binding.name, ownResource(binding, given));
  });
  clusters.forEach((each, i) => add(clusterName(i), each, each.members));

  const arena = new Arena(device);
  try {
    await streamOf(device).submit((commands) => {
      for (const { binding, range, ...shape } of frozen) {
        const buffer = arena.buffer(range.size, USAGE, range.name);
        commands.encoder.copyBufferToBuffer(range.allocation.buffer, range.offset, buffer, 0, range.size);
        resources.set(binding, { buffer, ...shape });
      }
      if (args.length === 0) return;
      const buffer = arena.buffer(4 * paramStarts(args).at(-1)!, USAGE);
      const params = encodeParams(commands, call);
      commands.encoder.copyBufferToBuffer(params.buffer, params.offset, buffer, 0, buffer.size);
      resources.set(PARAMS, { buffer });
      if (canFault(args)) resources.set(FAULT, { buffer: arena.buffer(NO_FAULT.byteLength) });
    });
  } catch (error) {
    arena[Symbol.dispose]();
    throw error;
  }
  return {
    entry,
    overrides: kernel.overrides,
    workgroups,
    resources,
    immediates: call.immediates,
    arguments: bound,
    internal: new Set([PARAMS, FAULT]),
    locate,
    checkFault: (words) => checkFault(call, words),
    [Symbol.dispose]: () => arena[Symbol.dispose](),
  };
}

function ownResource({ name, kind, type }: Binding, given: GPUBindingResource): BoundResource {
  if ('buffer' in given) return given;
  if (kind === 'buffer') return { buffer: given as GPUBuffer };
  if (type.kind !== 'texture') return { sampler: given as GPUSampler };
  if ('createView' in given) return { texture: given };
  throw new ArgumentError(`to time or trace a kernel, give binding ${name} the GPUTexture itself and not a view of it`);
}
