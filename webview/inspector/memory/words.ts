// The sentences of the Memory view.
import { f64 } from '../../../src/layout/builtins.ts';
import type { LayoutData } from '../../../src/layout/layout.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import type { Statistics } from '../../../src/protocol/memory.ts';
import type { Capture, SourceLine, ValueReport } from '../../../src/protocol/snapshots.ts';
import { bracketed } from '../model/wording.ts';
import { abbreviate } from './cell-text.ts';
import type { Cell, Surface } from './surface.ts';

export const AGAIN: Record<Capture['origin'], string> = {
  script: 'Run the script again',
  dispatch: 'Dispatch again',
  file: 'Load the file again',
};

export const addressText = (offset: number): string => `0x${offset.toString(16)}`;

export const shapeText = (shape: readonly number[]): string =>
  shape.length === 1 ? formatNumber(shape[0]!) : shape.join(' × ');

export const arrayText = ({ shape, type }: Pick<LayoutData, 'shape' | 'type'>): string =>
  `${shapeText(shape)} ${type.name}`;

export function cellName(surface: Surface, cell: Cell): string {
  const index = surface.indexOf(cell);
  if (index) return bracketed(index);
  return cell.y < surface.rows ? `Padding after row ${cell.y}` : `Padding after slice ${cell.slice.join(', ')}`;
}

/** Six digits, which is all that a sum in f32 is good for. */
export const roughly = (value: number): string => abbreviate(f64, Number(value.toPrecision(6)), 12);

export const rangeText = ({ finite }: Statistics): string =>
  finite ? `min ${finite.min.text}, max ${finite.max.text}, mean ${roughly(finite.mean)}` : 'no finite value';

export const lineText = ({ file, line }: SourceLine): string =>
  `${decodeURIComponent(file.split('/').at(-1)!)}:${line}`;

/** As TypeScript spells the value's type. */
export function typeText({ kind, type, shape, pitches }: ValueReport): string {
  const more = { Pointer: pitches.length, DataPitches: pitches.length, LocalMemory: shape[0] }[kind as string];
  return `${kind}<${type.name}${more === undefined ? '' : `, ${more}`}>`;
}
