import type { ElementType, StructType } from '../../layout/types.ts';
import { commented, mirrorOf, remarkOn, shapeOf, speller } from './fields.ts';

const KEYWORDS = `abstract as async await become box crate do dyn enum extern final gen impl in macro match mod move mut
  priv pub ref Self self static super trait try type typeof unsafe unsized use virtual where yield`;

/** For Rust 1.77 and later. With no hidden padding, each struct can derive bytemuck's `Pod`. */
export function declareRust(structs: readonly StructType[]): string {
  const spell = speller(
    `${KEYWORDS} core u8 u16 usize`,
    structs.map(({ name }) => name),
  );

  function typeText(type: ElementType, size?: number): string {
    const { base, lengths } = shapeOf(type, size);
    const inner = typeof base !== 'string' ? spell(base.name) : base === 'f16' ? 'u16' : base;
    return lengths.reduceRight((element, length) => `[${element}; ${length}]`, inner);
  }

  function declare(struct: StructType): string {
    const name = spell(struct.name);
    const { fields, size, tail } = mirrorOf(struct, KEYWORDS);
    const assertion = (claim: string): string => `const _: () = assert!(core::mem::${claim});`;
    const fixed = [
      '#[repr(C)]',
      '#[derive(Clone, Copy, Debug)]',
      ...(fields.some((field) => /\p{Lu}/u.test(field.name)) ? ['#[allow(non_snake_case)]'] : []),
      `pub struct ${name} {`,
      ...commented(
        fields.map(({ name, type, size }) =>
          type ? [`    pub ${name}: ${typeText(type)},`, remarkOn(type)] : [`    pub ${name}: [u8; ${size}],`],
        ),
      ),
      '}',
      assertion(`size_of::<${name}>() == ${size}`),
      ...fields
        .filter(({ type }) => type)
        .map((field) => assertion(`offset_of!(${name}, ${field.name}) == ${field.offset}`)),
    ];
    const start = `${name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_')}_${tail?.name}_offset`.toUpperCase();
    const elements = tail && [
      `/// \`${struct.name}.${tail.name}\` is runtime-sized: its elements lie from here to the end of the buffer.`,
      `pub const ${start}: usize = ${tail.offset};`,
      `pub type ${name}Element = ${typeText(tail.element, tail.stride)}; // ${remarkOn(tail.element, tail.stride)}`,
      assertion(`size_of::<${name}Element>() == ${tail.stride}`),
    ];
    return [...(size > 0 ? fixed : []), ...(elements ?? [])].join('\n');
  }

  return `${structs.map(declare).join('\n\n')}\n`;
}
