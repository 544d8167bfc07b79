/** Everything that one dispatch needs, ready to be encoded any number of times. */
export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  /** By group number. */
  readonly bindGroups: readonly GPUBindGroup[];
  readonly workgroups: readonly [x: number, y: number, z: number];
  /** The bytes of the kernel's `var<immediate>`. */
  readonly immediates?: ArrayBuffer;
}

export interface GroupedEntry extends GPUBindGroupEntry {
  readonly group: number;
}

/** For a pipeline with `layout: 'auto'`. A group that is skipped gets an empty one. */
export function bindGroupsOf(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  entries: readonly GroupedEntry[],
): GPUBindGroup[] {
  return Array.from({ length: Math.max(0, ...entries.map(({ group }) => group + 1)) }, (_, group) =>
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(group),
      entries: entries.filter((entry) => entry.group === group),
    }),
  );
}

/** In a pass that already has its pipeline. */
export function encodeDispatch(pass: GPUComputePassEncoder, { bindGroups, immediates, workgroups }: Dispatch): void {
  bindGroups.forEach((bindGroup, group) => pass.setBindGroup(group, bindGroup));
  if (immediates) pass.setImmediates(0, immediates);
  pass.dispatchWorkgroups(...workgroups);
}

export const repeated = (dispatches: readonly Dispatch[], times: number): Dispatch[] =>
  Array.from({ length: times }, () => dispatches).flat();

export function encodePass(
  encoder: GPUCommandEncoder,
  dispatches: readonly Dispatch[],
  descriptor: GPUComputePassDescriptor = {},
): void {
  const pass = encoder.beginComputePass(descriptor);
  for (const dispatch of dispatches) {
    pass.setPipeline(dispatch.pipeline);
    encodeDispatch(pass, dispatch);
  }
  pass.end();
}
