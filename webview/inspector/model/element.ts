import type { Span } from '../../../src/layout/errors.ts';
import { type ElementType, strideOf } from '../../../src/layout/types.ts';
import { valueBytes } from '../../../src/structs/outline.ts';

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
