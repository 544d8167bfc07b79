// The controls under the picture: which slice it shows, and how values become colours.
import type { JSX } from 'preact';
import { f64 } from '../../../src/layout/builtins.ts';
import { parseScalar } from '../../../src/layout/value-text.ts';
import { Select } from '../controls.tsx';
import { attempt } from '../model/attempt.ts';
import { axisNames } from '../model/wording.ts';
import { abbreviate } from './cell-text.ts';
import { type ScaleName, SCALES } from './colours.ts';
import type { Explorer } from './explorer.ts';
import { Viewport } from './viewport.ts';

const REDUCTIONS = [
  ['mean', 'Mean'],
  ['min', 'Least'],
  ['max', 'Greatest'],
] as const;

export function Slices({ explorer }: { explorer: Explorer }): JSX.Element {
  const [{ slices, layout }, cell] = [explorer.surface.value!, explorer.cursor.cell.value];
  return (
    <>
      {slices.map((extent, axis) => {
        const name = axisNames(axis, layout.dim).index;
        const turnTo = (index: number): void =>
          explorer.cursor.moveTo({ ...cell, slice: cell.slice.with(axis, index) }, { follow: false });
        return (
          extent > 1 && (
            <label class="slider slices">
              <span>
                Slice {name} = <b>{cell.slice[axis]}</b>
              </span>
              <input
                type="range"
                aria-label={`Slice ${name}`}
                max={extent - 1}
                value={cell.slice[axis]}
                onInput={(event) => turnTo(event.currentTarget.valueAsNumber)}
              />
            </label>
          )
        );
      })}
    </>
  );
}

export function Scale({ explorer }: { explorer: Explorer }): JSX.Element {
  const [{ fields }, shown, palette] = [
    explorer.surface.value!,
    explorer.fields.value,
    explorer.readings.palette.value,
  ];
  const { range } = explorer.look.value;
  const isRgb = shown.length === 3;
  const stops = SCALES[isRgb ? 'Grey' : palette.scale].map((hex) => `#${hex}`);
  // Left empty, an end follows the data.
  const end = (side: 0 | 1, label: string, automatic: number): JSX.Element => (
    <input
      type="text"
      key={range[side]}
      aria-label={label}
      title={label}
      placeholder={abbreviate(f64, Number(automatic.toPrecision(4)), 8)}
      defaultValue={String(range[side] ?? '')}
      onChange={({ currentTarget }) => {
        const typed = attempt(() => Number(parseScalar(f64, currentTarget.value))).value;
        const value = Number.isFinite(typed) ? typed : undefined;
        currentTarget.value = String(value ?? '');
        explorer.adjust({ range: side === 0 ? [value, range[1]] : [range[0], value] });
      }}
    />
  );
  return (
    <div class="scale" role="group" aria-label="Colours">
      {fields.length > 1 && (
        <Select<number | 'rgb'>
          label="Colour by"
          options={[
            ...(explorer.mayBeRgb.value ? [['rgb', 'RGB'] as const] : []),
            ...fields.map(({ name }, i) => [i, name] as const),
          ]}
          chosen={isRgb ? 'rgb' : fields.indexOf(shown[0]!)}
          onChoose={(field) => explorer.adjust({ field, range: [] })}
        />
      )}
      <span class="ramp">
        {end(0, 'Low end of the scale', palette.low)}
        <i style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
        {end(1, 'High end of the scale', palette.high)}
      </span>
      <Select
        label="Scale"
        options={(Object.keys(SCALES) as ScaleName[]).map((name) => [name, name])}
        chosen={palette.scale}
        onChoose={(name) => (explorer.scale.value = name)}
      />
      {Viewport.of(explorer).isReduced.value && (
        <Select
          label="Where cells share a pixel"
          options={REDUCTIONS}
          chosen={explorer.reduction.value}
          onChoose={(reduction) => (explorer.reduction.value = reduction)}
        />
      )}
    </div>
  );
}
