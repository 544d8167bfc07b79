/** Everything that one dispatch needs, ready to be encoded any number of times. */
export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  /** By group number. */
  readonly bindGroups: readonly GPUBindGroup[];
  readonly workgroups: readonly [x: number, y: number, z: number];
}

export const repeated = (dispatches: readonly Dispatch[], times: number): Dispatch[] =>
  Array.from({ length: times }, () => dispatches).flat();

export function encodePass(
  encoder: GPUCommandEncoder,
  dispatches: readonly Dispatch[],
  descriptor: GPUComputePassDescriptor = {},
): void {
  const pass = encoder.beginComputePass(descriptor);
  for (const { pipeline, bindGroups, workgroups } of dispatches) {
    pass.setPipeline(pipeline);
    bindGroups.forEach((bindGroup, group) => pass.setBindGroup(group, bindGroup));
    pass.dispatchWorkgroups(...workgroups);
  }
  pass.end();
}
