import { product } from '../../layout/arithmetic.ts';
import { SourceError } from '../../layout/errors.ts';
import { formatBytes, formatNumber } from '../../layout/units.ts';
import type { RunPlan } from '../../plan/plan.ts';

/** Even with every invocation returning at once, a GPU needs about a second for this many. */
const MAX_INVOCATIONS = 2 ** 36;
/** The guard numbers workgroups in a u32. */
const MAX_WORKGROUPS = 2 ** 31;

/** Why this device cannot run a plan, if it cannot. */
export function misfitOf(
  { limits }: GPUDevice,
  { kernel, workgroups, workgroupSize, buffers }: RunPlan,
): SourceError | undefined {
  const { entry, settings } = kernel;
  for (const { report } of buffers) {
    const most = report.usage === 'uniform' ? limits.maxUniformBufferBindingSize : limits.maxStorageBufferBindingSize;
    if (report.bytes <= Math.min(most, limits.maxBufferSize)) continue;
    const message = `${formatBytes(report.bytes)} is past this device's limit of ${formatBytes(Math.min(most, limits.maxBufferSize))} for one binding`;
    const { span } = entry.bindings.find(({ name }) => name === report.name)!;
    return settings.has(['buffers', report.name])
      ? settings.mistake(['buffers', report.name], message)
      : SourceError.at(span, `${report.name}: ${message}`);
  }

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
