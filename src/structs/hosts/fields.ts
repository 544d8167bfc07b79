// What the writers of every host language share.
import { roundUp } from '../../layout/arithmetic.ts';
import { type ElementType, runtimeArrayOf, type ScalarName, strideOf, type StructType } from '../../layout/types.ts';
import { fixedSize } from '../outline.ts';
import { withParts } from '../rules.ts';

/** Gives each name a spelling that is no keyword, and no other name's. */
export function speller(keywords: string, names: readonly string[]): (name: string) => string {
  const reserved = new Set(keywords.split(/\s+/));
  const taken = new Set(names);
  const spellings = new Map(names.filter((name) => !reserved.has(name)).map((name) => [name, name]));
  return (name) => {
    let spelling = spellings.get(name) ?? name;
    if (!spellings.has(name)) while (reserved.has(spelling) || taken.has(spelling)) spelling += '_';
    spellings.set(name, spelling);
    taken.add(spelling);
    return spelling;
  };
}

/** A type as nested arrays of one scalar or struct. */
export interface Shape {
  readonly base: ScalarName | StructType;
  /** Outermost first. A vec3 in an array or a matrix gets a fourth lane, for its padding. */
  readonly lengths: readonly number[];
  readonly hasPaddingLane: boolean;
}

export function shapeOf(type: ElementType, size = type.size): Shape {
  if (type.kind === 'struct') return { base: type, lengths: [], hasPaddingLane: false };
  if (!('element' in type)) {
    return { base: (type.kind === 'atomic' ? type.scalar : type).name, lengths: [], hasPaddingLane: false };
  }
  const inner = shapeOf(type.element, type.stride);
  const hasPaddingLane = inner.hasPaddingLane || size > type.size;
  return { base: inner.base, lengths: [size / type.stride, ...inner.lengths], hasPaddingLane };
}

export interface Field {
  readonly name: string;
  readonly offset: number;
  /** Undefined for padding. */
  readonly type?: ElementType;
  readonly size: number;
}

/** A struct as C and Rust have it, with every byte in a field. */
export interface Mirror {
  readonly fields: readonly Field[];
  readonly size: number;
  /** The runtime-sized array, which cannot be a field. */
  readonly tail?: {
    readonly name: string;
    readonly offset: number;
    readonly element: ElementType;
    readonly stride: number;
  };
}

export function mirrorOf(type: StructType, keywords: string): Mirror {
  const runtime = runtimeArrayOf(type);
  const members = runtime ? type.members.slice(0, -1) : type.members;
  const names = type.members.map(({ name }) => name);
  const [spell, taken] = [speller(keywords, names), new Set(names)];
  // A host rounds a struct up to its scalars, though an array of f16 may start sooner.
  const size =
    runtime && members.some((member) => hasWords(member.type)) ? roundUp(runtime.offset, 4) : fixedSize(type);
  const fields: Field[] = [];
  let [end, gaps] = [0, 0];
  const padTo = (offset: number): void => {
    if (offset === end) return;
    while (taken.has(`_pad${gaps}`)) gaps++;
    fields.push({ name: `_pad${gaps++}`, offset: end, size: offset - end });
  };
  for (const member of members) {
    padTo(member.offset);
    fields.push({ name: spell(member.name), offset: member.offset, type: member.type, size: member.type.size });
    end = member.offset + member.type.size;
  }
  padTo(size);
  return { fields, size, tail: runtime && { ...runtime, name: names.at(-1)!, stride: strideOf(runtime.element) } };
}

const hasWords = (type: ElementType): boolean =>
  [...withParts([type])].some((part) => part.kind === 'atomic' || (part.kind === 'scalar' && part.size === 4));

/** The WGSL type, and what the host's type does not show. */
export function remarkOn(type: ElementType, size = type.size): string {
  const { base, hasPaddingLane } = shapeOf(type, size);
  return type.name + (base === 'f16' ? ', as bits' : '') + (hasPaddingLane ? '; each fourth lane is padding' : '');
}

/** Lines with their comments in one column. */
export function commented(lines: readonly (readonly [code: string, comment?: string])[]): string[] {
  const width = lines.reduce((most, [code, comment]) => Math.max(most, comment ? code.length : 0), 0);
  return lines.map(([code, comment]) => (comment ? `${code.padEnd(width)} // ${comment}` : code));
}
