// The measures around a sheet.
import type { JSX } from 'preact';
import { counted, formatBytes, formatNumber } from '../../../src/layout/units.ts';
import { exactBytes } from '../model/wording.ts';
import { CHARACTER, type Frame, numbersOf } from './frames.ts';
import type { Grid } from './grid.ts';

/** The height of one line of measures. */
export const RULER = 22;
/** Rows shorter than this have no room for a number each. */
const NUMBERED = 12;

interface RulerProps {
  readonly grid: Grid;
  readonly frame: Frame;
}

const bracket = (left: number, right: number, y: number): string => `M${left} ${y - 3}v6m0 -3H${right}m0 -3v6`;

/** Above a slice: the row pitch, and under it the row's elements and its padding. */
export function RowSpans({ grid, frame }: RulerProps): JSX.Element {
  const { dim, shape, stride, rowBytes } = grid.layout;
  const { x, y, width } = frame.box;
  const elements = `${formatNumber(shape.at(-1)!)} × ${exactBytes(stride)}`;
  const padding = grid.lineBytes - rowBytes;
  const pitch = exactBytes(grid.lineBytes);
  const whole = dim === 1 ? `${elements} = ${pitch}` : `row pitch ${pitch}${padding > 0 ? '' : ` = ${elements}`}`;
  const top = y - (padding > 0 ? RULER : 0) - 8;
  const edge = frame.x(rowBytes);
  const data = `${elements} = ${exactBytes(rowBytes)}`;
  const rest = `${exactBytes(padding)} padding`;
  // Each label is centred on its span where it fits, and otherwise keeps to its own end of the row.
  const half = (text: string): number => (text.length * CHARACTER) / 2;
  const dataAt = Math.max(Math.min((x + edge) / 2, frame.right - 2 * half(rest) - half(data) - 8), x + half(data));
  const restAt = Math.max(
    Math.min((edge + frame.right) / 2, frame.right - half(rest)),
    dataAt + half(data) + half(rest) + 8,
  );
  return (
    <g class="ruler">
      <path d={bracket(x, frame.right, top)} />
      <text class="middle strong" x={x + Math.max(width / 2, half(whole))} y={top - 9}>
        {whole}
      </text>
      {padding > 0 && (
        <>
          <path d={bracket(x, edge, y - 8) + bracket(edge, frame.right, y - 8)} />
          <text class="middle" x={dataAt} y={y - 17}>
            {data}
          </text>
          <text class="middle" x={restAt} y={y - 17}>
            {rest}
          </text>
        </>
      )}
    </g>
  );
}

/** The bytes before the first element. They belong to no row, so they are named and not drawn to scale. */
export function Lead({ bytes, x }: { bytes: number; x: number }): JSX.Element {
  return (
    <g class="ruler">
      <rect class="lead" x={x} y={2} width={RULER} height={NUMBERED} />
      <text x={x + RULER + 6} y={2 + NUMBERED / 2}>
        {exactBytes(bytes)} before the first element
      </text>
    </g>
  );
}

/** What is written to the right of a slice. */
export function sliceCaption(grid: Grid, slice: number, isFirst: boolean): string[] {
  const { dim } = grid.layout;
  if (dim < 3) return dim === 1 ? [] : [counted(grid.rows, 'row'), formatBytes(grid.sliceBytes)];
  const name = `${dim === 3 ? 'z = ' : ''}${grid.indexOfSlice(slice).join(', ')}`;
  return isFirst ? [name, 'slice pitch', exactBytes(grid.sliceBytes)] : [name];
}

export function SliceSpan({ frame, caption }: { frame: Frame; caption: readonly string[] }): JSX.Element {
  const { y, height } = frame.box;
  const x = frame.right + 8;
  // A caption taller than its slice grows upwards, where nothing is in its way.
  const last = Math.min(y + height / 2 + ((caption.length - 1) * NUMBERED) / 2, frame.bottom - NUMBERED / 2);
  return (
    <g class="ruler">
      <path d={`M${x - 3} ${y}h6m-3 0V${frame.bottom}m-3 0h6`} />
      {caption.map((text, i) => (
        <text class={i === 0 ? 'strong' : undefined} x={x + 8} y={last - (caption.length - 1 - i) * NUMBERED}>
          {text}
        </text>
      ))}
    </g>
  );
}

/** Left of a sheet: every row's number, or else the first and the last. */
export function RowNumbers({ grid, frame }: RulerProps): JSX.Element {
  const top = frame.box.y + NUMBERED / 2;
  const end = frame.y(grid.rows) - NUMBERED / 2;
  const labels =
    frame.lineHeight >= NUMBERED
      ? numbersOf(frame.lines).map((row) => ({ row, y: frame.y(row + 0.5) }))
      : [{ row: 0, y: top }, ...(end - top > NUMBERED ? [{ row: grid.rows - 1, y: end }] : [])];
  return (
    <g class="ruler">
      {labels
        .filter(({ row }) => row < grid.rows)
        .map(({ row, y }, i) => (
          <text class="end" x={frame.box.x - 6} y={y}>
            {i === 0 ? `y ${row}` : row}
          </text>
        ))}
    </g>
  );
}

/** Under a sheet: the numbers of its columns, as many as fit. */
export function ColumnNumbers({ grid, frame }: RulerProps): JSX.Element {
  const { stride, shape } = grid.layout;
  const first = frame.bytes.first / stride;
  const end = Math.min(first + Math.floor(frame.bytes.count / stride), shape.at(-1)!);
  const room = (String(end).length + 2) * CHARACTER;
  const every = 2 ** Math.max(Math.ceil(Math.log2(room / (stride * frame.byteWidth))), 0);
  const columns = numbersOf({ first: 0, count: Math.max(Math.ceil((end - first) / every), 0) }).map(
    (i) => first + i * every,
  );
  return (
    <g class="ruler">
      {columns.map((column) => (
        <text class="middle" x={frame.x((column + 0.5) * stride)} y={frame.bottom + 10}>
          {column === first ? `x ${column}` : column}
        </text>
      ))}
    </g>
  );
}
