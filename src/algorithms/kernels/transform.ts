import type { Box, BufferPlacement } from '../../device/box.ts';
import type { Commands } from '../../device/commands.ts';
import { apart } from '../../device/copy-box.ts';
import { uniformOf } from '../../device/scalars.ts';
import { unitType } from '../../device/walk-source.ts';
import { walk } from '../../device/walk.ts';
import { type DeviceFormula, formulaName, formulaSource, scalarMembers } from './formula.ts';

const coincide = (a: BufferPlacement, b: BufferPlacement): boolean =>
  a.buffer === b.buffer && a.offset === b.offset && a.pitches.every((pitch, axis) => pitch === b.pitches[axis]);

export function transformBox(commands: Commands, box: Box, destination: BufferPlacement, formula: DeviceFormula): void {
  const { expression, arrays, scalars } = formula;
  // An input that is the destination itself is read through the same binding, each element by the thread that writes it.
  const bound = [{ type: expression.type, place: destination }];
  const indices = arrays.map((array) => {
    const index = bound.findIndex(({ type, place }) => type === array.type && coincide(place, array.place));
    return index >= 0 ? index : bound.push(array) - 1;
  });
  const operands = indices.map((k) => `array${k}`);
  const words = scalars.map(({ word }) => word);
  const bindings = words.length > 0 ? [uniformOf(commands, words)] : [];
  const sources = bound.slice(1).map(({ place }) => [box, place] as const);
  const places = [destination, ...apart(commands, [box, destination], ...sources)];

  walk(commands, box, places, 4, (unit) => ({
    bindings,
    walker: {
      name: `transform ${formulaName(formula)} from ${indices.join()}`,
      unit,
      source: () => ({
        operands: bound.map(({ type }, k) => [`array${k}`, unitType(unit, type)]),
        code: /* wgsl */ `
${formulaSource(formula, unit, operands)}
struct Scalars { ${scalarMembers(formula) || 'none: u32'} }
@group(0) @binding(${bound.length + 1}) var<uniform> scalars: Scalars;
fn put(at: At, value: Value) { array0[at.array0 + at.slot] = compute(at, value); }`,
      }),
    },
  }));
}
