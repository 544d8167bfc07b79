import type { JSX } from 'preact';
import { clamp } from '../../../src/layout/arithmetic.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import type { RequestSample } from '../../../src/protocol/trace.ts';
import { activeLanes, type Sheet } from './geometry.ts';

const LEVELS = 5;
const [FULL_WIDTH, HALF_WIDTH, MAX_HEIGHT, MAX_CELL] = [466, 224, 160, 16];

interface Props {
  readonly sheet: Sheet;
  readonly kind: 'reads' | 'writes';
  /** It has the width of two maps. */
  readonly isAlone: boolean;
  /** Its lanes are drawn over the cells. */
  readonly request?: RequestSample;
  readonly cell?: number;
  readonly onPick: (cell: number) => void;
}

/** How often each part of a variable was read or written, row under row as it lies in memory. */
export function HeatMap({ sheet, kind, isAlone, request, cell, onPick }: Props): JSX.Element {
  const { columns, rows, count, dataColumns, variable } = sheet;
  const counts = variable[kind];
  const room = isAlone ? FULL_WIDTH : HALF_WIDTH;
  const width = Math.min(room / columns, MAX_CELL);
  const height = Math.min(MAX_HEIGHT / rows, Math.max(width, Math.min(MAX_CELL, 40 / rows)));
  const touched = counts.filter(Boolean);
  const [least, most] = [Math.min(...touched), Math.max(...touched)];
  const levelOf = (value: number): number => value && Math.ceil((LEVELS * value) / most);
  const box = (at: number): string =>
    `M${(at % columns) * width} ${Math.floor(at / columns) * height}h${width}v${height}h${-width}z`;
  const outline = (level: number): string =>
    counts.map((value, at) => (levelOf(value) === level ? box(at) : '')).join('');

  const rules = [
    ...Array.from({ length: width > 3 ? columns : 0 }, (_, x) => `M${x * width} 0v${rows * height}`),
    ...Array.from({ length: height > 2 ? rows : 0 }, (_, y) => `M0 ${y * height}h${columns * width}`),
  ];

  const onClick = (event: MouseEvent): void => {
    const matrix = (event.currentTarget as SVGSVGElement).getScreenCTM()!.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
    const at = Math.floor(y / height) * columns + Math.floor(x / width);
    if (x >= 0 && x < columns * width && at >= 0 && at < count) onPick(at);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    onPick(cell === undefined ? 0 : clamp(cell + step, 0, count - 1));
  };

  const title = kind === 'reads' ? 'Reads' : 'Writes';
  const range = least === most ? formatNumber(most) : `${formatNumber(least)} to ${formatNumber(most)}`;
  return (
    <figure class={`heat ${kind}`}>
      <figcaption class="muted">
        {title}: {range} in each coloured cell
      </figcaption>
      <svg
        viewBox={`-1 -1 ${room + 2} ${rows * height + 2}`}
        role="application"
        aria-label={`${title} of ${variable.name}. Arrow keys choose a cell.`}
        tabindex={0}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        <path class="cold" d={outline(0)} />
        {dataColumns < columns && (
          <rect
            class="row-padding"
            x={dataColumns * width}
            width={(columns - dataColumns) * width}
            height={rows * height}
          />
        )}
        {Array.from({ length: LEVELS }, (_, i) => (
          <path class="warm" fill-opacity={0.1 + (0.55 * (i + 1)) / LEVELS} d={outline(i + 1)} />
        ))}
        <path class="rules" d={rules.join('')} />
        {request &&
          activeLanes(request).map(({ offset }) => {
            const [x, y] = sheet.pointOf(offset + request.size / 2);
            return <circle class="dot" cx={x * width} cy={y * height} r={1.6} />;
          })}
        {cell !== undefined && <path class="picked" d={box(cell)} />}
      </svg>
    </figure>
  );
}
