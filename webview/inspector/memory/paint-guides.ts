// What is drawn over and around the cells: rulers, named pointers and regions, the selection and the cursor.
import { clamp } from '../../../src/layout/arithmetic.ts';
import { LETTER_PX } from './cell-text.ts';
import type { Marker } from './choice.ts';
import type { Frame, Rectangle } from './frame.ts';
import { legibility } from './paint-cells.ts';
import { outline } from './paint-heat.ts';
import type { Box, Cell, Surface } from './surface.ts';

export const RULER_PX = 18;
export const TAG_PX = 13;
const TAG_LETTERS = 20;

/** The rows of a wrapped array are numbered by their first element. */
const rowNumber = (surface: Surface, row: number): string => String(surface.isWrapped ? row * surface.columns : row);

export const gutterFor = (surface: Surface): number =>
  Math.ceil(Math.max(rowNumber(surface, surface.height).length, 2) * LETTER_PX) + 8;

export function paintRulers(frame: Frame, cursor: Cell): void {
  const { context, lens, camera, size, scene } = frame;
  const { surface, theme } = scene;
  const span = lens.span(camera.zoom);
  context.font = `10px ${theme.mono}`;
  context.textBaseline = 'middle';
  for (const axis of [0, 1] as const) {
    const count = axis === 0 ? surface.columns : surface.rows;
    const room = axis === 0 ? (String(count).length + 2.5) * LETTER_PX : 16;
    // Where every cell has its number, that stands at the cell's middle. Otherwise it stands at a tick.
    const step = size[axis] >= room ? 1 : 2 ** Math.ceil(Math.log2((1.5 * room) / size[axis]));
    const end = Math.min(camera.corner[axis] + span[axis], count);
    for (let i = Math.floor(camera.corner[axis] / step) * step; i < end; i += step) {
      const at = frame.pixel(axis, i + 0.5);
      if (at < 0 || at > lens.window[axis]) continue;
      context.fillStyle = step === 1 && i === (axis === 0 ? cursor.x : cursor.y) ? theme.text : theme.muted;
      context.textAlign = axis === 1 ? 'right' : step === 1 ? 'center' : 'left';
      if (axis === 1) context.fillText(rowNumber(surface, i), -6, clamp(at, 5, lens.window[1] - 5));
      else context.fillText(`${surface.isWrapped ? '+' : ''}${i}`, step === 1 ? at : at + 3, -8);
      const tick: Rectangle = axis === 0 ? [Math.floor(at), -7, 1, 7] : [-3, Math.floor(at), 3, 1];
      if (step > 1) context.fillRect(...tick);
    }
  }
  const start = Math.max(frame.pixel(0, surface.columns), 0) + 28;
  const end = Math.min(frame.pixel(0, surface.width), lens.window[0]);
  const { pitch, layout } = surface;
  const caption = [`${pitch - layout.rowBytes} B of padding, to pitch ${pitch}`, 'padding'].find(
    (text) => text.length * 6.1 < end - start,
  );
  context.fillStyle = theme.muted;
  context.textAlign = 'right';
  if (caption && surface.width > surface.columns) context.fillText(caption, end, -8);
}

/** The outline of a box in one slice. A run of a wrapped array goes around its ends. */
function shapeOf(frame: Frame, { origin, shape }: Box, slice: readonly number[]): Path2D | undefined {
  const { surface } = frame.scene;
  if (slice.some((i, axis) => i < origin[axis]! || i >= origin[axis]! + shape[axis]!)) return undefined;
  const [first, last] = [surface.cellOf(origin), surface.cellOf(origin.map((i, axis) => i + shape[axis]! - 1))];
  const point = (x: number, y: number): string => frame.cropped(x, y, 0, 0).slice(0, 2).join(' ');
  const [left, right] = surface.isWrapped && last.y > first.y ? [0, surface.columns] : [first.x, last.x + 1];
  const corners = [
    [first.x, first.y],
    [right, first.y],
    [right, last.y],
    [last.x + 1, last.y],
    [last.x + 1, last.y + 1],
    [left, last.y + 1],
    [left, first.y + 1],
    [first.x, first.y + 1],
  ] as const;
  return new Path2D(`M${corners.map(([x, y]) => point(x, y)).join('L')}Z`);
}

/** A cell's rectangle, grown where it would be too small to see. */
function around(frame: Frame, { x, y }: Cell): Rectangle {
  const [left, top, width, height] = frame.cropped(x, y, 1, 1);
  const [wide, tall] = [Math.max(width, 7), Math.max(height, 7)];
  return [left - (wide - width) / 2, top - (tall - height) / 2, wide, tall];
}

/** @param between draws over the outlines, and under the names */
export function paintMarkers(
  frame: Frame,
  markers: readonly Marker[],
  slice: readonly number[],
  between: () => void,
): void {
  const { context, lens, scene } = frame;
  const { surface, theme } = scene;
  const tags: { marker: Marker; at: Rectangle }[] = [];
  for (const marker of markers) {
    const isEnd = marker.offset === surface.bytes;
    const cell = surface.cellAt(marker.offset - Number(isEnd));
    const shape = marker.box
      ? shapeOf(frame, marker.box, slice)
      : cell?.slice.join() === slice.join() && around(frame, cell);
    if (!shape || !cell) continue;
    if (marker.current && shape instanceof Path2D) {
      const outside = new Path2D(shape);
      outside.rect(0, 0, ...lens.window);
      context.fillStyle = theme.background;
      context.globalAlpha = 0.5;
      context.fill(outside, 'evenodd');
      context.globalAlpha = 1;
    }
    const at = around(frame, cell);
    // A pointer one past the end stands on the last cell's far edge.
    const edge = [at[0] + at[2], at[1], 0, at[3]] as const;
    outline(frame, isEnd ? edge : shape, theme.text, marker.current ? 1.5 : 1);
    if (at[0] > -8 && at[1] > -8 && at[0] < lens.window[0] && at[1] < lens.window[1])
      tags.push({ marker, at: isEnd ? edge : at });
  }

  between();
  context.font = `600 10px ${theme.mono}`;
  context.textBaseline = 'middle';
  context.textAlign = 'center';
  const placed: Rectangle[] = [];
  for (const { marker, at } of tags) {
    const name = marker.name.length > TAG_LETTERS ? `${marker.name.slice(0, TAG_LETTERS - 1)}…` : marker.name;
    const width = context.measureText(name).width + 8;
    const top = legibility(frame.size, lens.text) > 0 ? at[1] : at[1] >= TAG_PX ? at[1] - TAG_PX : at[1] + at[3];
    let left = clamp(at[0], 0, lens.window[0] - width);
    // Names on one cell stand side by side.
    for (const [x, y, taken] of placed)
      if (Math.abs(y - top) < TAG_PX && left < x + taken && x < left + width) left = x + taken + 2;
    placed.push([left, top, width, TAG_PX]);
    context.beginPath();
    context.roundRect(left, top, width, TAG_PX, 3);
    context.fillStyle = marker.current ? theme.text : theme.background;
    context.fill();
    context.strokeStyle = theme.text;
    context.lineWidth = 1;
    context.stroke();
    context.fillStyle = marker.current ? theme.background : theme.text;
    context.fillText(name, left + width / 2, top + TAG_PX / 2 + 0.5);
  }
}

export function paintCursor(frame: Frame, cursor: Cell, selection?: Box): void {
  const { focus } = frame.scene.theme;
  const shape = selection && shapeOf(frame, selection, cursor.slice);
  if (shape) outline(frame, shape, focus, 1.5);
  const [left, top, width, height] = around(frame, cursor);
  outline(frame, [left + 1, top + 1, width - 1, height - 1], focus, 2);
}
