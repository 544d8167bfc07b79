// Each of the five types has a picture of its own, over the bytes that it points into.
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Layout } from '../../../src/layout/layout.ts';
import { strideOf } from '../../../src/layout/types.ts';
import { counted, formatNumber } from '../../../src/layout/units.ts';
import type { ValueReport } from '../../../src/protocol/snapshots.ts';
import { Icon } from '../controls.tsx';
import { Allocation } from '../model/allocation.ts';
import { axisNames, bracketed, exactBytes, layoutVerdict } from '../model/wording.ts';
import { Picture } from '../picture/picture.tsx';
import type { Explorer } from './explorer.ts';
import { arrayText, shapeText, typeText } from './words.ts';

/** More slots than this are not drawn one by one. */
const MAX_SLOTS = 64;
/** The most pointers that the bar names, and the rows that their names take. */
const MAX_PINS = 24;
const PIN_ROWS = 3;

const percent = (part: number, whole: number): string => `${(100 * part) / (whole || 1)}%`;

type Props<Kind extends ValueReport['kind'] = ValueReport['kind']> = {
  explorer: Explorer;
  value: ValueReport & { kind: Kind };
};

export function Portrait({ explorer }: { explorer: Explorer }): JSX.Element | null {
  const value = explorer.value.value!;
  switch (value.kind) {
    case 'DevicePtr':
      return <Pins explorer={explorer} value={value} />;
    case 'Pointer':
      return value.target ? <Region explorer={explorer} value={value} /> : <Unbacked value={value} />;
    case 'DataPitches':
      return <Spans value={value} />;
    case 'LocalMemory':
      return <Capacity explorer={explorer} value={value} />;
    case 'ScalarOrPointer':
      return <Switch explorer={explorer} value={value} />;
  }
}

function Card({
  value,
  says,
  children,
}: {
  value: ValueReport;
  says: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <figure class="portrait" aria-label={value.name}>
      <figcaption>
        <code>{typeText(value)}</code> <strong>{value.name}</strong> {says}
      </figcaption>
      {children}
    </figure>
  );
}

/** As C would write where a pointer stands. */
function targetText({ explorer, value: { target, type } }: Props): string {
  const [{ name }, stride] = [explorer.capture.value!.allocations[target!.allocation]!, strideOf(type)];
  const { offset } = target!;
  if (offset === 0) return `the start of ${name}`;
  return `${name} + ${offset % stride === 0 ? `${formatNumber(offset / stride)} (${exactBytes(offset)})` : exactBytes(offset)}`;
}

/** Every DevicePtr into the allocation, on one line of its bytes. */
function Pins({ explorer, value }: Props): JSX.Element | null {
  if (!value.target) return <Card value={value} says="is null." />;
  if (explorer.markers.value.length === 0 && value.name === explorer.allocation.value!.name) return null;
  const { id, bytes } = explorer.allocation.value!;
  const { offset } = value.target;
  const pins = explorer.snapshot
    .value!.values.filter(
      (other, i) => other.kind === 'DevicePtr' && other.target?.allocation === id && (i < MAX_PINS || other === value),
    )
    .sort((a, b) => a.target!.offset - b.target!.offset);
  // A name that would touch the one before it goes a row higher.
  let row = 0;
  const rows = pins.map(
    (pin, i) =>
      (row = i > 0 && pin.target!.offset - pins[i - 1]!.target!.offset < bytes / 6 ? (row + 1) % PIN_ROWS : 0),
  );
  const left = value.shape[0] === 0 ? 'one past its end' : `with ${counted(value.shape[0]!, 'element')} to its end`;
  return (
    <Card value={value} says={`points at ${targetText({ explorer, value })}, ${left}.`}>
      <div class="pins" style={{ '--rows': Math.max(...rows) + 1 }}>
        {pins.map((pin, i) => (
          <span style={{ '--at': percent(pin.target!.offset, bytes), '--row': rows[i] }}>
            <button aria-current={pin === value} onClick={() => explorer.choose(pin)}>
              {pin.name}
            </button>
          </span>
        ))}
      </div>
      <svg class="bar" aria-hidden="true">
        <rect class="lead" width="100%" height="100%" />
        <rect class="data" x={percent(offset, bytes)} width={percent(bytes - offset, bytes)} height="100%" />
      </svg>
      <p class="ends">
        <span>0</span> <span>{exactBytes(bytes)}</span>
      </p>
    </Card>
  );
}

/** The picture below outlines it in its parent. All of an allocation needs no more than that picture. */
function Region({ explorer, value }: Props): JSX.Element | null {
  const box = explorer.markers.value.find(({ current }) => current)?.box;
  const { name } = explorer.allocation.value!;
  if (box)
    return (
      <Card
        value={value}
        says={`is ${shapeText(box.shape)} of ${name}, from ${bracketed(box.origin)}. It shares the storage and the pitches.`}
      />
    );
  return value.name === name ? null : (
    <Card value={value} says={`is ${arrayText(value)} at ${targetText({ explorer, value })}.`} />
  );
}

function Unbacked({ value }: { value: ValueReport }): JSX.Element {
  const allocation = useMemo(() => new Allocation(Layout.fromJSON(value)), [value]);
  return (
    <Card value={value} says={`has a layout and no storage. ${layoutVerdict(allocation)}`}>
      {allocation.layout.count > 0 && <Picture allocation={allocation} />}
    </Card>
  );
}

/** Each pitch as a measured span, ruled by the next one, whose first step opens into the line below. */
function Spans({ value }: { value: ValueReport }): JSX.Element {
  const { pitches, type } = value;
  const names = pitches.map((_, axis) => axisNames(axis, pitches.length));
  const formula = pitches.map((pitch, axis) => `${pitch}·${names[axis]!.index}`).join(' + ');
  return (
    <Card value={value} says={`is ${bracketed(pitches)}, so an element lies at byte ${formula}.`}>
      {pitches.map((pitch, axis) => {
        const step = pitches[axis + 1] ?? type.size;
        const isLast = axis === pitches.length - 1;
        const count = Math.min(Math.floor(pitch / step) || 0, isLast ? 1 : pitch);
        const rest = pitch - count * step;
        const parts = `${isLast ? type.name : `${formatNumber(count)} × ${exactBytes(step)}`}${rest > 0 ? ` + ${exactBytes(rest)}` : ''}`;
        const first = Math.min(step / (pitch || 1), 1);
        return (
          <>
            <p class="span">
              <span>
                {names[axis]!.pitch} <b>{exactBytes(pitch)}</b> {count > 0 && `= ${parts}`}
              </span>
            </p>
            <Slots
              slots={count}
              share={(count * step) / (pitch || 1)}
              rest={isLast ? 'element-padding' : 'row-padding'}
            />
            {!isLast && (
              <svg class="opening" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
                <path d={`M0 0H${first}L1 1H0Z`} />
              </svg>
            )}
          </>
        );
      })}
    </Card>
  );
}

/** A bar whose first `share` is data, in `slots` equal parts. */
function Slots({
  slots,
  share,
  rest,
  more = 0,
}: {
  slots: number;
  share: number;
  rest: string;
  more?: number;
}): JSX.Element {
  const width = slots > 0 ? share / slots : 1 / more;
  return (
    <svg class="bar" aria-hidden="true">
      <rect class={rest} width="100%" height="100%" />
      <rect class="data" width={percent(share, 1)} height="100%" />
      {slots + more <= MAX_SLOTS &&
        Array.from({ length: Math.max(slots + more - 1, 0) }, (_, i) => (
          <line x1={percent((i + 1) * width, 1)} x2={percent((i + 1) * width, 1)} y2="100%" />
        ))}
    </svg>
  );
}

function Capacity({ value }: Props<'LocalMemory'>): JSX.Element {
  const { size, space, shape, type } = value;
  const capacity = shape[0]!;
  const holder = space === 'workgroup' ? 'workgroup' : 'invocation';
  return (
    <Card
      value={value}
      says={`uses ${formatNumber(size)} of ${counted(capacity, 'element')}. In a kernel, each ${holder} has all ${exactBytes(capacity * strideOf(type))}, in ${space} memory.`}
    >
      <p class="span" style={{ width: percent(size, capacity) }}>
        <span>
          size <b>{formatNumber(size)}</b>
        </span>
      </p>
      <Slots slots={size} more={capacity - size} share={size / capacity} rest="spare" />
      <p class="span">
        <span>
          capacity <b>{formatNumber(capacity)}</b>
        </span>
      </p>
    </Card>
  );
}

/** It holds both. The one in use leads to the value. */
function Switch({ explorer, value }: Props<'ScalarOrPointer'>): JSX.Element {
  const { target, scalar, preview } = value;
  const place = target && explorer.allocation.value!.space;
  const sides = [
    { name: 'scalar', holds: scalar, inUse: !target },
    { name: 'pointer', holds: target ? targetText({ explorer, value }) : 'null', inUse: !!target },
  ];
  return (
    <Card
      value={value}
      says={target ? `is a pointer into ${place} memory, read when it is used.` : 'is a scalar, and reads no memory.'}
    >
      <div class="switch">
        {sides.map(({ name, holds, inUse }) => (
          <>
            <p class="side" aria-current={inUse}>
              <small>
                {name}
                {!inUse && ', unused'}
              </small>{' '}
              <code>{holds}</code>
            </p>
            <span>{inUse && <Icon name="arrow-right" />}</span>
          </>
        ))}
        <p class="outcome">
          <small>get()</small> <b>{preview[0] ?? 'out of bounds'}</b>
        </p>
      </div>
    </Card>
  );
}
