// Whether a run is faster than before, and still right.
import type { ComponentChildren, JSX } from 'preact';
import { formatDuration, formatNumber, formatPercent } from '../../../src/layout/units.ts';
import { compareRuns, describeChange } from '../../../src/protocol/comparison.ts';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import { describeCheck, describeOverruns, hasWrongOutput } from '../../../src/protocol/summary.ts';
import type { Totals } from '../../../src/protocol/trace.ts';
import { Icon } from '../controls.tsx';
import { sentence } from '../model/wording.ts';

const TONES = { good: 'pass', bad: 'error', doubt: 'warning', plain: 'info' };

function Line(props: { tone: keyof typeof TONES; icon?: string; children: ComponentChildren }): JSX.Element {
  return (
    <li class={props.tone}>
      <Icon name={props.icon ?? TONES[props.tone]} /> <span>{props.children}</span>
    </li>
  );
}

export function Verdicts({ run, host }: { run: KernelRun; host: HostApi }): JSX.Element {
  const { id, result, counters, isPinned } = run;
  const overruns = describeOverruns(result);
  return (
    <ul class="verdicts" aria-label="Verdicts">
      {result.checks.map((check, i) => (
        <Line tone={({ same: 'good', different: 'bad', unchecked: 'plain' } as const)[check.verdict]}>
          {describeCheck(check)}{' '}
          {check.verdict === 'different' && run.origin === 'shader' && (
            <button class="link" onClick={() => host.showDifference(id, { check: i })}>
              Show that cell
            </button>
          )}
        </Line>
      ))}
      <Change run={run} host={host} />
      {counters && (
        <Line tone="plain" icon="pulse">
          {describeCounters(...counters)}
        </Line>
      )}
      {overruns && <Line tone="doubt">{overruns}</Line>}
      {isPinned && (
        <Line tone="plain" icon="pinned">
          This is the baseline: later runs are held against it.
        </Line>
      )}
    </ul>
  );
}

function Change({ run, host }: { run: KernelRun; host: HostApi }): JSX.Element | null {
  const { before, result } = run;
  if (!before) return null;
  const comparison = compareRuns(before, run);
  const { verdict, obstacles, noise } = comparison;
  const times = `${formatDuration(before.result.medianMs)} → ${formatDuration(result.medianMs)}`;
  const unpin = before.isBaseline && (
    <button class="link" onClick={() => host.setBaseline(run.id, false)}>
      Unpin it
    </button>
  );
  if (obstacles.length > 0) {
    return (
      <Line tone="doubt">
        <strong>Not comparable</strong> with {before.label} ({times}): {obstacles.join('; ')}. {unpin}
      </Line>
    );
  }
  const [tone, icon] = (
    { faster: ['good', 'arrow-up'], slower: ['bad', 'arrow-down'], same: ['plain', 'arrow-right'] } as const
  )[verdict];
  return (
    <Line tone={hasWrongOutput(result) ? 'plain' : tone} icon={icon}>
      <strong>{sentence(describeChange(comparison))}</strong> {verdict === 'same' ? 'as' : 'than'} {before.label}:{' '}
      {times} (±{formatPercent(noise)}). {unpin}
    </Line>
  );
}

const COUNTERS: Record<string, (totals: Totals) => number> = {
  'sectors loaded': ({ storageLoad }) => storageLoad.sectors,
  'sectors stored': ({ storageStore }) => storageStore.sectors,
  'storage requests': ({ storageLoad, storageStore }) => storageLoad.requests + storageStore.requests,
  'workgroup load wavefronts': ({ workgroupLoad }) => workgroupLoad.wavefronts,
  'workgroup store wavefronts': ({ workgroupStore }) => workgroupStore.wavefronts,
};

function describeCounters(before: Totals, now: Totals): string {
  const changes = Object.entries(COUNTERS)
    .filter(([, count]) => count(before) !== count(now))
    .map(([name, count]) => `${name} ${formatNumber(count(before))} → ${formatNumber(count(now))}`);
  return changes.length > 0
    ? `Traced: ${changes.join('; ')}.`
    : 'Traced: the sectors and bank wavefronts have not changed.';
}
