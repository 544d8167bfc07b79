// What lies inside one element: its values, and the padding between them.
import { sum } from '../../../src/layout/arithmetic.ts';
import type { Span } from '../../../src/layout/errors.ts';
import { type ElementType, strideOf } from '../../../src/layout/types.ts';

export { pathAt } from '../../../src/layout/fields.ts';

/** The bytes of an element that hold values. */
export function valueBytes(type: ElementType): number {
  if (type.kind === 'struct') return sum(type.members.map((member) => valueBytes(member.type)));
  return 'element' in type ? (type.length ?? 0) * valueBytes(type.element) : type.size;
}

/** The runs of padding in the `size` bytes that an element takes, in order. Lazy: an array can have millions. */
export function* gapsOf(type: ElementType, size = strideOf(type), start = 0): Generator<Span> {
  if (type.kind === 'struct') {
    for (const [i, member] of type.members.entries()) {
      const end = type.members[i + 1]?.offset ?? size;
      yield* gapsOf(member.type, end - member.offset, start + member.offset);
    }
    return;
  }
  if ('element' in type && valueBytes(type) < type.size) {
    for (let at = 0; at < type.size; at += type.stride) yield* gapsOf(type.element, type.stride, start + at);
  }
  if (size > type.size) yield { start: start + type.size, end: start + size };
}
