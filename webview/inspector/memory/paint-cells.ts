// Close up: the lines between cells, then their values, then their bytes.
import { clamp } from '../../../src/layout/arithmetic.ts';
import type { NamedField } from '../../../src/layout/fields.ts';
import { Mark } from '../../../src/protocol/memory.ts';
import type { Pair } from './camera.ts';
import {
  abbreviate,
  differs,
  FIELDS_IN_CELL,
  FONT_PX,
  hexOf,
  labelOf,
  LETTER_PX,
  LINE_PX,
  MARGIN_PX,
  valueIn,
} from './cell-text.ts';
import type { Marker } from './choice.ts';
import { inkOn } from './colours.ts';
import type { Frame, Rectangle } from './frame.ts';
import type { CellBytes } from './tiles.ts';

/** Text fades in between these shares of the width that suits it. */
const TEXT_FROM = 0.62;
const TEXT_FULL = 0.75;
const RULES_FROM_PX = 7;

/** From 0 to 1: how plainly cells of this size show their values. */
export function legibility(size: Pair, text: Pair): number {
  const share = Math.min(size[0] / text[0], size[1] / (text[1] - 2 * MARGIN_PX) / 1.25);
  return clamp((share - TEXT_FROM) / (TEXT_FULL - TEXT_FROM), 0, 1);
}

export function paintCells(frame: Frame, slice: readonly number[], markers: readonly Marker[]): void {
  const { context, lens, camera, size, scene } = frame;
  const { surface, sheet, earlier, tiles, theme } = scene;
  if (Math.min(...size) < RULES_FROM_PX) return;
  paintRules(frame);
  const alpha = legibility(size, lens.text);
  if (alpha === 0) return;
  context.font = `${FONT_PX}px ${theme.mono}`;
  context.textBaseline = 'middle';
  const writer = new CellWriter(frame, alpha);
  const named = new Set(markers.map(({ offset }) => Math.min(offset, surface.bytes - surface.layout.stride)));
  for (const [x, y] of lens.visible(camera, [1, 1])) {
    const cell = { slice, x, y };
    const length = surface.sizeOf(cell);
    const bytes = length > 0 && (tiles.cell(sheet, x, y, length) ?? (earlier && tiles.cell(earlier, x, y, length)));
    if (!bytes) continue;
    if (surface.indexOf(cell)) writer.element(frame.rectangle(x, y), bytes, named.has(surface.offsetOf(cell)));
    else writer.padding(frame.rectangle(x, y), bytes);
  }
  context.globalAlpha = 1;
}

function paintRules(frame: Frame): void {
  const { context, lens, camera, size, scene } = frame;
  const [left, top, width, height] = frame.cropped(0, 0, ...lens.cells);
  const span = lens.span(camera.zoom);
  const hair = 1 / Math.ceil(devicePixelRatio / 2) / devicePixelRatio;
  context.fillStyle = scene.theme.background;
  context.globalAlpha = clamp((Math.min(...size) - RULES_FROM_PX) / 16, 0, 0.7);
  for (const axis of [0, 1] as const) {
    const end = Math.min(camera.corner[axis] + span[axis], lens.cells[axis]);
    for (let line = Math.floor(camera.corner[axis]) + 1; line < end; line++) {
      if (axis === 0) context.fillRect(frame.pixel(0, line), top, hair, height);
      else context.fillRect(left, frame.pixel(1, line), width, hair);
    }
  }
  context.globalAlpha = 1;
}

class CellWriter {
  readonly #fields: readonly NamedField[];
  /** The characters that fit across a cell. */
  readonly #letters: number;
  readonly #showsHex: boolean;

  constructor(
    private readonly frame: Frame,
    private readonly alpha: number,
  ) {
    this.#fields = frame.scene.surface.fields.slice(0, FIELDS_IN_CELL);
    this.#letters = Math.floor((frame.size[0] - (this.#fields[0]!.name ? 2 : 1) * MARGIN_PX) / LETTER_PX);
    this.#showsHex = frame.size[1] - frame.scene.headroom >= 2 * LINE_PX * this.#fields.length + MARGIN_PX;
  }

  element([left, top, width, height]: Rectangle, { now, before }: CellBytes, isNamed: boolean): void {
    const { context, scene } = this.frame;
    const changed = differs(now, before);
    const [value, green, blue] = scene.sheet.fields.map((field) => Number(valueIn(now, field)));
    const special = Number.isFinite(value! + (green ?? 0) + (blue ?? 0))
      ? Mark.value
      : Number.isNaN(value)
        ? Mark.nan
        : Mark.infinity;
    const colour = scene.palette.pixelOf(special | (changed ? Mark.changed : 0), value!, green, blue);
    context.fillStyle = inkOn(colour) ?? scene.theme.text;
    context.globalAlpha = this.alpha;
    if (changed) this.#notch(left, top);

    const lines = this.#fields.length * (this.#showsHex ? 2 : 1);
    const step = Math.min(LINE_PX, (height - scene.headroom) / lines);
    let y = top + (height + (isNamed ? scene.headroom : 0) - (lines - 1) * step) / 2 + 0.5;
    for (const field of this.#fields) {
      const label = labelOf(field);
      const right = label ? left + width - MARGIN_PX : undefined;
      if (label) {
        context.globalAlpha = 0.7 * this.alpha;
        context.textAlign = 'left';
        context.fillText(label, left + MARGIN_PX, y);
      }
      const text = abbreviate(field.type, valueIn(now, field), this.#letters - (label ? label.length + 1 : 0));
      context.globalAlpha = this.alpha;
      context.textAlign = label ? 'right' : 'center';
      context.fillText(text, right ?? left + width / 2, y);
      y += step;
      if (!this.#showsHex) continue;
      this.#hex(
        { now, before },
        field.offset,
        field.type.size,
        (length) => (right === undefined ? left + (width - length) / 2 : right - length),
        y,
      );
      y += step;
    }
  }

  /** Padding has no type, so it shows its bytes alone. Zeros wait until every cell shows its bytes. */
  padding([left, top, width, height]: Rectangle, bytes: CellBytes): void {
    const { context, scene } = this.frame;
    const changed = differs(bytes.now, bytes.before);
    if (!changed && !this.#showsHex && !bytes.now.some(Boolean)) return;
    context.fillStyle = changed ? '#fff' : scene.theme.muted;
    context.globalAlpha = this.alpha;
    if (changed) this.#notch(left, top);
    const { length } = bytes.now;
    const across = Math.min(2 ** Math.floor(Math.log2(Math.max(this.#letters / 2 + 0.5, 1))), length);
    const lines = Math.ceil(length / across);
    if (lines * LINE_PX > Math.max(height, LINE_PX)) return;
    for (let line = 0; line < lines; line++) {
      const y = top + (height - (lines - 1) * LINE_PX) / 2 + line * LINE_PX + 0.5;
      this.#hex(
        bytes,
        line * across,
        Math.min(across, length - line * across),
        (drawn) => left + (width - drawn) / 2,
        y,
      );
    }
  }

  /** In memory order, with a line under those that have changed. */
  #hex({ now, before }: CellBytes, start: number, count: number, leftFor: (length: number) => number, y: number): void {
    const { context } = this.frame;
    const pitch = 3 * count - 1 <= this.#letters ? 3 : 2;
    const text = Array.from(now.subarray(start, start + count), hexOf).join(pitch === 3 ? ' ' : '');
    const length = Math.min(text.length * LETTER_PX, this.frame.size[0] - MARGIN_PX);
    const [left, letter] = [leftFor(length), length / text.length];
    context.globalAlpha = 0.72 * this.alpha;
    context.textAlign = 'left';
    context.fillText(text, left, y, length);
    for (let i = 0; before && i < count; i++) {
      if (now[start + i] !== before[start + i])
        context.fillRect(left + i * pitch * letter, Math.round(y + 5), 2 * letter, 1);
    }
  }

  /** A folded corner: this cell has changed. */
  #notch(left: number, top: number): void {
    const { context } = this.frame;
    context.beginPath();
    context.moveTo(left + 1, top + 1);
    context.lineTo(left + 7, top + 1);
    context.lineTo(left + 1, top + 7);
    context.fill();
  }
}
