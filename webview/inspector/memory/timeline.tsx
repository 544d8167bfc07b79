// Which capture, which of its snapshots, and which value.
import type { JSX } from 'preact';
import type { SourceLine, ValueReport } from '../../../src/protocol/snapshots.ts';
import { Choices, Icon, IconButton, Select } from '../controls.tsx';
import type { Explorer } from './explorer.ts';
import { AGAIN, lineText, typeText } from './words.ts';

/** Up to this many snapshots stand side by side, with their labels. More get a slider. */
const MAX_STEPS = 4;

const ICONS: Record<ValueReport['kind'], string> = {
  Pointer: 'table',
  DevicePtr: 'location',
  DataPitches: 'symbol-ruler',
  LocalMemory: 'symbol-array',
  ScalarOrPointer: 'symbol-numeric',
};

export function CaptureBar({ explorer }: { explorer: Explorer }): JSX.Element {
  const { host } = explorer.store;
  const [captures, { id, title, origin }] = [explorer.captures.value, explorer.capture.value!];
  return (
    <div class="heading capture">
      <h1>
        {captures.length === 1 ? (
          title
        ) : (
          <Select
            label="Capture"
            options={captures.map((each) => [each.id, each.title])}
            chosen={id}
            onChoose={(chosen) => explorer.open(chosen)}
          />
        )}
      </h1>
      <IconButton icon="refresh" label={AGAIN[origin]} onClick={() => host.recapture(id)} />
      <IconButton icon="folder-opened" label="Open a data file" onClick={() => host.openDataFile()} />
      <IconButton icon="close" label="Close it, and free its snapshots" onClick={() => host.forgetCapture(id)} />
    </div>
  );
}

export function LineLink({ explorer, line }: { explorer: Explorer; line: SourceLine }): JSX.Element {
  return (
    <button class="link" title={`Open ${lineText(line)}`} onClick={() => explorer.store.host.revealLine(line)}>
      line {line.line}
    </button>
  );
}

export function Timeline({ explorer }: { explorer: Explorer }): JSX.Element {
  const [{ snapshots, origin }, step, expired] = [explorer.capture.value!, explorer.step.value, explorer.expired.value];
  const { takenAt } = snapshots[step]!;
  const labelOf = (at: number): JSX.Element => (
    <>
      {snapshots[at]!.label}
      {Object.values(snapshots[at]!.blocks).some((block) => expired.has(block)) && (
        <span class="muted"> (expired)</span>
      )}
    </>
  );
  return (
    <div class="timeline">
      {snapshots.length > MAX_STEPS ? (
        <>
          <span class="slider">
            <IconButton
              icon="chevron-left"
              label="Previous snapshot"
              disabled={step === 0}
              onClick={() => explorer.stepTo(step - 1)}
            />
            <input
              type="range"
              aria-label="Snapshot"
              aria-valuetext={snapshots[step]!.label}
              max={snapshots.length - 1}
              value={step}
              onInput={(event) => explorer.stepTo(event.currentTarget.valueAsNumber)}
            />
            <IconButton
              icon="chevron-right"
              label="Next snapshot"
              disabled={step === snapshots.length - 1}
              onClick={() => explorer.stepTo(step + 1)}
            />
            {step + 1} of {snapshots.length}
          </span>
          <b>{labelOf(step)}</b>
        </>
      ) : (
        origin !== 'file' && (
          <Choices
            kind="radio"
            label="Snapshot"
            options={[...snapshots.keys()]}
            chosen={step}
            onChoose={(at) => explorer.stepTo(at)}
          >
            {labelOf}
          </Choices>
        )
      )}
      {takenAt && <LineLink explorer={explorer} line={takenAt} />}
      <Comparison explorer={explorer} />
    </div>
  );
}

/** Offers this capture's other snapshots, and any array of the same size in the last one of another capture. */
function Comparison({ explorer }: { explorer: Explorer }): JSX.Element | null {
  const [wanted, baseline] = [explorer.compareWith.value, explorer.baseline.value];
  const others = explorer.captures.value.filter((capture) => capture !== explorer.capture.value);
  const elsewhere = others.flatMap(({ id, snapshots }) =>
    (snapshots.at(-1)?.values ?? []).flatMap(({ name }) => {
      const place = { capture: id, snapshot: -1, value: name };
      const found = explorer.baselineAt(place, name);
      return found?.source ? [{ ...found, place }] : [];
    }),
  );
  const baselines = [...explorer.baselines.value, ...elsewhere];
  if (baseline && !baselines.some(({ label }) => label === baseline.label)) baselines.push(baseline);
  if (baselines.length === 0) return null;
  const chosen =
    typeof wanted === 'string'
      ? wanted
      : (baselines.find(({ label, block }) => label === baseline?.label && block === baseline.block)?.place ??
        'nothing');
  return (
    <label class="comparison">
      vs.
      <Select<typeof wanted>
        label="Compare with"
        options={[
          ['previous', 'previous'],
          ['nothing', 'nothing'],
          ...baselines.map(({ place, label }) => [place, label] as const),
        ]}
        chosen={chosen}
        onChoose={(place) => (explorer.compareWith.value = place)}
      />
    </label>
  );
}

export function Values({ explorer }: { explorer: Explorer }): JSX.Element | null {
  const { values } = explorer.snapshot.value!;
  if (values.length < 2) return null;
  return (
    <div class="values">
      <Choices
        kind="radio"
        label="Value"
        options={values}
        chosen={explorer.value.value!}
        onChoose={(value) => explorer.choose(value)}
      >
        {(value) => (
          <span title={typeText(value)}>
            <Icon name={ICONS[value.kind]} /> {value.name}
          </span>
        )}
      </Choices>
    </div>
  );
}
