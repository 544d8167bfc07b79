import { roundDown } from '../../../src/layout/arithmetic.ts';
import { CELL, CHARACTER, Frame, SLICE_GAP, fit, follow, numbersOf } from './frames.ts';
import type { Grid, Spot } from './grid.ts';
import { RULER, sliceCaption } from './rulers.tsx';
import { labelWidth } from './sheet.tsx';

/** Enough of the rows around a cell to show the pitch between them. */
const MAGNIFIED_LINES = 3;
/** Between the overview and the magnifier, for the beam that joins them. */
const BEAM = 30;

export interface Scene {
  readonly slices: readonly Frame[];
  readonly magnifier?: Frame;
  readonly height: number;
}

export interface Room {
  readonly width: number;
  /** For the slices alone. */
  readonly height: number;
}

/** Lays out the picture around a spot. It scrolls from the scene `before` only as far as it must. */
export function arrange(grid: Grid, focus: Spot, room: Room, before?: Scene): Scene {
  const { stride, rowBytes, dim } = grid.layout;
  const x = dim === 1 ? 12 : Math.ceil((String(grid.rows - 1).length + 2) * CHARACTER) + 8;
  const captions = sliceCaption(grid, grid.slices - 1, true).map((text) => text.length * CHARACTER + 18);
  const maxWidth = Math.max(Math.floor(room.width - x - Math.max(12, ...captions)), CELL.width);
  const { width, height, slices: count, needsMagnifier } = fit(grid, maxWidth, room.height);
  const top = (1 + Number(grid.lineBytes > rowBytes) + Number(grid.allocation.lead > 0)) * RULER + 4;

  const shown = follow(before?.slices[0]?.slice, focus.slice, count, grid.slices);
  const slices = numbersOf(shown).map((slice, i) => {
    const box = { x, y: top + i * (height + SLICE_GAP), width, height };
    return new Frame(slice, { first: 0, count: grid.lines }, { first: 0, count: grid.lineBytes }, box);
  });
  const { bottom } = slices.at(-1)!;
  if (!needsMagnifier) return { slices, height: bottom + RULER };

  const old = before?.magnifier;
  const fitting = Math.max(Math.floor(maxWidth / Math.max(labelWidth(grid) + 12, CELL.width * 0.6)), 1);
  const column = roundDown(focus.byte, stride) / stride;
  const columns = follow(old && old.bytes.first / stride, column, fitting, grid.columns);
  const lines = follow(old?.lines.first, focus.line, MAGNIFIED_LINES, grid.lines);
  const first = columns.first * stride;
  const bytes = { first, count: Math.min(columns.count * stride, grid.lineBytes - first) };
  const magnifier = new Frame(focus.slice, lines, bytes, {
    x,
    y: bottom + BEAM,
    width:
      columns.count === fitting
        ? maxWidth
        : (bytes.count / stride) * Math.max(maxWidth / fitting, width / grid.columns),
    height: lines.count * CELL.height,
  });
  return { slices, magnifier, height: magnifier.bottom + RULER };
}
