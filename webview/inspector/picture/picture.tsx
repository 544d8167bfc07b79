import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Allocation } from '../model/allocation.ts';
import { type Pointers, showcase } from '../model/pointers.ts';
import { counted } from '../../../src/layout/units.ts';
import { layoutVerdict } from '../model/wording.ts';
import { type Frame, holds } from './frames.ts';
import { Grid, type Spot } from './grid.ts';
import { ColumnNumbers, Lead, RowNumbers, RowSpans, SliceSpan, sliceCaption } from './rulers.tsx';
import { type Scene, arrange } from './scene.ts';
import { type Mark, Marker, Sheet, rectangle } from './sheet.tsx';

interface PictureProps {
  readonly allocation: Allocation;
  /** Without them, the picture is small and still. */
  readonly pointers?: Pointers;
  /** Marks every pointer, with its name, and not just the current one. */
  readonly named?: boolean;
}

/** The most that the slices take, in pixels: what follows the picture must still be in sight. */
const HEIGHTS = { live: 260, still: 120 };
const KEYS = 'Arrow keys move between cells, Page Up and Page Down between slices, Home and End along the row.';

/** An allocation to scale, with its measures, its pointers, and a magnifier where cells are too small to pick. */
export function Picture({ allocation, pointers, named = false }: PictureProps): JSX.Element {
  const [figure, width] = useWidth();
  const grid = useMemo(() => new Grid(allocation), [allocation]);
  const live = pointers !== undefined;
  const placed = (pointers?.all.value ?? []).flatMap(({ id, name, offset }): Mark[] => {
    const current = id === pointers?.current.value.id;
    const spot = offset === undefined ? undefined : grid.spotOf(offset);
    return spot && (named || current) ? [{ name, spot, current }] : [];
  });
  const focus = placed.find(({ current }) => current)?.spot ?? grid.spotOf(allocation.offsetOf(showcase(grid.layout)))!;

  // A new layout or a new width starts centred again.
  const last = useMemo<{ scene?: Scene }>(() => ({}), [grid, width]);
  const scene = (last.scene = arrange(grid, focus, { width, height: live ? HEIGHTS.live : HEIGHTS.still }, last.scene));
  const { slices, magnifier } = scene;

  const pick = (spot: Spot): void => pointers?.moveTo(grid.offsetAt(spot));
  const onKeyDown = (event: KeyboardEvent): void => {
    const spot = grid.move(focus, event.key, event.ctrlKey || event.metaKey);
    if (!spot) return;
    event.preventDefault();
    pick(spot);
  };
  const frames = magnifier ? [...slices, magnifier] : slices;
  const label = layoutVerdict(allocation);
  const behaviour = live
    ? ({ role: 'application', tabindex: 0, 'aria-label': `${label} ${KEYS}`, onKeyDown } as const)
    : ({ role: 'img', 'aria-label': label } as const);

  return (
    <figure class="picture" ref={figure}>
      <svg width={width} height={scene.height} {...behaviour}>
        {allocation.lead > 0 && <Lead bytes={allocation.lead} x={slices[0]!.box.x} />}
        <RowSpans grid={grid} frame={slices[0]!} />
        {magnifier && <Beam from={slices.find(({ slice }) => slice === magnifier.slice)!} to={magnifier} />}
        {frames.map((frame) => (
          <>
            <Sheet grid={grid} frame={frame} onPick={live ? pick : undefined} />
            {grid.layout.dim > 1 && <RowNumbers grid={grid} frame={frame} />}
          </>
        ))}
        {grid.layout.dim > 1 &&
          slices.map((frame, i) => <SliceSpan frame={frame} caption={sliceCaption(grid, frame.slice, i === 0)} />)}
        <ColumnNumbers grid={grid} frame={frames.at(-1)!} />
        {frames.flatMap((frame) =>
          placed
            .filter(
              ({ spot }) =>
                spot.slice === frame.slice && holds(frame.lines, spot.line) && holds(frame.bytes, spot.byte),
            )
            .sort((a, b) => Number(a.current) - Number(b.current))
            .map((mark) => <Marker grid={grid} frame={frame} mark={mark} named={named} />),
        )}
      </svg>
      {slices.length < grid.slices && (
        <label class="slider">
          Showing {slices.length} of {counted(grid.slices, 'slice')}
          {live && (
            <input
              type="range"
              aria-label="Slice"
              max={grid.slices - 1}
              value={focus.slice}
              onInput={(event) => pick({ ...focus, slice: event.currentTarget.valueAsNumber })}
            />
          )}
        </label>
      )}
    </figure>
  );
}

/** Joins the magnifier to the part of the overview that it shows. */
function Beam({ from, to }: { from: Frame; to: Frame }): JSX.Element {
  const { bytes, lines, box } = to;
  const [left, right] = [from.x(bytes.first), from.x(bytes.first + bytes.count)];
  const [top, bottom] = [from.y(lines.first), from.y(lines.first + lines.count)];
  return (
    <g class="beam">
      <path d={`M${left} ${bottom}V${from.bottom}L${box.x} ${box.y}H${to.right}L${right} ${from.bottom}V${bottom}Z`} />
      <path d={rectangle(left, top, right, bottom)} />
    </g>
  );
}

/** The picture is drawn in pixels, so that its text keeps its size in a panel of any width. */
function useWidth(): [RefObject<HTMLElement | null>, number] {
  const ref = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}
