import type { JSX } from 'preact';
import { ceilDiv, clamp, roundDown } from '../../../src/layout/arithmetic.ts';
import { gapsOf } from '../model/element.ts';
import { CHARACTER, type Frame, type Run, numbersOf } from './frames.ts';
import type { Grid, Spot } from './grid.ts';

/** Lines closer than this many pixels would blur into a fill. */
const FINEST = 5;
/** However thin to scale, data and padding stay this many pixels wide, so that neither seems absent. */
const THINNEST = 3;
/** The height of a label. */
const TEXT = 13;

interface SheetProps {
  readonly grid: Grid;
  readonly frame: Frame;
  readonly onPick?: (spot: Spot) => void;
}

export const rectangle = (left: number, top: number, right: number, bottom: number): string =>
  right > left && bottom > top ? `M${left} ${top}H${right}V${bottom}H${left}Z` : '';

/** Keeps an edge between two parts clear of the ends, if both parts are there. */
const visible = (edge: number, start: number, end: number): number =>
  edge > start && edge < end ? clamp(edge, start + THINNEST, end - THINNEST) : edge;

/** A window on a slice, to scale: the overview and the magnifier alike. Its size in the DOM follows its size in pixels. */
export function Sheet({ grid, frame, onPick }: SheetProps): JSX.Element {
  const { type, stride, rowBytes } = grid.layout;
  const { box, right, bottom, bytes, lines, lineHeight } = frame;
  const cellWidth = stride * frame.byteWidth;
  const dataRight = visible(frame.x(rowBytes), box.x, right);
  const dataBottom = visible(frame.y(grid.rows), box.y, bottom);
  const lastTop = Math.max(frame.y(grid.lines - 1), dataBottom);
  const slicePadding =
    rectangle(box.x, dataBottom, right, lastTop) +
    rectangle(box.x, lastTop, lineHeight < FINEST ? right : frame.x(grid.bytesOfLine(grid.lines - 1)), bottom);

  const columns = cellWidth < FINEST ? [] : numbersOf(within(bytes, rowBytes, stride));
  const rows = lineHeight < FINEST ? [] : numbersOf(within(lines, grid.rows, 1));
  const rules = [
    ...columns.map((column) => `M${frame.x(column * stride)} ${box.y}V${dataBottom}`),
    ...rows.map((row) => `M${box.x} ${frame.y(row)}H${right}`),
  ];
  const guides = [
    ...guidesOf(grid.layout.shape.at(-1)!, cellWidth).map(
      (column) => `M${frame.x(column * stride)} ${box.y}V${dataBottom}`,
    ),
    ...guidesOf(grid.rows, lineHeight).map((row) => `M${box.x} ${frame.y(row)}H${dataRight}`),
  ];
  const gaps = [];
  for (const gap of gapsOf(type)) if (gaps.push(gap) > cellWidth) break;
  // With more gaps than pixels, only the legend can tell of them.
  const innerPadding = (gaps.length > cellWidth ? [] : gaps).flatMap(({ start, end }) =>
    columns.map((column) =>
      rectangle(frame.x(column * stride + start), box.y, frame.x(column * stride + end), dataBottom),
    ),
  );

  const offsetAt = (line: number, column: number): number =>
    grid.offsetAt({ slice: frame.slice, line, byte: column * stride });
  const labelled = lineHeight >= TEXT && cellWidth >= labelWidth(grid);

  const pick = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const byte = bytes.first + (event.clientX - left) / frame.byteWidth;
    onPick?.(grid.snap({ slice: frame.slice, line: lines.first + (event.clientY - top) / lineHeight, byte }));
  };

  return (
    <g class="sheet">
      <path class="data" d={rectangle(box.x, box.y, dataRight, dataBottom)} />
      <path class="element-padding" d={innerPadding.join('')} />
      <path class="row-padding" d={rectangle(dataRight, box.y, right, dataBottom)} />
      <path class="slice-padding" d={slicePadding} />
      <path class="guides" d={guides.join('')} />
      <path class="rules" d={rules.join('')} />
      <path class="outline" d={rectangle(box.x, box.y, dataRight, dataBottom)} />
      {labelled &&
        rows.flatMap((row) =>
          columns.map((column) => (
            <text class="offset" x={frame.x((column + 0.5) * stride)} y={frame.y(row + 0.5)}>
              {offsetAt(row, column)}
            </text>
          )),
        )}
      {onPick && <rect class="target" {...box} onPointerDown={pick} onPointerMove={pick} />}
    </g>
  );
}

/** The width of a cell that can show any offset of the grid. */
export const labelWidth = (grid: Grid): number => String(grid.allocation.bytes - 1).length * CHARACTER + 1;

/** Where single cells are too fine to rule, faint lines every so many cells still give a sense of scale. */
function guidesOf(count: number, pixels: number): number[] {
  if (pixels >= FINEST) return [];
  const every = 2 ** Math.ceil(Math.log2(FINEST / pixels));
  return numbersOf({ first: 0, count: ceilDiv(count, every) }).map((i) => i * every);
}

/** The steps of a run that start before `end`. */
function within(run: Run, end: number, step: number): Run {
  const first = run.first / step;
  return { first, count: Math.max(ceilDiv(Math.min(run.first + run.count, end), step) - first, 0) };
}

export interface Mark {
  readonly name: string;
  readonly spot: Spot;
  readonly current: boolean;
}

/** A pointer: a box round its cell, or a ring where that is too small, with its name. */
export function Marker({ grid, frame, mark, named }: SheetProps & { mark: Mark; named: boolean }): JSX.Element {
  const { line, byte } = mark.spot;
  const start = roundDown(byte, grid.layout.stride);
  const [left, right] = [frame.x(start), frame.x(Math.min(start + grid.layout.stride, grid.bytesOfLine(line)))];
  const [top, bottom] = [frame.y(line), frame.y(line + 1)];
  const tiny = right - left < FINEST && bottom - top < FINEST;
  const clearance = tiny ? 4 : 0;
  // Below the cell where, above it, the tag would cover the measures.
  const tagTop = top - clearance - TEXT < frame.box.y ? bottom + clearance : top - clearance - TEXT;
  const tagWidth = mark.name.length * CHARACTER + 8;
  return (
    <g class={mark.current ? 'marker current' : 'marker'}>
      {tiny ? (
        <circle cx={left} cy={top} r={3} />
      ) : (
        <path d={rectangle(left, top, Math.max(right, left + 1), Math.max(bottom, top + 1))} />
      )}
      {byte > start && <path d={`M${frame.x(byte)} ${top}V${bottom}`} />}
      {named && (
        <g class="tag" transform={`translate(${left - 1} ${tagTop})`}>
          <rect width={tagWidth} height={TEXT} rx={2} />
          <text x={tagWidth / 2} y={TEXT / 2 - 0.5}>
            {mark.name}
          </text>
        </g>
      )}
    </g>
  );
}
