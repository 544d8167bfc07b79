// Random nested WGSL types, as text. Nothing here works out an offset.
import fc from 'fast-check';
import { openShaders } from '../../src/source/open.ts';
import { surveyOf } from '../../src/structs/survey.ts';

export const survey = (text: string, path = 'a.wgsl', options = {}) =>
  surveyOf(openShaders({ path, text }, options)[0]);

const lanes = fc.integer({ min: 2, max: 4 });
const sequence = (spell, length, element) => ({ spell, length, element });
const vector = (n, scalar) => sequence(() => `vec${n}<${scalar}>`, n, { scalar });

export function structs({ f16 = false } = {}) {
  const floats = fc.constantFrom(...(f16 ? ['f32', 'f16'] : ['f32']));
  const scalars = fc.oneof(floats, fc.constantFrom('u32', 'i32'));
  return fc.letrec((tie) => ({
    type: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      scalars.map((scalar) => ({ scalar })),
      fc.tuple(lanes, scalars).map(([n, scalar]) => vector(n, scalar)),
      fc.tuple(lanes, lanes, floats).map(([c, r, s]) => sequence(() => `mat${c}x${r}<${s}>`, c, vector(r, s))),
      fc.constant({ scalar: 'u32', isAtomic: true }),
      fc
        .tuple(fc.integer({ min: 1, max: 3 }), tie('type'))
        .map(([n, of]) => sequence((inner) => `array<${inner}, ${n}>`, n, of)),
      tie('struct'),
    ),
    struct: fc
      .array(fc.record({ type: tie('type'), attribute: fc.constantFrom('', '', '', '', '@align(64)', '@size(70)') }), {
        minLength: 1,
        maxLength: 4,
      })
      .map((members) => ({ members })),
  })).struct;
}

/** Declares a random struct as `name`, and numbers its scalars from 1. */
export function spell(root, name: string) {
  const declarations: string[] = [];
  const leaves = [];
  function text(type, own?) {
    if (type.scalar) return type.isAtomic ? 'atomic<u32>' : type.scalar;
    if (type.spell) return type.spell(text(type.element));
    const members = type.members.map(({ type, attribute }, i) => {
      // Only a scalar, a vector or a matrix surely fits that size and that alignment.
      const isSmall = type.scalar || (type.spell && !type.spell('').startsWith('array'));
      return `  ${isSmall || attribute.includes('align') ? attribute : ''} m${i}: ${text(type)},\n`;
    });
    own ??= `${name}_${declarations.length}`;
    declarations.push(`struct ${own} {\n${members.join('')}}\n`);
    return own;
  }
  function value(type, path) {
    if (type.members)
      return Object.fromEntries(type.members.map((each, i) => [`m${i}`, value(each.type, `${path}.m${i}`)]));
    if (type.spell) return Array.from({ length: type.length }, (_, i) => value(type.element, `${path}[${i}]`));
    return leaves.push({ ...type, path, number: leaves.length + 1 });
  }
  text(root, name);
  return { name, wgsl: declarations.join(''), value: value(root, ''), leaves };
}
