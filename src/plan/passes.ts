// The buffers and textures that passes share by name.
import type { RunBlock } from '../formats/run-block.ts';
import { own } from '../formats/run-settings.ts';
import { product } from '../layout/arithmetic.ts';
import { runtimeArrayOf } from '../layout/types.ts';
import type { Setting } from '../protocol/results.ts';
import type { Binding } from '../wgsl/shader.ts';
import { holding, type Kernel } from './kernels.ts';
import type { RunPlan } from './plan.ts';

interface Shared {
  /** Of the binding that it was last given to. */
  readonly type?: string;
  /** What was guessed for it, by paths that start at its name. */
  readonly settings: readonly Setting[];
  /** What a pass left in it. */
  readonly written?: GPUBuffer;
}

export const sharedName = ({ bind }: Kernel, binding: string): string => own(bind, binding) ?? binding;

const typeOf = ({ type }: Binding): string => ('size' in type ? JSON.stringify(type) : 'texture');

export class SharedBuffers {
  readonly #all = new Map<string, Shared>();

  /** Where a later pass would reach further into an array than the first, all of them get the longer one. */
  constructor(plans: readonly RunPlan[]) {
    const lengths = new Map<string, number>();
    for (const { kernel, buffers, guesses } of plans) {
      for (const { name, layout } of buffers.map(({ report }) => report)) {
        if (!guesses.some(({ path }) => path[1] === name && /^(length|shape)$/.test(path[2] ?? ''))) continue;
        const [shared, value] = [sharedName(kernel, name), product(layout.shape)];
        if (value > (lengths.get(shared) ?? Infinity))
          this.#all.set(shared, { settings: [{ path: ['length'], value }] });
        lengths.set(shared, Math.max(value, lengths.get(shared) ?? 0));
      }
    }
  }

  /** Keeps what a pass was given, and what it wrote. */
  note({ kernel, guesses, textures }: RunPlan, outputOf: (binding: string) => GPUBuffer | undefined): void {
    for (const binding of kernel.entry.bindings) {
      const { name } = binding;
      const before = this.#all.get(sharedName(kernel, name));
      const format = textures.find((texture) => texture.name === name)?.format;
      const settings = [
        ...this.#settingsFor(before, binding),
        ...guesses.flatMap(({ path: [key, buffer, ...path], value }) =>
          key === 'buffers' && buffer === name ? { path, value } : [],
        ),
        ...(format ? [{ path: ['format'], value: format }] : []),
      ];
      const distinct = [...new Map(settings.map((setting) => [String(setting.path), setting])).values()];
      const written = outputOf(name) ?? before?.written;
      this.#all.set(sharedName(kernel, name), { type: typeOf(binding), settings: distinct, written });
    }
  }

  /** A pass with the sizes and values that were guessed for the earlier ones. */
  fit(kernel: Kernel): Kernel {
    const settings = kernel.entry.bindings.flatMap((binding) =>
      this.#settingsFor(this.#all.get(sharedName(kernel, binding.name)), binding)
        .filter(({ path }) => path[0] !== 'format' || !('format' in binding.type && binding.type.format))
        .map(({ path, value }) => ({ path: ['buffers', binding.name, ...path], value })),
    );
    return holding(kernel, settings);
  }

  /** A plan that starts from what the earlier passes wrote, but for any buffer that its own pass fills. */
  preset(plan: RunPlan, block: RunBlock): RunPlan {
    const { kernel, buffers, textures } = plan;
    const presetOf = (name: string): GPUBuffer | undefined => {
      const given = own(block.passes[kernel.pass!]!.buffers, name) ?? {};
      const isFilled = ['fill', 'value', 'file'].some((key) => key in given);
      return isFilled ? undefined : this.#all.get(sharedName(kernel, name))?.written;
    };
    return {
      ...plan,
      buffers: buffers.map((buffer) => ({ ...buffer, preset: presetOf(buffer.report.name) })),
      textures: textures.map((texture) => ({ ...texture, preset: presetOf(texture.name) })),
    };
  }

  /** Under another type, as when one pass sees atomics and the next plain numbers, only the size carries over. */
  #settingsFor(shared: Shared | undefined, binding: Binding): readonly Setting[] {
    if (!shared || shared.type === typeOf(binding)) return shared?.settings ?? [];
    const isArray = binding.kind === 'buffer' && shared.type !== 'texture' && runtimeArrayOf(binding.type);
    return isArray ? shared.settings.filter(({ path }) => path[0] === 'length' || path[0] === 'shape') : [];
  }
}
