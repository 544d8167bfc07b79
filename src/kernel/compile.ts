import { DeviceError } from '../device/scope.ts';
import { type Problem, SourceError } from '../layout/errors.ts';
import type { Overrides } from '../wgsl/constants.ts';
import type { Stage } from '../wgsl/unshadow.ts';

export async function compilerErrors(module: GPUShaderModule): Promise<Problem[]> {
  const { messages } = await module.getCompilationInfo();
  return messages
    .filter(({ type }) => type === 'error')
    .map(({ offset, length, message }) => ({ start: offset, end: offset + length, message }));
}

/** Compiles a shader. The compiler's errors become a SourceError with spans in `code`. */
export async function compileModule(device: GPUDevice, code: string): Promise<GPUShaderModule> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const [refusal, problems] = await Promise.all([device.popErrorScope(), compilerErrors(module)]);
  if (problems.length > 0) throw new SourceError(problems);
  if (refusal) throw new DeviceError(refusal.message.trim());
  return module;
}

/** A refusal, such as of a workgroup that is too large for this device, is marked on the entry point's name. */
export async function compilePipeline(
  device: GPUDevice,
  module: GPUShaderModule,
  entry: Stage,
  overrides: Overrides,
): Promise<GPUComputePipeline> {
  const constants = Object.fromEntries(
    entry.overrides
      .filter(({ name }) => Object.hasOwn(overrides, name))
      .map(({ name, key }) => [key, Number(overrides[name])]),
  );
  try {
    return await device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module, entryPoint: entry.name, constants },
    });
  } catch (error) {
    // Dawn follows the cause with lines that trace its own calls.
    throw SourceError.at(entry.span, (error as Error).message.split(/\n+ - While /)[0]!.trim());
  }
}
