import type { JSX } from 'preact';
import { sum } from '../../../src/layout/arithmetic.ts';
import { formatBytes } from '../../../src/layout/units.ts';
import type { Allocation, Use } from '../model/allocation.ts';
import { shareText } from '../model/wording.ts';

const USES: Record<Use, string> = {
  lead: 'Before the first element',
  data: 'Data',
  'element padding': 'Padding in elements',
  'row padding': 'Row padding',
  'slice padding': 'Slice padding',
};

/** Each kind of padding has its own pattern, so that none is told by colour alone. */
const HATCHES = {
  'row-padding': 'M-1 7L7 -1M-1 1L1 -1M5 7L7 5',
  'slice-padding': 'M-1 -1L7 7M-1 7L7 -1',
  'element-padding': 'M-1 -1L7 7M5 -1L7 1M-1 5L1 7',
};

const classOf = (use: Use): string => use.replace(' ', '-');

/** Mounted once, for every picture. */
export function Hatches(): JSX.Element {
  return (
    <svg class="hatches" aria-hidden="true">
      {Object.entries(HATCHES).map(([name, d]) => (
        <pattern id={name} width={6} height={6} patternUnits="userSpaceOnUse">
          <rect width={6} height={6} />
          <path d={d} />
        </pattern>
      ))}
    </svg>
  );
}

/** The key to a picture, with the size and share of each use. `bar` also draws the shares. */
export function Legend({ allocation, bar = false }: { allocation: Allocation; bar?: boolean }): JSX.Element {
  const parts = (Object.entries(allocation.uses) as [Use, number][]).filter(([, bytes]) => bytes > 0);
  const percent = (bytes: number): string => `${(100 * bytes) / allocation.bytes}%`;
  const before = (i: number): number => sum(parts.slice(0, i).map(([, bytes]) => bytes));
  return (
    <>
      {bar && (
        <svg class="shares" aria-hidden="true">
          {parts.map(([use, bytes], i) => (
            <rect class={classOf(use)} x={percent(before(i))} width={percent(bytes)} height="100%" />
          ))}
        </svg>
      )}
      <ul class="legend" aria-label="Bytes by use">
        {parts.map(([use, bytes]) => (
          <li key={use}>
            <svg aria-hidden="true">
              <rect class={classOf(use)} width="100%" height="100%" />
            </svg>
            {USES[use]} <b>{formatBytes(bytes)}</b> <span>{shareText(bytes, allocation.bytes)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
