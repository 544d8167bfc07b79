// A type's bytes as rows, with its nested types and its padding.
import { sum } from '../layout/arithmetic.ts';
import { type ElementType, type Member, runtimeArrayOf, type SequenceType } from '../layout/types.ts';
import type { Row } from '../protocol/structs.ts';

/** Past this, nested types are listed and not opened: a few lines of WGSL can nest billions of members. */
const MAX_OPEN_ROWS = 1000;
/** A matrix shows all its columns. */
const MAX_LISTED_ELEMENTS = 4;

const counted = new WeakMap<ElementType, number>();

/** The bytes of a type that hold values. A runtime-sized array counts as empty. */
export function valueBytes(type: ElementType): number {
  if (type.kind !== 'struct') return 'element' in type ? (type.length ?? 0) * valueBytes(type.element) : type.size;
  if (!counted.has(type)) counted.set(type, sum(type.members.map((member) => valueBytes(member.type))));
  return counted.get(type)!;
}

/** A type's size, or its size up to the runtime-sized array that it ends in. */
export const fixedSize = (type: ElementType): number => runtimeArrayOf(type)?.offset ?? type.size;

/** The padding between a member's value and the next member, or `end`. */
export function paddingAfter(members: readonly Member[], index: number, end?: number): number {
  const { offset, type } = members[index]!;
  return (members[index + 1]?.offset ?? end ?? offset + type.size) - offset - type.size;
}

/** The scalar that a vector, a matrix or an array of them is made of, or else the struct. */
export const innermost = (type: ElementType): ElementType => ('element' in type ? innermost(type.element) : type);

/** @param end the struct's size, where it is known */
export function outlineMembers(members: readonly Member[], end?: number): Row[] {
  const outline = new Outline();
  outline.members(members, end, { depth: 0, path: '', offset: 0 });
  return outline.rows;
}

/** @param name what to call a type that is not a struct */
export const outline = (type: ElementType, name: string): Row[] =>
  type.kind === 'struct'
    ? outlineMembers(type.members, fixedSize(type))
    : outlineMembers([{ name, type, offset: 0, size: type.size, align: type.align }]);

type Position = Pick<Row, 'depth' | 'path' | 'offset'>;

class Outline {
  readonly rows: Row[] = [];
  #member = 0;

  members(members: readonly Member[], end: number | undefined, { depth, path, offset: origin }: Position): void {
    for (const [i, { name, type, offset, align }] of members.entries()) {
      if (depth === 0) this.#member = i;
      const at = { depth, path: path ? `${path}.${name}` : name, offset: origin + offset };
      this.#value(name, type, at, align);
      this.#padding(paddingAfter(members, i, end), { ...at, offset: at.offset + type.size });
    }
  }

  #value(name: string, type: ElementType, at: Position, align = type.align): void {
    const isOpenEnded = runtimeArrayOf(type) !== undefined;
    const isPlain = !isOpenEnded && innermost(type).kind !== 'struct' && valueBytes(type) === type.size;
    const opens = !isPlain && this.rows.length < MAX_OPEN_ROWS;
    this.rows.push({
      ...at,
      kind: opens ? 'group' : 'value',
      name,
      type: type.name,
      size: isOpenEnded ? undefined : type.size,
      align,
      stride: type.kind === 'array' || type.kind === 'matrix' ? type.stride : undefined,
      lane: isPlain ? innermost(type).size : undefined,
      member: this.#member,
    });
    const inside = { ...at, depth: at.depth + 1 };
    if (opens && type.kind === 'struct') this.members(type.members, fixedSize(type), inside);
    else if (opens && 'element' in type) this.#elements(type, inside);
  }

  #elements({ element, length, stride }: SequenceType, { depth, path, offset }: Position): void {
    const listed = element.kind === 'vector' && length && length <= MAX_LISTED_ELEMENTS ? length : 1;
    for (let i = 0; i < listed; i++) {
      const at = { depth, path: `${path}[${i}]`, offset: offset + i * stride };
      this.#value(`[${i}]`, element, at);
      this.#padding(stride - element.size, { ...at, offset: at.offset + element.size });
    }
    if (length === listed) return;
    const name = length === listed + 1 ? `[${listed}]` : `[${listed}…${length ? length - 1 : ''}]`;
    const size = length && (length - listed) * stride;
    const rest = { depth, name, path: path + name, offset: offset + listed * stride, size };
    this.rows.push({ ...rest, kind: 'rest', type: 'likewise', member: this.#member });
  }

  #padding(size: number, at: Position): void {
    if (size > 0) this.rows.push({ ...at, kind: 'padding', name: '', type: 'padding', size, member: this.#member });
  }
}
