import type { Dispatch } from '../../device/dispatch.ts';
import { limitsOf } from '../../device/limits.ts';
import { ceilDiv } from '../../layout/arithmetic.ts';
import { ArgumentError } from '../../layout/errors.ts';
import { requireOptions } from '../../layout/given.ts';

type Size = number | readonly [x: number, y?: number, z?: number];

/** `threads` is rounded up to whole workgroups. */
export type Grid = { readonly workgroups: Size } | { readonly threads: Size };

export function workgroupsOf(device: GPUDevice, grid: Grid, workgroupSize: readonly number[]): Dispatch['workgroups'] {
  requireOptions('a grid', grid, ['threads', 'workgroups']);
  const { threads, workgroups }: { threads?: Size; workgroups?: Size } = grid ?? {};
  if ((threads === undefined) === (workgroups === undefined)) {
    throw new ArgumentError('a grid needs either threads or workgroups, as in { threads: [x, y] }');
  }
  const size = [threads ?? workgroups].flat();
  const isCount = (given: unknown): given is number => Number.isInteger(given) && (given as number) >= 0;
  if (size.length < 1 || size.length > 3 || !size.every(isCount)) {
    throw new ArgumentError(`a grid is 1 to 3 whole numbers, not [${size.map(String).join(', ')}]`);
  }

  const [x = 1, y = 1, z = 1] =
    workgroups === undefined ? size.map((n, axis) => ceilDiv(n, workgroupSize[axis]!)) : size;
  const limit = limitsOf(device).workgroupsPerAxis;
  if (Math.max(x, y, z) > limit) {
    throw new ArgumentError(`a grid of [${x}, ${y}, ${z}] workgroups is past this device's limit of ${limit} an axis`);
  }
  return [x, y, z];
}
