import { ceilDiv } from '../layout/arithmetic.ts';
import type { Dispatch } from './dispatch.ts';
import { limitsOf } from './limits.ts';
import { perDevice } from './per-device.ts';

/** One of the library's own kernels: one entry point, with its bindings numbered from 0 in group 0. */
export interface Program {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

/** Each new expression is another kernel, and a program may build its expressions from changing numbers. */
const MAX_PROGRAMS = 1000;

const programs = perDevice(() => new Map<string, Program>());

/** Compiles once for each device and `name`, which must therefore tell apart every text that `source` can give. */
export function program(device: GPUDevice, name: string, source: () => string): Program {
  let found = programs(device).get(name);
  if (!found) {
    if (programs(device).size >= MAX_PROGRAMS) forgetPrograms(device);
    const module = device.createShaderModule({ label: name, code: source() });
    const pipeline = device.createComputePipeline({ label: name, layout: 'auto', compute: { module } });
    found = { pipeline, layout: pipeline.getBindGroupLayout(0) };
    programs(device).set(name, found);
  }
  return found;
}

/** After a failure: a second use of an invalid pipeline would not repeat the compiler's message. */
export const forgetPrograms = (device: GPUDevice): void => programs(device).clear();

/** Unrolls a loop in a kernel's text. Drivers keep an array in registers only where every index is a constant. */
export const times = (count: number, line: (i: number) => string, separator = '\n  '): string =>
  Array.from({ length: count }, (_, i) => line(i)).join(separator);

/**
 * Reads an element whose value goes unused if the index is past the end. A branch around each load would keep them
 * from being in flight together, and WGSL lets a read out of bounds end the thread.
 */
export const clampedLoad = (array: string, index: string): string =>
  `${array}[min(${index}, arrayLength(&${array}) - 1)]`;

/** Every binding of a buffer that a kernel writes must be writable, also one that it only reads. */
export const accessOf = (isWritten: boolean): string => (isWritten ? 'read_write' : 'read');

/** The head of an entry point for `linearDispatch`. It numbers its workgroups in `group` and their threads in `lane`. */
export const linearEntry = (threads: number): string => /* wgsl */ `
@compute @workgroup_size(${threads})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let group = id.y * grid.x + id.x;`;

/** At least `workgroups` workgroups, folded into rows where one axis cannot hold them. The kernel skips the excess. */
export function linearGrid(device: GPUDevice, workgroups: number): Dispatch['workgroups'] {
  const rows = ceilDiv(workgroups, limitsOf(device).workgroupsPerAxis);
  return [ceilDiv(workgroups, rows), rows, 1];
}

/** A dispatch on a `linearGrid`. */
export function linearDispatch(
  device: GPUDevice,
  { pipeline, layout }: Program,
  bindings: readonly GPUBufferBinding[],
  workgroups: number,
): Dispatch {
  const entries = bindings.map((resource, binding) => ({ binding, resource }));
  return {
    pipeline,
    bindGroups: [device.createBindGroup({ layout, entries })],
    workgroups: linearGrid(device, workgroups),
  };
}
