// An access to a struct, an array or a matrix is one access to each scalar or vector in it: its parts.

import { gcd, sum } from '../layout/arithmetic.ts';
import type { ElementType } from '../layout/types.ts';

export interface Part {
  readonly offset: number;
  readonly size: number;
}

const isWhole = (type: ElementType): boolean =>
  type.kind !== 'struct' && type.kind !== 'array' && type.kind !== 'matrix';

export function partsOf(type: ElementType, offset = 0): Part[] {
  if (type.kind === 'struct') return type.members.flatMap((member) => partsOf(member.type, offset + member.offset));
  if (isWhole(type) || !('element' in type)) return [{ offset, size: type.size }];
  return Array.from({ length: type.length! }, (_, i) => partsOf(type.element, offset + i * type.stride)).flat();
}

export const dataBytesOf = (type: ElementType): number => sum(partsOf(type).map(({ size }) => size));

/** The largest number that divides the offset of every part. */
export function spacingOf(type: ElementType): number {
  if (type.kind === 'struct') return type.members.reduce((all, it) => gcd(all, gcd(it.offset, spacingOf(it.type))), 0);
  return isWhole(type) || !('element' in type) ? 0 : gcd(type.stride, spacingOf(type.element));
}

/** WGSL that runs `code` for each part, given its type and expressions for its offset and its value. */
export function forEachPart(
  type: ElementType,
  offset: string,
  value: string,
  code: (type: ElementType, offset: string, value: string) => string,
  depth = 0,
): string {
  if (type.kind === 'struct') {
    return type.members
      .map((member) =>
        forEachPart(member.type, `${offset} + ${member.offset}u`, `${value}.${member.name}`, code, depth),
      )
      .join('\n');
  }
  if (isWhole(type) || !('element' in type)) return code(type, offset, value);
  const i = `i${depth}`;
  const inner = forEachPart(type.element, `${offset} + ${i} * ${type.stride}u`, `${value}[${i}]`, code, depth + 1);
  return `for (var ${i} = 0u; ${i} < ${type.length}u; ${i}++) { ${inner} }`;
}
