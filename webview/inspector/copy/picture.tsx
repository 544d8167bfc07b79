// Both ends of a copy to one scale: bytes run across, one row pitch to a line, and rows run down.
import type { JSX } from 'preact';
import { clamp } from '../../../src/layout/arithmetic.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import { Icon } from '../controls.tsx';
import { exactBytes } from '../model/wording.ts';
import { type Copy, pitchOf } from './calls.ts';
import { type Side, SIDES } from './form.ts';

const ROW_PX = 14;
const MOST_PX = 150;
/** Rows and columns are ruled up to this many. */
const MAX_RULES = 40;

const rowsOf = (shape: readonly number[]): number => shape.at(-2) ?? 1;

export function CopyPicture({ copy }: { copy: Copy }): JSX.Element {
  const ends = SIDES.map((side) => copy[side]);
  const { stride } = copy.source.layout;
  const bytes = Math.max(...ends.flatMap((end) => [pitchOf(end), (end.origin.at(-1)! + copy.shape.at(-1)!) * stride]));
  const rows = Math.max(
    ...ends.flatMap(({ layout, origin }) => [rowsOf(layout.shape), (origin.at(-2) ?? 0) + rowsOf(copy.shape)]),
  );
  const [from, to] = SIDES.map((side) => <EndPicture copy={copy} side={side} bytes={bytes} rows={rows} />);
  return (
    <div class="copy-picture portrait">
      {from}
      <Icon name="arrow-right" />
      {to}
    </div>
  );
}

function EndPicture({ copy, side, bytes, rows }: { copy: Copy; side: Side; bytes: number; rows: number }): JSX.Element {
  const { layout, origin } = copy[side];
  const { stride, rowBytes, shape, dim } = layout;
  const [pitch, height] = [pitchOf(copy[side]), rowsOf(shape)];
  const [left, top, wide, tall] = [
    origin.at(-1)! * stride,
    origin.at(-2) ?? 0,
    copy.shape.at(-1)! * stride,
    rowsOf(copy.shape),
  ];
  const x = (at: number): string => `${(100 * at) / bytes}%`;
  const y = (at: number): string => `${(100 * at) / rows}%`;
  const rules = (count: number, most: number): number[] =>
    most <= MAX_RULES ? Array.from({ length: count - 1 }, (_, i) => i + 1) : [];
  const region = { x: x(left), y: y(top), width: x(wide), height: y(tall) };
  const overruns = copy.shape.some((extent, axis) => origin[axis]! + extent > shape[axis]!);
  const slices =
    dim === 3 &&
    `${copy.shape[0] === 1 ? `slice ${origin[0]}` : `slices ${origin[0]} to ${origin[0]! + copy.shape[0]! - 1}`} of ${shape[0]}, ${exactBytes(layout.pitches.at(0))} apart`;
  return (
    <figure>
      <p class="span" style={{ width: x(pitch) }}>
        <span>
          {dim > 1 && 'pitch '}
          <b>{exactBytes(pitch)}</b>
        </span>
      </p>
      <svg height={clamp(rows * ROW_PX, 2 * ROW_PX, MOST_PX)} role="img" aria-label={`The region in the ${side}`}>
        <rect class="row-padding" width={x(pitch)} height={y(height)} />
        <rect class="data" width={x(rowBytes)} height={y(height)} />
        <rect class="region" {...region} />
        {rules(height, rows).map((row) => (
          <line x2={x(pitch)} y1={y(row)} y2={y(row)} />
        ))}
        {rules(shape.at(-1)!, bytes / stride).map((column) => (
          <line x1={x(column * stride)} x2={x(column * stride)} y2={y(height)} />
        ))}
        <rect class={overruns ? 'outline overrun' : 'outline'} {...region} />
      </svg>
      <figcaption>
        <b>
          {side === 'source' ? 'From' : 'To'} byte {formatNumber(layout.pitches.offsetOf(origin))}
        </b>
        {slices && `, in ${slices}`}
      </figcaption>
    </figure>
  );
}
