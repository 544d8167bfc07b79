// The picture, with what floats over it.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { clamp } from '../../../src/layout/arithmetic.ts';
import { f32 } from '../../../src/layout/builtins.ts';
import { formatBytes } from '../../../src/layout/units.ts';
import { Mark, TILE } from '../../../src/protocol/memory.ts';
import { SNAPSHOT_BUDGET_BYTES } from '../../../src/protocol/snapshots.ts';
import { Icon } from '../controls.tsx';
import { both } from './camera.ts';
import { abbreviate } from './cell-text.ts';
import { ValueInput } from './cell.tsx';
import type { Explorer } from './explorer.ts';
import { Gestures, KEYS_HELP } from './gestures.ts';
import { RULER_PX } from './paint-guides.ts';
import type { Cell } from './surface.ts';
import { Viewport } from './viewport.ts';
import { AGAIN, cellName } from './words.ts';

/** The picture takes about half of the panel's height, so that the cell's details stay in sight under it. */
const heightFor = (panel: number): number => clamp(Math.round(0.48 * panel), 220, 620);

export function Stage({ explorer }: { explorer: Explorer }): JSX.Element {
  const viewport = Viewport.of(explorer);
  const canvas = useRef<HTMLCanvasElement>(null);
  const editing = useSignal(false);
  const hovered = useSignal<Cell | undefined>(undefined);
  const gestures = useMemo(
    () =>
      new Gestures(explorer, viewport, () => {
        if (!viewport.showsValues.value)
          explorer.cursor.jump(explorer.surface.value!.offsetOf(explorer.cursor.cell.value));
        editing.value = explorer.surface.value!.indexOf(explorer.cursor.cell.value) !== undefined;
      }),
    [explorer],
  );

  useLayoutEffect(() => {
    const element = canvas.current!;
    const measure = (): void => {
      const room = [element.clientWidth, heightFor(innerHeight)] as const;
      if (room[0] > 0 && room.join() !== viewport.room.peek().join()) viewport.room.value = room;
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    addEventListener('resize', measure);
    measure();
    const detach = viewport.attach(element);
    return () => {
      detach();
      observer.disconnect();
      removeEventListener('resize', measure);
    };
  }, [viewport]);

  const close = (): void => {
    if (!editing.value) return;
    editing.value = false;
    canvas.current!.focus({ preventScroll: true });
  };
  return (
    <figure class="stage">
      <canvas
        ref={canvas}
        style={{ height: `${viewport.lens.value.window[1] + RULER_PX}px` }}
        role="application"
        tabIndex={0}
        aria-label={`The values of ${explorer.value.value!.name}`}
        aria-description={KEYS_HELP}
        aria-busy={viewport.isLoading}
        onPointerDown={(event) => gestures.press(event)}
        onPointerMove={(event) => (hovered.value = event.buttons ? undefined : gestures.cellUnder(event))}
        onPointerLeave={() => (hovered.value = undefined)}
        onDblClick={(event) => gestures.doubleClick(event)}
        onWheel={(event) => {
          hovered.value = undefined;
          gestures.wheel(event);
        }}
        onKeyDown={(event) => gestures.key(event)}
      />
      {editing.value ? <InPlace explorer={explorer} close={close} /> : <Hover explorer={explorer} hovered={hovered} />}
      <p class="reading" aria-hidden="true">
        <Icon name="loading codicon-modifier-spin" /> Waiting for the GPU
      </p>
      <Trouble explorer={explorer} />
    </figure>
  );
}

function InPlace({ explorer, close }: { explorer: Explorer; close: () => void }): JSX.Element {
  const viewport = Viewport.of(explorer);
  const [left, top, width, height] = viewport.rectangleOf(explorer.cursor.cell.value);
  const wide = Math.max(width, 110);
  const style = {
    left: `${clamp(viewport.gutter.value + left, 0, viewport.room.value[0] - wide)}px`,
    top: `${RULER_PX + top + height / 2 - 12}px`,
    width: `${wide}px`,
    // An error is wider than the cell, so it opens towards the middle.
    '--nudge': left > viewport.room.value[0] / 2 ? `calc(${wide}px - 100%)` : '0',
  };
  return (
    <div class="in-place" style={style}>
      <ValueInput explorer={explorer} field={explorer.fields.value[0]!} onClose={close} />
    </div>
  );
}

/** What the heat map says of the cell under the mouse. Close up, the cell speaks for itself. */
function Hover({ explorer, hovered }: { explorer: Explorer; hovered: { value?: Cell } }): JSX.Element | null {
  const viewport = Viewport.of(explorer);
  const [cell, surface] = [hovered.value, explorer.surface.value!];
  if (!cell || viewport.showsValues.value || cell.slice.length !== surface.slices.length) return null;
  const texel = viewport.lens.value.texel(viewport.camera.value.zoom);
  const [x, y] = both((axis) => Math.floor((axis ? cell.y : cell.x) / texel[axis]));
  const tile = explorer.tiles.tile(explorer.sheet.value!, { texel, at: [Math.floor(x / TILE), Math.floor(y / TILE)] });
  const at = (y % TILE) * TILE + (x % TILE);
  const marks = tile?.marks[at] ?? 0;
  const values = explorer.fields.value.map((_, i) => abbreviate(f32, tile?.values[i * TILE * TILE + at] ?? 0, 8));
  const facts = [
    marks & Mark.value &&
      `${texel[0] * texel[1] > 1 ? `${explorer.reduction.value} of ${texel[1]} × ${texel[0]}: ` : ''}${values.join(', ')}`,
    marks & Mark.nan && 'NaN',
    marks & Mark.infinity && '∞',
    marks & (Mark.changed | Mark.changedPadding) && 'changed',
  ].filter(Boolean);
  const [left, top] = viewport.rectangleOf(cell);
  const along = (viewport.gutter.value + left) / viewport.room.value[0];
  const style = {
    left: `${100 * along}%`,
    top: `${RULER_PX + top}px`,
    translate: `${-100 * along}% calc(-100% - 8px)`,
  };
  return (
    <p class="hover" style={style} aria-hidden="true">
      <span>{cellName(surface, cell)}</span> {facts.join(' · ')}
    </p>
  );
}

function Trouble({ explorer }: { explorer: Explorer }): JSX.Element | null {
  const { id, origin } = explorer.capture.value!;
  const failure = explorer.tiles.failure.value;
  const isExpired = explorer.isExpired.value;
  if (!isExpired && failure?.bytesKey !== explorer.sheet.value!.bytesKey) return null;
  return (
    <div class="trouble" role="alert">
      <div>
        <strong>{isExpired ? 'This snapshot has expired' : 'This snapshot cannot be read'}</strong>
        <p>
          {isExpired
            ? `Its GPU runtime has ended, or it had no room: snapshots may hold ${formatBytes(SNAPSHOT_BUDGET_BYTES)} together.`
            : failure!.error}
        </p>
        <button class="primary" onClick={() => explorer.store.host.recapture(id)}>
          {AGAIN[origin]}
        </button>
      </div>
    </div>
  );
}
