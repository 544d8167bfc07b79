// The scalars inside an element, by the names that WGSL gives them.
import type { ElementType, ScalarType } from './types.ts';
import { leavesOf } from './values.ts';

export interface NamedField {
  /** What follows the element in an expression, such as `.velocity.y`. Empty for a scalar. */
  readonly name: string;
  readonly type: ScalarType;
  readonly offset: number;
}

/** The first `most` scalars of a type, in memory order. */
export function fieldsOf(element: ElementType, most = Infinity): NamedField[] {
  const fields: NamedField[] = [];
  for (const { type, offset } of leavesOf(element)) {
    if (fields.push({ name: pathAt(element, offset)!, type, offset }) >= most) break;
  }
  return fields;
}

/** The path to the scalar that holds a byte of an element, such as `.velocity.y`. Undefined in padding. */
export function pathAt(type: ElementType, byte: number): string | undefined {
  if (byte >= type.size) return undefined;
  const descend = (step: string, inner: ElementType, start: number): string | undefined => {
    const rest = pathAt(inner, byte - start);
    return rest === undefined ? undefined : step + rest;
  };
  if (type.kind === 'struct') {
    const member = type.members.findLast(({ offset }) => offset <= byte)!;
    return descend(`.${member.name}`, member.type, member.offset);
  }
  if (!('element' in type)) return '';
  const i = Math.floor(byte / type.stride);
  return descend(type.kind === 'vector' ? `.${'xyzw'[i]}` : `[${i}]`, type.element, i * type.stride);
}
