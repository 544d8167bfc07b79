import type { ElementType, ScalarName, StructType } from '../../layout/types.ts';
import { commented, mirrorOf, remarkOn, shapeOf, speller } from './fields.ts';

/** The keywords and macros of C and C++ that WGSL allows as names, and the types that the declarations use. */
const KEYWORDS = `alignas alignof and and_eq asm assert auto bitand bitor bool catch char char8_t char16_t char32_t class
  compl concept consteval constexpr constinit decltype delete do double enum explicit export extern float friend goto
  inline int int32_t linux long mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private
  protected public register restrict short signed size_t sizeof static static_assert template this thread_local throw try
  typedef typeid typename typeof typeof_unqual uint8_t uint16_t uint32_t union unix unsigned using virtual void volatile
  wchar_t xor xor_eq`;

const SCALARS: Partial<Record<ScalarName, string>> = { f32: 'float', i32: 'int32_t', u32: 'uint32_t', f16: 'uint16_t' };

/** For C11 and C++11 alike. */
export function declareC(structs: readonly StructType[]): string {
  const spell = speller(
    KEYWORDS,
    structs.map(({ name }) => name),
  );

  function variable(name: string, type: ElementType, size?: number): string {
    const { base, lengths } = shapeOf(type, size);
    // With `struct`, C++ finds the type even where a member has its name.
    const spelt = typeof base === 'string' ? SCALARS[base]! : `struct ${spell(base.name)}`;
    return `${spelt} ${name}${lengths.map((length) => `[${length}]`).join('')};`;
  }

  function declare(struct: StructType): string {
    const name = spell(struct.name);
    const { fields, size, tail } = mirrorOf(struct, KEYWORDS);
    const fixed = [
      `typedef struct ${name} {`,
      ...commented(
        fields.map(({ name, type, size }) =>
          type ? [`  ${variable(name, type)}`, remarkOn(type)] : [`  uint8_t ${name}[${size}];`],
        ),
      ),
      `} ${name};`,
      `static_assert(sizeof(${name}) == ${size}, "the size of ${name}");`,
      ...fields
        .filter(({ type }) => type)
        .map(
          (field) =>
            `static_assert(offsetof(${name}, ${field.name}) == ${field.offset}, "the offset of ${field.name}");`,
        ),
    ];
    const item = `${name}_${tail?.name}`;
    const elements = tail && [
      `// ${struct.name}.${tail.name} is runtime-sized: its elements lie from ${item}_offset to the end of the buffer.`,
      `enum { ${item}_offset = ${tail.offset} };`,
      `typedef ${variable(`${item}_element`, tail.element, tail.stride)} // ${remarkOn(tail.element, tail.stride)}`,
      `static_assert(sizeof(${item}_element) == ${tail.stride}, "the stride of ${tail.name}");`,
    ];
    return [...(size > 0 ? fixed : []), ...(elements ?? [])].join('\n');
  }

  const includes = ['assert', 'stddef', 'stdint'].map((header) => `#include <${header}.h>`).join('\n');
  return `${[includes, ...structs.map(declare)].join('\n\n')}\n`;
}
