// WGSL that moves typed values to and from raw words, at the offsets that the host's types give.
import { ArgumentError } from '../../layout/errors.ts';
import type { ElementType, ScalarType, StructType } from '../../layout/types.ts';

/** Raw words: WGSL to read the word that holds a byte offset, and to write it whole or some of its bits. */
export interface Words {
  get(at: string): string;
  set(at: string, word: string): string;
  setBits(at: string, word: string, bits: number): string;
}

/** Every type inside `type`, with itself. */
export function partsOf(type: ElementType): ElementType[] {
  if (type.kind === 'struct') return [type, ...type.members.flatMap((member) => partsOf(member.type))];
  return 'element' in type ? [type, ...partsOf(type.element)] : [type];
}

const hasAtomics = (type: ElementType): boolean => partsOf(type).some(({ kind }) => kind === 'atomic');
export const scalarsOf = (type: ElementType): ScalarType[] =>
  partsOf(type).flatMap((part) => (part.kind === 'scalar' ? part : part.kind === 'atomic' ? part.scalar : []));

/** The type of a loaded value. Atomics become plain, and 8- and 16-bit integers widen to 32 bits. */
export function valueType(type: ElementType): string {
  switch (type.kind) {
    case 'scalar':
      if (type.size === 8) throw new ArgumentError(`WGSL has no ${type.name}; cast the pointer to vec2u`);
      return type.name === 'f16' ? 'f16' : `${type.name[0]}32`;
    case 'atomic':
      return type.scalar.name;
    case 'struct':
      return hasAtomics(type) ? `${type.name}_value` : type.name;
    case 'vector':
      return `vec${type.length}<${valueType(type.element)}>`;
    case 'matrix':
      return type.name;
    case 'array':
      return `array<${valueType(type.element)}, ${type.length}>`;
  }
}

export const declareStruct = (type: StructType): string =>
  `struct ${valueType(type)} { ${type.members.map((member) => `${member.name}: ${valueType(member.type)}`).join(', ')} }`;

type Statement = (scalar: ScalarType, value: string, at: string) => string;

function forEachScalar(type: ElementType, value: string, at: string, statement: Statement, depth = 0): string {
  const inner = (part: ElementType, path: string, offset: string | number): string =>
    forEachScalar(part, value + path, `${at} + ${offset}`, statement, depth + 1);
  if (type.kind === 'scalar') return statement(type, value, `(${at})`);
  if (type.kind === 'atomic') return statement(type.scalar, value, `(${at})`);
  if (type.kind === 'struct') return type.members.map((m) => inner(m.type, `.${m.name}`, m.offset)).join(' ');
  if (type.kind !== 'array') {
    return Array.from({ length: type.length! }, (_, i) => inner(type.element, `[${i}]`, i * type.stride)).join(' ');
  }
  const k = `k${depth}`;
  return `for (var ${k} = 0u; ${k} < ${type.length}; ${k}++) { ${inner(type.element, `[${k}]`, `${k} * ${type.stride}`)} }`;
}

/** Statements that set the variable `value` from the bytes at `at`. */
export const decode = (type: ElementType, value: string, at: string, words: Pick<Words, 'get'>): string =>
  forEachScalar(type, value, at, (scalar, target, byte) => {
    if (scalar.name === 'f16') return `${target} = bitcast<vec2<f16>>(${words.get(byte)})[${byte} % 4 / 2];`;
    const word = `bitcast<${valueType(scalar)}>(${words.get(byte)})`;
    return `${target} = ${scalar.size === 4 ? word : `extractBits(${word}, ${byte} % 4 * 8, ${scalar.size * 8})`};`;
  });

/** Statements that write the scalars of `value` at `at`, and no other bits. */
export const encode = (type: ElementType, value: string, at: string, words: Words): string =>
  forEachScalar(type, value, at, (scalar, source, byte) => {
    const word = `bitcast<u32>(${scalar.name === 'f16' ? `vec2(${source}, 0)` : source})`;
    return scalar.size === 4 ? words.set(byte, word) : words.setBits(byte, word, scalar.size * 8);
  });
