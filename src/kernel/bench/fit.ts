import { SettingError } from '../../formats/run-settings.ts';
import { product } from '../../layout/arithmetic.ts';
import { SourceError } from '../../layout/errors.ts';
import { formatBytes, formatNumber } from '../../layout/units.ts';
import type { RunPlan } from '../../plan/plan.ts';
import { bytesOfTexture } from '../../plan/textures.ts';
import { isStorage } from '../../wgsl/shader.ts';

/** Even with every invocation returning at once, a GPU needs about a second for this many. */
const MAX_INVOCATIONS = 2 ** 36;
/** The guard numbers workgroups in a u32. */
const MAX_WORKGROUPS = 2 ** 31;

/** Why this device cannot run a plan, if it cannot. What the user wrote is blamed before what was guessed from it. */
export function misfitOf({ limits }: GPUDevice, plan: RunPlan): SourceError | undefined {
  const [grid, binding] = [gridMisfit(limits, plan), bindingMisfit(limits, plan)];
  return binding instanceof SettingError ? binding : (grid ?? binding);
}

function gridMisfit(limits: GPUSupportedLimits, plan: RunPlan): SourceError | undefined {
  const { kernel, workgroups, workgroupSize } = plan;
  const past = (limit: string): SourceError => {
    const message = `[${workgroups.join(', ')}] workgroups is past ${limit}`;
    const key = ['workgroups', 'threads'].find((name) => kernel.settings.has([name]));
    return key ? kernel.settings.mistake([key], message) : SourceError.at(kernel.entry.span, message);
  };
  const perAxis = limits.maxComputeWorkgroupsPerDimension;
  if (Math.max(...workgroups) > perAxis) return past(`this device's limit of ${formatNumber(perAxis)} an axis`);
  const most = Math.min(MAX_WORKGROUPS, MAX_INVOCATIONS / product(workgroupSize));
  return product(workgroups) > most ? past('the limit of 2^31 workgroups and 2^36 invocations') : undefined;
}

function bindingMisfit(limits: GPUSupportedLimits, { kernel, buffers, textures }: RunPlan): SourceError | undefined {
  const { entry, settings } = kernel;
  const tooLarge = (name: string, message: string): SourceError =>
    settings.has(['buffers', name])
      ? settings.mistake(['buffers', name], message)
      : SourceError.at(entry.bindings.find((binding) => binding.name === name)!.span, `${name}: ${message}`);

  const storageBytes = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  const sizes = [
    ...buffers.map(({ report }) => ({
      ...report,
      most: isStorage(report) ? storageBytes : limits.maxUniformBufferBindingSize,
    })),
    ...textures.map((texture) => ({ name: texture.name, bytes: bytesOfTexture(texture), most: storageBytes })),
  ];
  for (const { name, bytes, most } of sizes) {
    if (bytes <= most) continue;
    return tooLarge(name, `${formatBytes(bytes)} is past this device's limit of ${formatBytes(most)} for one binding`);
  }
  for (const { name, viewDimension, size } of textures) {
    const most = largestTexture(limits, viewDimension);
    if (most.some((limit, axis) => size[axis]! > limit)) {
      return tooLarge(name, `a texture of ${size.join(' × ')} is past this device's limit of ${most.join(' × ')}`);
    }
  }
  return undefined;
}

function largestTexture(limits: GPUSupportedLimits, dimension: GPUTextureViewDimension): number[] {
  const { maxTextureDimension1D: line, maxTextureDimension2D: side, maxTextureDimension3D: edge } = limits;
  if (dimension === '1d') return [line];
  return dimension === '3d' ? [edge, edge, edge] : [side, side, limits.maxTextureArrayLayers];
}
