// The controls above the picture.
import { signal, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Layout } from '../../../src/layout/layout.ts';
import type { Part } from '../../../src/layout/split.ts';
import { Choices, Field, Icon, IconButton } from '../controls.tsx';
import { planCopyFrom } from '../copy/view.tsx';
import { attempt } from '../model/attempt.ts';
import { pitchPlaceholder } from '../model/form.ts';
import { axesText, sentence } from '../model/wording.ts';
import { parsePlace } from './cursor.ts';
import type { Explorer } from './explorer.ts';
import { ZOOM_STEP } from './gestures.ts';
import { AS_IT_IS, type Recast, recast } from './recast.ts';
import { Viewport } from './viewport.ts';
import { shapeText } from './words.ts';

const DRAWERS = { 'View as': { icon: 'symbol-ruler', Body: ViewAs }, Export: { icon: 'export', Body: Export } };
const drawer = signal<keyof typeof DRAWERS | undefined>(undefined);

export function Tools({ explorer }: { explorer: Explorer }): JSX.Element {
  const error = useSignal<string | undefined>(undefined);
  const surface = explorer.surface.value!;
  const goTo = (text: string): void => {
    const place = attempt(() => parsePlace(text, surface, explorer.markers.value));
    error.value = place.error;
    if (place.value !== undefined) explorer.cursor.jump(place.value);
  };
  // Nothing says what a raw file holds, so the view asks.
  const { origin, allocations } = explorer.capture.value!;
  const isRaw = origin === 'file' && allocations[0]!.layout.pitches.join() === '1';
  useLayoutEffect(() => void (isRaw && (drawer.value = 'View as')), [isRaw && allocations[0]!.name]);
  const Body = drawer.value && DRAWERS[drawer.value].Body;
  return (
    <>
      <div class="tools">
        <input
          type="text"
          spellcheck={false}
          autocomplete="off"
          aria-label="Go to"
          aria-invalid={error.value !== undefined}
          placeholder={`Go to ${surface.isWrapped ? 'index' : axesText(surface.layout)} or 0x…`}
          onInput={() => (error.value = undefined)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && goTo(currentTarget.value)}
        />
        {(Object.keys(DRAWERS) as (keyof typeof DRAWERS)[]).map((name) => (
          <button
            class="toggle"
            aria-expanded={drawer.value === name}
            onClick={() => (drawer.value = drawer.value === name ? undefined : name)}
          >
            <Icon name={DRAWERS[name].icon} /> {name}
          </button>
        ))}
        <Zoom viewport={Viewport.of(explorer)} />
      </div>
      {error.value && (
        <p class="field-error" role="alert">
          <Icon name="error" /> {sentence(error.value)}
        </p>
      )}
      {Body && <Body explorer={explorer} />}
    </>
  );
}

function Zoom({ viewport }: { viewport: Viewport }): JSX.Element {
  const [{ zoom }, { least, most }] = [viewport.camera.value, viewport.lens.value];
  return (
    <span class="zoom">
      <IconButton
        icon="zoom-out"
        label="Zoom out"
        disabled={zoom <= least}
        onClick={() => viewport.zoomBy(1 / ZOOM_STEP)}
      />
      <IconButton icon="zoom-in" label="Zoom in" disabled={zoom >= most} onClick={() => viewport.zoomBy(ZOOM_STEP)} />
      <IconButton
        icon="screen-full"
        label="Show everything"
        disabled={zoom <= least}
        onClick={() => viewport.zoomTo(0)}
      />
    </span>
  );
}

function ViewAs({ explorer }: { explorer: Explorer }): JSX.Element {
  const { layout, offset, bytes, pitch } = explorer.surface.value!;
  const form = explorer.look.value.recast;
  const { errors } = recast(explorer.original.value!, bytes, form);
  const change = (changed: Partial<Recast>): void => {
    const typed = { ...form, ...changed };
    const next = Object.values(typed).join('').trim() === '' ? AS_IT_IS : typed;
    const isGood = recast(explorer.original.value!, bytes, next).part;
    explorer.adjust({ recast: next, ...(isGood && { lastGood: next }), ...('type' in changed && { range: [] }) });
  };
  // Held down, an arrow key shears the image until it stands straight.
  const nudge = (event: KeyboardEvent): void => {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || (event.target as Element).ariaLabel !== 'Pitch') return;
    event.preventDefault();
    const row = Math.max(pitch + by * (event.altKey ? 1 : layout.stride), 1);
    change({ pitch: [...(form.pitch.includes(',') ? layout.pitches.getPitches().slice(0, -2) : []), row].join(', ') });
  };
  const field = (name: keyof Recast, hint: string, placeholder: string): JSX.Element => (
    <Field
      label={sentence(name)}
      hint={hint}
      value={form[name]}
      placeholder={placeholder}
      error={errors[name]}
      onInput={(text) => change({ [name]: text })}
    />
  );
  return (
    <div class="fields layout-fields drawer" role="group" aria-label="View as" onKeyDown={nudge}>
      {field('shape', axesText(layout), layout.shape.join(', '))}
      {field('type', 'WGSL', layout.type.name)}
      {field('pitch', 'bytes, ↑↓', pitchPlaceholder(layout))}
      {field('offset', 'bytes', String(offset))}
      <IconButton
        icon="discard"
        label="View it as it is"
        disabled={form === AS_IT_IS}
        onClick={() => change(AS_IT_IS)}
      />
    </div>
  );
}

function Export({ explorer }: { explorer: Explorer }): JSX.Element {
  const wanted = useSignal('Selection');
  const [surface, selection, { slice }] = [
    explorer.surface.value!,
    explorer.cursor.selection.value,
    explorer.cursor.cell.value,
  ];
  const { rows, columns, pitch, layout } = surface;
  const scopes: Record<string, Part> = {
    ...(selection && { Selection: surface.partOf(selection) }),
    Everything: surface,
    ...(slice.length > 0 && {
      Slice: {
        layout: new Layout(layout.type, [rows, columns] as number[], { pitch }),
        offset: surface.planeOf(slice).offset,
      },
    }),
  };
  const scope = wanted.value in scopes ? wanted.value : 'Everything';
  const planCopy = (): void => {
    planCopyFrom(layout, selection?.origin ?? layout.shape.map(() => 0), selection?.shape ?? layout.shape);
    explorer.store.view.value = 'copy';
  };
  return (
    <div class="drawer export" role="group" aria-label="Export">
      <Choices
        kind="radio"
        label="What to export"
        options={Object.keys(scopes)}
        chosen={scope}
        onChoose={(chosen) => (wanted.value = chosen)}
      >
        {(name) => (
          <>
            {name} <span class="muted">{shapeText(scopes[name]!.layout.shape)}</span>
          </>
        )}
      </Choices>
      {(['npy', 'csv'] as const).map((format) => (
        <button
          class="secondary"
          disabled={explorer.isExpired.value}
          onClick={() =>
            explorer.store.host.exportRegion(explorer.value.value!.name, explorer.regionOf(scopes[scope]!), format)
          }
        >
          Save .{format}
        </button>
      ))}
      <p class="caption">
        {!selection && 'Shift-drag in the picture to select a region. '}
        {layout.dim <= 3 && (
          <button class="link" onClick={planCopy}>
            Plan a pitched copy
          </button>
        )}
      </p>
    </div>
  );
}
