import { own } from '../formats/run-settings.ts';
import { product } from '../layout/arithmetic.ts';
import { ValueError } from '../layout/errors.ts';
import { isScalarName, scalar } from '../layout/types.ts';
import { checkScalar } from '../layout/values.ts';
import type { Overrides } from '../wgsl/constants.ts';
import { attributeOf, type Node } from '../wgsl/syntax.ts';
import type { Kernel } from './kernels.ts';

/** The side of a workgroup of 64 invocations, by how many of its sides are open. */
const WORKGROUP_SIDES = [64, 8, 4];

export function givenOverrides({ entry, settings }: Kernel): Overrides {
  return Object.fromEntries(
    entry.overrides.flatMap(({ name, scalar: type }) => {
      const given = own(settings.values.overrides, name);
      try {
        if (given !== undefined && isScalarName(type)) checkScalar(scalar(type), given);
      } catch (error) {
        throw error instanceof ValueError ? settings.mistake(['overrides', name], error.message) : error;
      }
      return given === undefined ? [] : [[name, given]];
    }),
  );
}

/** Values for the open overrides that size the workgroup and its memory. The data flow starts from these. */
export function shapingOverrides({ entry }: Kernel, given: Overrides): Overrides {
  const { shader } = entry;
  const openIn = (nodes: readonly Node[]): string[] =>
    shader
      .overridesIn(nodes.flatMap((node) => shader.usedBy(node)))
      .filter(({ name, hasDefault }) => !hasDefault && !Object.hasOwn(given, name))
      .map(({ name }) => name);

  const sides = (attributeOf(entry.fn, 'workgroup_size') ?? [])
    .map((side) => openIn([side]))
    .filter((names) => names.length > 0);
  const forSides = Object.fromEntries(sides.flat().map((name) => [name, WORKGROUP_SIDES[sides.length - 1]!]));
  const invocations = product(entry.workgroupSize({ ...given, ...forSides }));
  const arrays = entry.declarations.flatMap((node) => (node.kind === 'gvar' && node.name.typeRef) || []);
  return { ...Object.fromEntries(openIn(arrays).map((name) => [name, invocations])), ...forSides };
}
