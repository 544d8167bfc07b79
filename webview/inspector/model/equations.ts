// Spells out the arithmetic that a Layout has done. Every index and offset here is the Layout's own answer.
import type { Layout } from '../../../src/layout/layout.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import type { Allocation } from './allocation.ts';
import { axisNames } from './wording.ts';

export interface Term {
  /** What joins the term to the one before. */
  readonly operator: string;
  readonly text: string;
  readonly caption: string;
}

export interface Equation {
  readonly name: string;
  readonly terms: readonly Term[];
}

const term = (operator: string, value: number, caption: string): Term => ({
  operator,
  text: formatNumber(value),
  caption,
});

function sumOf(name: string, addends: readonly Omit<Term, 'operator'>[], total: Term): Equation {
  return { name, terms: [...addends.map((addend, i) => ({ ...addend, operator: i === 0 ? '' : '+' })), total] };
}

/** From the coordinate to the byte offset, back again, and on to the linear index. */
export function equationsAt(allocation: Allocation, offset: number): Equation[] {
  const { layout, lead } = allocation;
  const place = allocation.locate(offset);
  if (place.kind === 'lead') return [];
  const index = place.kind === 'element' ? place.index : place.after;
  // Padding starts where one more element, or one more row, would.
  const steps = place.kind === 'element' ? index : [...index, layout.shape[index.length]!];

  const addends = steps.map((step, axis) => {
    const names = axisNames(axis, layout.dim);
    return {
      text: `${formatNumber(step)} × ${formatNumber(layout.pitches.at(axis))}`,
      caption: `${axis < index.length ? names.index : 'extent'} × ${names.pitch}`,
    };
  });
  if (lead > 0) addends.unshift(term('', lead, 'lead'));
  if (place.byte > 0)
    addends.push(term('', place.byte, place.kind === 'element' ? 'into the element' : 'into padding'));

  const equations = [
    sumOf('Byte offset', addends, term('=', offset, 'bytes')),
    ...divisions(layout, index, offset - lead),
  ];
  const linear = allocation.linearIndexAt(offset);
  if (linear === undefined) return equations;
  const terms = [
    term('', offset - lead, lead > 0 ? 'offset − lead' : 'offset'),
    term('÷', layout.stride, 'stride'),
    term('=', linear, layout.paddingBytes > 0 ? 'counting padding' : 'elements'),
  ];
  return [...equations, { name: 'Linear index', terms }];
}

function divisions(layout: Layout, index: readonly number[], offset: number): Equation[] {
  const restAfter = (axes: number): number =>
    offset - layout.offsetOf(layout.shape.map((_, axis) => (axis < axes ? index[axis]! : 0)));
  return index.map((value, axis) => {
    const names = axisNames(axis, layout.dim);
    const rest = restAfter(axis + 1);
    const terms = [
      term('', restAfter(axis), axis === 0 ? 'bytes in' : 'left over'),
      term('÷', layout.pitches.at(axis), names.pitch),
      term('=', value, names.index),
    ];
    return { name: `Coordinate ${names.index}`, terms: rest > 0 ? [...terms, term('rem', rest, 'left over')] : terms };
  });
}
