import { own } from '../formats/run-block.ts';
import { ceilDiv, product } from '../layout/arithmetic.ts';
import { SourceError, ValueError } from '../layout/errors.ts';
import { isScalarName, runtimeArrayOf, scalar } from '../layout/types.ts';
import { checkScalar, isFloat } from '../layout/values.ts';
import type { Triple } from '../protocol/results.ts';
import type { Overrides } from '../wgsl/constants.ts';
import type { BufferBinding } from '../wgsl/shader.ts';
import { type Usage, usageOf } from '../wgsl/usage.ts';
import { type BufferPlan, givenShape, planBuffer } from './buffers.ts';
import type { Kernel } from './kernels.ts';

/** Everything about one dispatch of a kernel that can be settled without a device. */
export interface RunPlan {
  readonly kernel: Kernel;
  readonly overrides: Overrides;
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
  readonly buffers: readonly (BufferPlan & Usage)[];
  /** One line for each value that was guessed. */
  readonly assumed: readonly string[];
  /** Whether another `scale` gives another plan. */
  readonly scales: boolean;
}

/** @param scale where nothing sets the size of the job, it has 2^scale invocations */
export function planRun(kernel: Kernel, scale: number): RunPlan {
  const { entry, settings } = kernel;
  const assumed: string[] = [];
  const overrides = planOverrides(kernel, assumed);
  const workgroupSize = entry.workgroupSize(overrides);
  const bindings = entry.bindings.map((binding): BufferBinding => {
    if (binding.kind !== 'buffer') throw SourceError.at(binding.span, `${binding.name} is not a buffer`);
    return binding;
  });
  const shapes = bindings.flatMap((binding) => [givenShape(binding, settings) ?? []]).filter((shape) => shape.length);
  const rank = workgroupSize.findLastIndex((size, axis) => size > 1 || axis === 0) + 1;
  const given = settings.values.threads ?? settings.values.workgroups?.map((n, axis) => n * workgroupSize[axis]!);
  const threads = given ?? shapes[0]?.toReversed() ?? Array<number>(rank).fill(2 ** Math.floor(scale / rank));
  const [x = 1, y = 1, z = 1] = threads.map((n, axis) => ceilDiv(n, workgroupSize[axis]!));
  if (!given) assumed.push(`workgroups: [${x}, ${y}, ${z}]`);
  const buffers = bindings.map((binding) => ({
    ...usageOf(entry, binding),
    ...planBuffer(
      binding,
      settings,
      () => (assumed.push(`${binding.name}: length ${product(threads)}`), threads.toReversed()),
      (member, type) => {
        if (isFloat(type)) return { kind: 'random', min: 0, max: 1 };
        if (runtimeArrayOf(binding.type)) return { kind: 'random', min: 0, max: 15 };
        assumed.push(`${[binding.name, ...member].join('.')}: ${threads[0]}`);
        return { kind: 'values', values: [threads[0]!] };
      },
    ),
  }));
  return { kernel, overrides, workgroupSize, workgroups: [x, y, z], buffers, assumed, scales: !given && !shapes[0] };
}

function planOverrides({ entry, settings }: Kernel, assumed: string[]): Overrides {
  const values: [string, number | boolean][] = [];
  for (const { name, scalar: type, hasDefault } of entry.overrides) {
    const given = own(settings.values.overrides, name);
    try {
      if (given !== undefined && isScalarName(type)) checkScalar(scalar(type), given);
    } catch (error) {
      throw error instanceof ValueError ? settings.mistake(['overrides', name], error.message) : error;
    }
    if (given !== undefined) values.push([name, given]);
    else if (!hasDefault) {
      values.push([name, type === 'bool' ? 1 : 8]);
      assumed.push(`${name}: ${values.at(-1)![1]}`);
    }
  }
  return Object.fromEntries(values);
}
