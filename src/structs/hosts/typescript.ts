import { type ElementType, runtimeArrayOf, type ScalarName, strideOf, type StructType } from '../../layout/types.ts';
import { fixedSize, paddingAfter } from '../outline.ts';
import { bytesText } from '../wording.ts';
import { commented, speller } from './fields.ts';

/** What WGSL allows as a struct's name and TypeScript does not, and the names that the declarations use. */
const KEYWORDS = `any Array at bigint boolean DataView i j in k length Math never number object RangeError string symbol
  undefined unknown value view void`;

const ACCESSORS: Partial<Record<ScalarName, string>> = { f32: 'Float32', i32: 'Int32', u32: 'Uint32', f16: 'Float16' };

const plus = (base: string, offset: number): string => (offset === 0 ? base : `${base} + ${offset}`);
const indexAt = (depth: number): string => 'ijk'[depth] ?? `i${depth}`;
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const accessorOf = (type: ElementType): string =>
  ACCESSORS[(type.kind === 'atomic' ? type.scalar : type).name as ScalarName]!;

/** For each struct, an interface for its values, and an object of the same name that reads and writes them. */
export function declareTypeScript(structs: readonly StructType[]): string {
  const spell = speller(
    KEYWORDS,
    structs.map(({ name }) => name),
  );

  function typeText(type: ElementType): string {
    if (type.kind === 'struct') return spell(type.name);
    if (!('element' in type)) return 'number';
    return type.kind === 'vector' ? `[${Array(type.length).fill('number').join(', ')}]` : `${typeText(type.element)}[]`;
  }

  function read(type: ElementType, base: string, offset: number, depth = 0): string {
    const at = plus(base, offset);
    if (type.kind === 'struct') return `${spell(type.name)}.read(view, ${at})`;
    if (!('element' in type)) return `view.get${accessorOf(type)}(${at}, true)`;
    const { element, length, stride } = type;
    if (type.kind === 'vector') {
      return `[${Array.from({ length: length! }, (_, i) => read(element, base, offset + i * stride)).join(', ')}]`;
    }
    const count = length ?? `Math.floor((view.byteLength - at${offset ? ` - ${offset}` : ''}) / ${stride})`;
    const i = indexAt(depth);
    return `Array.from({ length: ${count} }, (_, ${i}) => ${read(element, `${at} + ${i} * ${stride}`, 0, depth + 1)})`;
  }

  function write(type: ElementType, at: string, value: string, depth = 0): string {
    if (type.kind === 'struct') return `${spell(type.name)}.write(view, ${at}, ${value});`;
    if (!('element' in type)) return `view.set${accessorOf(type)}(${at}, ${value}, true);`;
    const i = indexAt(depth);
    const each = write(type.element, `${at} + ${i} * ${type.stride}`, `${value}[${i}]!`, depth + 1);
    return `for (let ${i} = 0; ${i} < ${type.length ?? `${value}.length`}; ${i}++) ${each}`;
  }

  function declare(struct: StructType): string {
    const { members, align } = struct;
    const name = spell(struct.name);
    const tail = runtimeArrayOf(struct);
    const fixed = fixedSize(struct);
    const size = tail ? `${name}.size(value.${members.at(-1)!.name}.length)` : `${name}.size`;
    return [
      `export interface ${name} {`,
      ...commented(members.map((member) => [`  ${member.name}: ${typeText(member.type)};`, member.type.name])),
      '}',
      '',
      `export const ${name} = {`,
      ...indented([
        tail
          ? `size: (length: number): number => Math.ceil((${plus(`length * ${strideOf(tail.element)}`, fixed)}) / ${align}) * ${align},`
          : `size: ${fixed},`,
        `align: ${align},`,
        `offsets: { ${members.map((member) => `${member.name}: ${member.offset}`).join(', ')} },`,
        `read: (view: DataView, at: number): ${name} => ({`,
        ...members.map((member) => `  ${member.name}: ${read(member.type, 'at', member.offset)},`),
        '}),',
        `write(view: DataView, at: number, value: ${name}): void {`,
        ...indented([
          `if (at + ${size} > view.byteLength) throw new RangeError(\`${name} needs \${${size}} bytes\`);`,
          ...members.flatMap(({ name: key, type }) =>
            type.kind !== 'vector' && 'length' in type && type.length
              ? `if (value.${key}.length !== ${type.length}) throw new RangeError('${name}.${key} has ${type.length} elements');`
              : [],
          ),
          ...members.flatMap((member, i) => {
            const padding = paddingAfter(members, i, fixed);
            const statement = write(member.type, plus('at', member.offset), `value.${member.name}`);
            return padding > 0 ? [statement, `// ${bytesText(padding)} of padding`] : statement;
          }),
        ]),
        '},',
      ]),
      '};',
    ].join('\n');
  }

  return `${structs.map(declare).join('\n\n')}\n`;
}
