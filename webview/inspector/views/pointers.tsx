import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { parseIntegers } from '../../../src/formats/integers.ts';
import { counted, formatNumber } from '../../../src/layout/units.ts';
import { Field, IconButton, Note, Section } from '../controls.tsx';
import type { Allocation } from '../model/allocation.ts';
import { attempt } from '../model/attempt.ts';
import { equationsAt } from '../model/equations.ts';
import { parseInteger } from '../model/form.ts';
import type { Pointers } from '../model/pointers.ts';
import { alignmentText, axesText, distanceText, exactBytes, placeText } from '../model/wording.ts';
import { Legend } from '../picture/legend.tsx';
import { Picture } from '../picture/picture.tsx';
import type { Store } from '../store.ts';
import { LayoutEditor } from './editor.tsx';

interface Props {
  readonly allocation: Allocation;
  readonly pointers: Pointers;
}

/** A name must fit its tag in the picture. */
const MAX_NAME = 12;

export function PointersView({ store }: { store: Store }): JSX.Element {
  const { pointers, allocation: shown } = store.sketch.value;
  const allocation = shown.value;
  const { name, offset } = pointers.current.value;
  const { layout } = allocation;
  return (
    <>
      <LayoutEditor store={store} />
      <p class="verdict" role="status">
        <code>{name}</code>{' '}
        {offset === undefined
          ? 'is out of bounds in this layout.'
          : `points at byte ${formatNumber(offset)}, which is ${placeText(allocation, offset)}.`}
      </p>
      <Picture allocation={allocation} pointers={pointers} named />
      <Legend allocation={allocation} />
      <Section title="Address" actions={<Steppers allocation={allocation} pointers={pointers} />}>
        <AddressFields allocation={allocation} pointers={pointers} />
        {offset !== undefined && <Arithmetic allocation={allocation} offset={offset} />}
        {!layout.hasLinearIndex && (
          <Note icon="info">
            This layout has no linear index: its stride of {exactBytes(layout.stride)} does not divide every pitch.
          </Note>
        )}
      </Section>
      <Section
        title="Pointers"
        actions={
          <IconButton icon="add" label="Add a pointer" disabled={!pointers.canAdd} onClick={() => pointers.add()} />
        }
      >
        <PointerTable allocation={allocation} pointers={pointers} />
      </Section>
    </>
  );
}

/** Three ways to say one address. The field being typed in keeps its text, and the others follow it. */
function AddressFields({ allocation, pointers }: Props): JSX.Element {
  const [draft, setDraft] = useState<{ label: string; text: string; error?: string; state: readonly unknown[] }>();
  const { layout } = allocation;
  const { offset } = pointers.current.value;
  const place = offset === undefined ? undefined : allocation.locate(offset);
  // A draft lasts until the pointer or the layout is changed some other way.
  const stateNow = (): readonly unknown[] => [allocation, pointers.current.value];
  const fresh = draft?.state.every((part, i) => part === stateNow()[i]);

  const field = (
    label: string,
    hint: string,
    value: string,
    read: (text: string) => number,
    disabled = false,
  ): JSX.Element => {
    const own = fresh && draft?.label === label ? draft : undefined;
    const onInput = (text: string): void => {
      const { error } = attempt(() => pointers.moveTo(read(text)));
      setDraft({ label, text, error, state: stateNow() });
    };
    return (
      <Field {...{ label, hint, disabled, onInput }} value={own?.text ?? value} error={own?.error} placeholder="none" />
    );
  };
  return (
    <div class="fields address-fields">
      {field('Coordinate', axesText(layout), place?.kind === 'element' ? place.index.join(', ') : '', (text) =>
        allocation.offsetOf(parseIntegers(text, 'the coordinate')),
      )}
      {field(
        'Linear index',
        'with padding',
        String((offset === undefined ? undefined : allocation.linearIndexAt(offset)) ?? ''),
        (text) => allocation.offsetOfLinear(parseInteger(text, 'the linear index')),
        !layout.hasLinearIndex,
      )}
      {field('Byte offset', offset === undefined ? '' : `0x${offset.toString(16)}`, String(offset ?? ''), (text) =>
        parseInteger(text, 'the byte offset'),
      )}
    </div>
  );
}

/** Raw pointer arithmetic: a step of one element goes on into the padding, as `p + 1` does. */
function Steppers({ allocation, pointers }: Props): JSX.Element {
  const { offset } = pointers.current.value;
  const pitches = allocation.layout.pitches.getPitches().toReversed();
  const step = (unit: string, bytes: number): JSX.Element => (
    <IconButton
      icon={bytes < 0 ? 'chevron-left' : 'chevron-right'}
      label={`${bytes < 0 ? 'Back' : 'Forward'} one ${unit} (${counted(Math.abs(bytes), 'byte')})`}
      disabled={offset === undefined || !allocation.contains(offset + bytes)}
      onClick={() => pointers.moveTo(offset! + bytes)}
    />
  );
  return (
    <div class="steppers" role="group" aria-label="Step the pointer">
      {['element', 'row', 'slice'].slice(0, pitches.length).map((unit, i) => (
        <span key={unit}>
          {step(unit, -pitches[i]!)}
          {unit}
          {step(unit, pitches[i]!)}
        </span>
      ))}
    </div>
  );
}

function Arithmetic({ allocation, offset }: { allocation: Allocation; offset: number }): JSX.Element {
  return (
    <dl class="facts arithmetic" aria-label="Arithmetic">
      {equationsAt(allocation, offset).map(({ name, terms }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {terms.map(({ operator, text, caption }) => (
              <>
                {operator && <span class="operator"> {operator} </span>}
                <span class={operator === '=' ? 'term result' : 'term'} data-caption={caption}>
                  {text}
                </span>
              </>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function PointerTable({ allocation, pointers }: Props): JSX.Element {
  const { layout } = allocation;
  const all = pointers.all.value;
  const current = pointers.current.value;
  return (
    <table aria-label="Pointers">
      <thead>
        <tr>
          <th>Name</th>
          <th class="number">Byte</th>
          <th>Place</th>
          <th>Aligned to</th>
          <th>From {current.name}</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {all.map(({ id, name, offset }) => (
          <tr key={id} aria-current={id === current.id}>
            <td class="name">
              <input
                type="radio"
                name="pointer"
                aria-label={`Select ${name}`}
                checked={id === current.id}
                onChange={() => pointers.select(id)}
              />
              <input
                type="text"
                aria-label={`Name of ${name}`}
                maxLength={MAX_NAME}
                spellcheck={false}
                value={name}
                onInput={(event) => pointers.rename(id, event.currentTarget.value)}
              />
            </td>
            {offset === undefined ? (
              <td colSpan={4}>out of bounds</td>
            ) : (
              <>
                <td class="number">{formatNumber(offset)}</td>
                <td>{placeText(allocation, offset)}</td>
                <td>{alignmentText(layout, offset)}</td>
                <td>
                  {id !== current.id && current.offset !== undefined && distanceText(layout, offset - current.offset)}
                </td>
              </>
            )}
            <td class="actions">
              <IconButton
                icon="close"
                label={`Remove ${name}`}
                disabled={all.length === 1}
                onClick={() => pointers.remove(id)}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
