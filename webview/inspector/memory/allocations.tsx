import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { sum } from '../../../src/layout/arithmetic.ts';
import { counted, formatBytes, formatNumber } from '../../../src/layout/units.ts';
import { SNAPSHOT_BUDGET_BYTES } from '../../../src/protocol/snapshots.ts';
import { Icon, Note, Section } from '../controls.tsx';
import type { Explorer } from './explorer.ts';
import { LineLink } from './timeline.tsx';
import { shapeText } from './words.ts';

/** A script may allocate in a loop, so the list comes this many rows at a time. */
const ROWS = 50;
const NAMED_LEAKS = 5;

export function Allocations({ explorer }: { explorer: Explorer }): JSX.Element {
  const shown = useSignal(ROWS);
  const { allocations, snapshots } = explorer.capture.value!;
  const inspected = new Set(snapshots.flatMap(({ blocks }) => Object.keys(blocks).map(Number)));
  const leaks = allocations.filter(({ leaked }) => leaked);
  const hasLines = allocations.some(({ madeAt }) => madeAt);
  const weight = ({ id, leaked }: (typeof allocations)[number]): number => (inspected.has(id) ? 0 : leaked ? 1 : 2);
  const listed = allocations.length > ROWS ? allocations.toSorted((a, b) => weight(a) - weight(b)) : allocations;
  return (
    <Section title="Allocations">
      {leaks.length > 0 && (
        <Note icon="warning">
          Never freed:{' '}
          {leaks
            .slice(0, NAMED_LEAKS)
            .map(({ name }) => name)
            .join(', ')}
          {leaks.length > NAMED_LEAKS && ` and ${formatNumber(leaks.length - NAMED_LEAKS)} more`},{' '}
          {formatBytes(sum(leaks.map(({ bytes }) => bytes)))}.
        </Note>
      )}
      <div class="scroller">
        <table class="allocations">
          <thead>
            <tr>
              <th>Name</th>
              <th>Type</th>
              <th class="number">Shape</th>
              <th class="number">Pitch</th>
              <th class="number">Size</th>
              {hasLines && <th class="number">Made at</th>}
            </tr>
          </thead>
          <tbody>
            {listed.slice(0, shown.value).map(({ id, name, space, layout, bytes, madeAt, leaked }) => (
              <tr key={id} aria-current={id === explorer.allocation.value?.id}>
                <td
                  class="subject"
                  title={inspected.has(id) ? name : `${name} is in no snapshot: pass it to inspect()`}
                >
                  {leaked && (
                    <span role="img" aria-label="Never freed" title="Never freed">
                      <Icon name="warning" />{' '}
                    </span>
                  )}
                  {inspected.has(id) ? (
                    <button class="link" onClick={() => explorer.chooseAllocation(id)}>
                      {name}
                    </button>
                  ) : (
                    name
                  )}
                  {space === 'host' && <span class="muted"> host</span>}
                </td>
                <td class="type" title={layout.type.name}>
                  {layout.type.name}
                </td>
                <td class="number">{shapeText(layout.shape)}</td>
                <td class="number">{layout.pitches.slice(0, -1).join(', ') || '–'}</td>
                <td class="number">{formatBytes(bytes)}</td>
                {hasLines && <td class="number">{madeAt && <LineLink explorer={explorer} line={madeAt} />}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="caption">
        {listed.length > shown.value && (
          <>
            <button class="link" onClick={() => (shown.value *= 4)}>
              Show more of {counted(listed.length, 'allocation')}.
            </button>{' '}
          </>
        )}
        Snapshots hold {formatBytes(heldBytes(explorer))} of their {formatBytes(SNAPSHOT_BUDGET_BYTES)} on the GPU. Past
        that, the oldest expire.
      </p>
    </Section>
  );
}

function heldBytes({ captures, expired }: Explorer): number {
  const sizes = captures.value.flatMap(({ snapshots, allocations }) =>
    snapshots.flatMap(({ blocks }) =>
      Object.entries(blocks).map(([id, block]) => [block, allocations[Number(id)]!.bytes] as const),
    ),
  );
  return sum([...new Map(sizes)].map(([block, bytes]) => (expired.value.has(block) ? 0 : bytes)));
}
