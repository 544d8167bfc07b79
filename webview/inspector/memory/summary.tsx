// The verdict on an array: what it is, and the values that are worth a click.
import type { ComponentChildren, JSX } from 'preact';
import { sum } from '../../../src/layout/arithmetic.ts';
import type { NamedField } from '../../../src/layout/fields.ts';
import { formatBytes, formatNumber } from '../../../src/layout/units.ts';
import type { Extreme, Tally } from '../../../src/protocol/memory.ts';
import { pitchText } from '../model/form.ts';
import { exactBytes } from '../model/wording.ts';
import { MARK_COLOURS } from './colours.ts';
import type { Explorer } from './explorer.ts';
import { SIGN_PATHS } from './paint-heat.ts';
import { AS_IT_IS } from './recast.ts';
import { arrayText, roughly } from './words.ts';

export function Verdict({ explorer }: { explorer: Explorer }): JSX.Element {
  const { layout, offset } = explorer.surface.value!;
  const pitch = pitchText(layout);
  return (
    <>
      <p class="verdict">
        <strong>{explorer.allocation.value!.name}</strong>{' '}
        {explorer.look.value.lastGood === AS_IT_IS ? 'is' : 'viewed as'} {arrayText(layout)}
        {pitch && ` at pitch ${pitch}`}
        {offset > 0 && `, from byte ${formatNumber(offset)}`}, {formatBytes(layout.bytes)}.
        {explorer.editCount.value > 0 && <span class="badge">edited</span>}
      </p>
      <Findings explorer={explorer} />
    </>
  );
}

function Findings({ explorer }: { explorer: Explorer }): JSX.Element {
  const { cursor } = explorer;
  const [surface, statistics, difference] = [
    explorer.surface.value!,
    explorer.readings.statistics.value,
    explorer.readings.difference.value,
  ];
  const shown = explorer.fields.value;
  const ranges = shown.flatMap((field) => statistics?.get(field)?.finite ?? []);
  const extreme = (end: 'min' | 'max'): Extreme =>
    ranges.map((range) => range[end]).reduce((a, b) => (Math[end](a.value, b.value) === a.value ? a : b));

  /** Over every field. A click turns to the field that has the first. */
  const special = (kind: 'nan' | 'infinity', noun: string): JSX.Element | false => {
    const found = [...(statistics ?? [])].filter(([, each]) => each[kind].count > 0);
    const [field, first] = found.toSorted(([, a], [, b]) => a[kind].first! - b[kind].first!)[0] ?? [];
    const turnTo = (to: NamedField): unknown =>
      shown.includes(to) || explorer.adjust({ field: surface.fields.indexOf(to) });
    return (
      field !== undefined && (
        <Finding
          sign={kind}
          hint={`Go to the first ${noun}`}
          onClick={() => (turnTo(field), cursor.jump(first![kind].first!))}
        >
          <b>{formatNumber(sum(found.map(([, each]) => each[kind].count)))}</b> {noun}
        </Finding>
      )
    );
  };
  const change = ({ count, first }: Tally, sign: 'changed' | 'changedPadding', words: string): JSX.Element | false =>
    count > 0 && (
      <Finding sign={sign} hint="Go to the first" onClick={surface.cellAt(first!) && (() => cursor.jump(first!))}>
        <b>{count < 100_000 ? exactBytes(count) : formatBytes(count)}</b> {words}
      </Finding>
    );
  const baseline = explorer.baseline.value;
  return (
    <div class="findings" role="group" aria-label="Statistics" aria-busy={!statistics && !explorer.isExpired.value}>
      {ranges.length > 0 && (
        <>
          {shown.length === 1 && shown[0]!.name && <code>{shown[0]!.name}</code>}
          {(['min', 'max'] as const).map((end) => (
            <Finding hint={`Go to the ${end}imum`} onClick={() => cursor.jump(extreme(end).at)}>
              {end} <b>{extreme(end).text}</b>
            </Finding>
          ))}
          <Finding>
            mean <b>{roughly(sum(ranges.map(({ mean }) => mean / ranges.length)))}</b>
          </Finding>
        </>
      )}
      {special('nan', 'NaN')}
      {special('infinity', 'infinite')}
      {difference && (
        <>
          {change(difference.elements, 'changed', 'changed')}
          {change(difference.padding, 'changedPadding', 'of padding changed')}
          {change(difference.outside, 'changed', 'changed outside this layout')}
          {Object.values(difference).every(({ count }) => count === 0) && <Finding>no byte has changed</Finding>}
        </>
      )}
      {baseline && !baseline.source && <Finding>no changes shown: “{baseline.label}” is of another size</Finding>}
      {baseline && explorer.expired.value.has(baseline.block) && !explorer.isExpired.value && (
        <Finding>no changes shown: “{baseline.label}” has expired</Finding>
      )}
    </div>
  );
}

interface FindingProps {
  readonly sign?: keyof typeof SIGN_PATHS;
  readonly hint?: string;
  readonly onClick?: () => void;
  readonly children: ComponentChildren;
}

/** It doubles as the picture's legend, by wearing the same sign. */
function Finding({ sign, hint, onClick, children }: FindingProps): JSX.Element {
  const content = (
    <>
      {sign && (
        <svg viewBox="-8 -8 16 16" aria-hidden="true">
          <path d={SIGN_PATHS[sign]} stroke={sign === 'changed' ? 'currentColor' : MARK_COLOURS[sign]} />
        </svg>
      )}
      {children}
    </>
  );
  const classes = `finding ${sign ?? ''}`;
  return onClick ? (
    <button class={classes} title={hint} onClick={onClick}>
      {content}
    </button>
  ) : (
    <span class={classes}>{content}</span>
  );
}
