// An outline's bytes, broken into lines.
import { roundDown, roundUp } from '../../../src/layout/arithmetic.ts';
import type { Row } from '../../../src/protocol/structs.ts';

/** One vec4, which is what WGSL's alignment is about. */
export const LINE_BYTES = 16;
/** A 4 × 4 matrix is drawn whole, and anything longer with its middle left out. */
const MAX_WHOLE_LINES = 4;

export interface Cell {
  readonly row: Row;
  /** In bytes from the start of the line. */
  readonly from: number;
  readonly to: number;
}

export interface Line {
  readonly offset: number;
  readonly cells: Cell[];
  /** Set where the line stands for many, all of one row. Infinity where they go on to the end of the buffer. */
  readonly spans?: number;
}

export function linesOf(rows: readonly Row[]): Line[] {
  const lines: Line[] = [];
  const draw = (row: Row, start: number, end: number): void => {
    for (let offset = roundDown(start, LINE_BYTES); offset < end && start < end; offset += LINE_BYTES) {
      if (lines.at(-1)?.offset !== offset) lines.push({ offset, cells: [] });
      lines.at(-1)!.cells.push({ row, from: Math.max(start - offset, 0), to: Math.min(end - offset, LINE_BYTES) });
    }
  };
  for (const row of rows.filter(({ kind }) => kind !== 'group')) {
    const end = row.offset + (row.size ?? Infinity);
    const [first, last] = [roundUp(row.offset, LINE_BYTES), roundDown(end, LINE_BYTES)];
    if (last - first <= (row.kind === 'rest' ? 1 : MAX_WHOLE_LINES) * LINE_BYTES) draw(row, row.offset, end);
    else {
      draw(row, row.offset, first);
      lines.push({ offset: first, cells: [{ row, from: 0, to: LINE_BYTES }], spans: last - first });
      draw(row, last, end);
    }
  }
  return lines;
}
