import type { Inputs } from '../kernel/bench/inputs.ts';
import type { Launch, Resource } from './target.ts';

/** The dispatch that a plan describes, on the inputs that were made for it. */
export function launchOf(inputs: Inputs): Launch {
  const { kernel, overrides, workgroups, buffers } = inputs.plan;
  const resources = new Map<string, Resource>(inputs.resources);
  for (const { name, layout, offset } of buffers.map(({ report }) => report)) {
    resources.set(name, { ...(resources.get(name) as GPUBufferBinding), layout, lead: offset });
  }
  const { loopBudget } = kernel.settings.values;
  return { entry: kernel.entry, overrides, workgroups, resources, immediates: inputs.immediates, loopBudget };
}
