import { GpuMemoryError } from '../layout/errors.ts';

/** The device refused some work, or ran out of memory. */
export class DeviceError extends GpuMemoryError {
  override readonly name = 'DeviceError';
}

const FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

/**
 * Runs `work` now, and rejects if the device refuses any of it. WebGPU itself would go on in silence.
 * The work must be synchronous, since a device has one stack of error scopes for all its users.
 */
export async function checked<T>(device: GPUDevice, work: () => T): Promise<T> {
  for (const filter of FILTERS) device.pushErrorScope(filter);
  let result: T;
  let errors: Promise<GPUError | null>[];
  try {
    result = work();
  } finally {
    errors = FILTERS.map(() => device.popErrorScope());
  }
  // Running out of memory comes first: it leaves invalid objects, whose uses fail validation.
  const [internal, exhausted, invalid] = await Promise.all(errors);
  if (exhausted) throw new DeviceError('the device is out of memory', { cause: exhausted });
  const error = internal ?? invalid;
  if (error) throw new DeviceError(error.message.trim());
  return result;
}
