import { SettingError } from '../../formats/run-settings.ts';
import { product } from '../../layout/arithmetic.ts';
import { SourceError } from '../../layout/errors.ts';
import { formatBytes, formatNumber } from '../../layout/units.ts';
import type { RunPlan } from '../../plan/plan.ts';
import { bytesOfTexture } from '../../plan/textures.ts';

/** Even with every invocation returning at once, a GPU needs about a second for this many. */
const MAX_INVOCATIONS = 2 ** 36;
/** The guard numbers workgroups in a u32. */
const MAX_WORKGROUPS = 2 ** 31;

/** Why this device cannot run a plan, if it cannot. What the user wrote is blamed before what was guessed from it. */
export function misfitOf({ limits }: GPUDevice, plan: RunPlan): SourceError | undefined {
  const [grid, binding] = [gridMisfit(limits, plan), bindingMisfit(limits, plan)];
  return binding instanceof SettingError ? binding : (grid ?? binding);
}

function gridMisfit(
  limits: GPUSupportedLimits,
  { kernel, workgroups, workgroupSize }: RunPlan,
): SourceError | undefined {
  const { entry, settings } = kernel;
  const grid = `[${workgroups.join(', ')}] workgroups`;
  const perAxis = limits.maxComputeWorkgroupsPerDimension;
  let message;
  if (Math.max(...workgroups) > perAxis)
    message = `${grid} is past this device's limit of ${formatNumber(perAxis)} an axis`;
  else if (product(workgroups) > Math.min(MAX_WORKGROUPS, MAX_INVOCATIONS / product(workgroupSize))) {
    message = `${grid} is past the limit of 2^31 workgroups and 2^36 invocations`;
  } else return undefined;
  const key = ['workgroups', 'threads'].find((name) => settings.has([name]));
  return key ? settings.mistake([key], message) : SourceError.at(entry.span, message);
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
      most: report.usage === 'uniform' ? limits.maxUniformBufferBindingSize : storageBytes,
    })),
    ...textures.map((texture) => ({ name: texture.name, bytes: bytesOfTexture(texture), most: storageBytes })),
  ];
  for (const { name, bytes, most } of sizes) {
    if (bytes > most)
      return tooLarge(
        name,
        `${formatBytes(bytes)} is past this device's limit of ${formatBytes(most)} for one binding`,
      );
  }
  for (const { name, viewDimension, size } of textures) {
    const { maxTextureDimension1D: line, maxTextureDimension2D: side, maxTextureDimension3D: edge } = limits;
    const most =
      viewDimension === '1d'
        ? [line]
        : viewDimension === '3d'
          ? [edge, edge, edge]
          : [side, side, limits.maxTextureArrayLayers];
    if (most.some((limit, axis) => size[axis]! > limit)) {
      return tooLarge(name, `a texture of ${size.join(' × ')} is past this device's limit of ${most.join(' × ')}`);
    }
  }

  return undefined;
}
