import type { Commands } from '../device/commands.ts';
import { streamOf } from '../device/stream.ts';
import { sum } from '../layout/arithmetic.ts';
import { ArgumentError, SourceError } from '../layout/errors.ts';
import { describeGiven, requireOptions } from '../layout/given.ts';
import type { DataPitches } from '../layout/pitches.ts';
import type { ElementType } from '../layout/types.ts';
import { type Access, schedule } from '../memory/allocation.ts';
import type { DevicePtr } from '../memory/device-ptr.ts';
import type { AnyLocalMemory } from '../memory/local-memory.ts';
import type { AnyDeviceMemory } from '../memory/memory.ts';
import type { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import type { Overrides } from '../wgsl/constants.ts';
import { type Binding, type BufferBinding, type EntryPoint, Shader } from '../wgsl/shader.ts';
import { compilerErrors } from './compile.ts';
import { type Argument, ArgumentReader, asMemory } from './launch/arguments.ts';
import {
  bind,
  cluster,
  encodeImmediate,
  needsScratch,
  plainRange,
  type Range,
  requireNoAliases,
} from './launch/bindings.ts';
import { type Call, checkFault, encodeParams, link, NO_FAULT } from './launch/call.ts';
import { describe, type DescribedLaunch } from './launch/describe.ts';
import { type Grid, workgroupsOf } from './launch/grid.ts';
import { canFault, inOwnSource, undeclaredNames } from './launch/source.ts';

export interface KernelOptions {
  /** Needed where the source has several compute entry points. */
  readonly entry?: string;
  readonly overrides?: Overrides;
}

export type KernelArgument =
  | DevicePtr<ElementType, Access>
  | AnyDeviceMemory
  | DataPitches
  | AnyLocalMemory
  | ScalarOrPointer
  | GPUBindingResource
  | ImmediateValue;

/** For a `var<immediate>`: a value of its type. */
type ImmediateValue = number | readonly ImmediateValue[] | { readonly [member: string]: ImmediateValue };

export type KernelArguments = Readonly<Record<string, KernelArgument>>;

/** One of WebGPU's own objects, or a range of a buffer. A typed array has a `buffer` too. */
const isResource = (value: unknown): value is GPUBindingResource =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value) && ('label' in value || 'buffer' in value);

/** The kernel as compiled for one set of argument types and one way of sharing bindings. */
interface Variant {
  readonly module: GPUShaderModule;
  readonly pipeline: GPUComputePipeline;
  readonly layouts: readonly GPUBindGroupLayout[];
  /** Whether the device has accepted a launch of it. */
  proven?: boolean;
}

/**
 * A compute entry point that takes the memory types as arguments. An argument named like one of the shader's
 * bindings is bound there. Any other gives the kernel accessors that start with its name, such as `src_load(y, x)`.
 */
export class Kernel {
  readonly #entry: EntryPoint;
  readonly #bindings: readonly Binding[];
  readonly #immediate?: BufferBinding;
  /** Those of the whole module, which this entry point may not use. */
  readonly #declared: ReadonlySet<string>;
  readonly #firstBinding: number;
  readonly #overrides: Overrides;
  readonly #constants: Record<string, number>;
  readonly #reader: ArgumentReader;
  readonly #variants = new Map<string, Variant>();
  readonly workgroupSize: readonly [x: number, y: number, z: number];

  constructor(
    readonly device: GPUDevice,
    readonly source: string,
    options: KernelOptions = {},
  ) {
    if (typeof source !== 'string') throw new ArgumentError('a Kernel takes a device, and then a string of WGSL');
    requireOptions('a Kernel', options, ['entry', 'overrides']);
    const { entry, overrides = {} } = options;
    const shader = new Shader(source);
    if (shader.syntaxErrors.length > 0) throw new SourceError(shader.syntaxErrors);
    const [found, another] = shader.entryPoints.filter(({ name }) => entry === undefined || name === entry);
    if (!found || another) {
      throw new ArgumentError(
        `choose an entry among the compute entry points [${shader.entryPoints.map(({ name }) => name).join(', ')}]`,
      );
    }
    const keys = new Map(shader.overridesIn().map(({ name, key }) => [name, key]));
    this.#constants = Object.fromEntries(
      Object.entries(overrides).map(([name, value]) => {
        if (!keys.has(name)) throw new ArgumentError(`the shader has no override named ${name}`);
        return [keys.get(name)!, Number(value)];
      }),
    );
    const all = shader.bindingsIn();
    this.#entry = found;
    this.#overrides = overrides;
    this.#bindings = found.resources;
    this.#immediate = found.immediate;
    this.#declared = new Set(all.map(({ name }) => name));
    this.#firstBinding = Math.max(0, ...all.map(({ group, binding }) => (group === 0 ? binding + 1 : 0)));
    this.#reader = new ArgumentReader(undeclaredNames(found));
    this.workgroupSize = found.workgroupSize(overrides);
  }

  /** Runs the kernel in program order. It rejects if the device refuses it, or an accessor goes out of bounds. */
  async launch(grid: Grid, values: KernelArguments = {}): Promise<void> {
    const { device } = this;
    const call = this.#resolve(grid, values);
    const { workgroups, args, clusters, plain, immediates, ranges, allocations } = call;
    const key = JSON.stringify([
      args.map(({ signature }) => signature),
      clusters.map(({ name, cell }) => [name, cell]),
    ]);
    let report = NO_FAULT;
    const work = (commands: Commands): void => {
      const { pipeline, layouts } = this.#variant(key, call);
      const entries = layouts.map((): GPUBindGroupEntry[] => []);
      this.#bindings.forEach(({ group, binding }, i) => {
        const given = plain[i]!;
        entries[group]!.push({ binding, resource: 'allocation' in given ? bind(commands, given, ranges) : given });
      });
      const ours = [
        ...(args.length > 0 ? [encodeParams(commands, call)] : []),
        ...clusters.map((each) => bind(commands, each, ranges)),
        ...(canFault(args) ? [commands.exchange(NO_FAULT, (words) => (report = words.slice()))] : []),
      ];
      ours.forEach((resource, i) => entries[0]!.push({ binding: this.#firstBinding + i, resource }));
      const bindGroups = layouts.map((layout, group) => device.createBindGroup({ layout, entries: entries[group]! }));
      if (!workgroups.includes(0)) commands.dispatch({ pipeline, bindGroups, workgroups, immediates });
    };

    // What may yet be refused goes alone, so that it takes no other work with it. So does the caller's own resource.
    const routine =
      this.#variants.get(key)?.proven && allocations.length > 0 && plain.every((given) => 'allocation' in given);
    const scratch = sum(ranges.map((range) => (needsScratch(range, ranges) ? range.size : 0)));
    try {
      await (routine ? schedule(allocations, work, scratch) : streamOf(device).submit(work));
    } catch (error) {
      const variant = this.#variants.get(key);
      // A second use of an invalid pipeline would not repeat the compiler's message.
      this.#variants.delete(key);
      const problems = variant && !variant.proven ? await compilerErrors(variant.module) : [];
      if (problems.length > 0) (error as Error).cause = inOwnSource(new SourceError(problems), link(call).locate);
      throw error;
    }
    const variant = this.#variants.get(key);
    if (variant) variant.proven = true;

    checkFault(call, report);
  }

  /**
   * Describes a launch without running it, for the tools that time and trace kernels.
   * @internal
   */
  async describe(grid: Grid, values: KernelArguments = {}): Promise<DescribedLaunch> {
    return describe(this.device, this.#resolve(grid, values));
  }

  #resolve(grid: Grid, values: KernelArguments): Call {
    const { device } = this;
    const workgroups = workgroupsOf(device, grid, this.workgroupSize);
    const names = Object.keys(values).filter((name) => !this.#declared.has(name));
    const args = names.map((name) => this.#readArgument(name, values[name]));
    const clusters = cluster(
      device,
      args.flatMap(({ range }) => range ?? []),
    );
    const plain = this.#bindings.map((binding) => this.#readBinding(binding, this.#valueFor(binding, values)));
    const immediates = this.#immediate && encodeImmediate(this.#immediate, this.#valueFor(this.#immediate, values));
    const ranges = [...clusters, ...plain.filter((resource) => 'allocation' in resource)];
    requireNoAliases(ranges);
    const allocations = [...ranges, ...args.flatMap(({ pointee }) => pointee ?? [])].map(
      ({ allocation }) => allocation,
    );
    const stranger = allocations.find((allocation) => allocation.device !== device);
    if (stranger) throw new ArgumentError(`"${stranger.name}" is on another device than the kernel`);
    const kernel = { entry: this.#entry, overrides: this.#overrides, firstBinding: this.#firstBinding };
    return { kernel, workgroups, names, args, clusters, plain, immediates, ranges, allocations };
  }

  #readArgument(name: string, value: unknown): Argument {
    const argument = this.#reader.read(name, value);
    if (argument.params.some((word) => word >= 2 ** 32)) {
      throw new ArgumentError(`${name} has an extent or a pitch past 2^32, which WGSL cannot hold`);
    }
    return argument;
  }

  #valueFor({ name }: Binding, values: KernelArguments): unknown {
    if (values[name] !== undefined) return values[name];
    throw new ArgumentError(`kernel ${this.#entry.name} needs an argument for binding ${name}`);
  }

  #readBinding(binding: Binding, value: unknown): Range | GPUBindingResource {
    const memory = asMemory(binding.name, value);
    if (memory && binding.kind === 'buffer') return plainRange(this.device, binding, memory);
    if (isResource(value)) return value;
    const wanted = binding.kind === 'buffer' ? 'device memory or a GPUBuffer' : 'a texture or sampler';
    throw new ArgumentError(`binding ${binding.name} takes ${wanted}, not ${describeGiven(value)}`);
  }

  #variant(key: string, call: Call): Variant {
    let variant = this.#variants.get(key);
    if (!variant) {
      const { name: label } = this.#entry;
      const module = this.device.createShaderModule({ label, code: link(call).text });
      const pipeline = this.device.createComputePipeline({
        label,
        layout: 'auto',
        compute: { module, entryPoint: label, constants: this.#constants },
      });
      const length = Math.max(call.args.length > 0 ? 1 : 0, ...this.#bindings.map(({ group }) => group + 1));
      variant = { module, pipeline, layouts: Array.from({ length }, (_, group) => pipeline.getBindGroupLayout(group)) };
      this.#variants.set(key, variant);
    }
    return variant;
  }
}
