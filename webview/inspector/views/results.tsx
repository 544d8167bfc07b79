import type { JSX } from 'preact';
import { formatBandwidth, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { AdapterReport } from '../../../src/protocol/results.ts';
import { shareOfCeiling, speedText } from '../../../src/protocol/summary.ts';
import { IconButton, Section } from '../controls.tsx';
import { byAdapter } from '../model/speeds.ts';
import type { Store } from '../store.ts';
import { Share } from '../tuning/share.tsx';

/** The chart's bars as a table, with what can be done to each. */
export function Results({ store }: { store: Store }): JSX.Element | null {
  const { runs, bandwidth } = store.state.value;
  const { host } = store;
  const selected = store.run.value;
  if (runs.length === 0) return null;
  const mixed = byAdapter(runs, bandwidth?.adapter).length > 1;
  const notes = ({ name, software }: AdapterReport): string[] => [
    ...(software ? ['software adapter'] : []),
    ...(mixed ? [name] : []),
  ];
  return (
    <Section
      title="Results"
      actions={
        selected && <Share runs={byAdapter(runs, selected.adapter)[0]!} name={selected.result.name} host={host} />
      }
    >
      <table aria-label="Results">
        <thead>
          <tr>
            <th>Kernel</th>
            <th class="number">Time</th>
            <th class="number">Throughput</th>
            <th class="number">Of ceiling</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {runs.map(({ id, file, adapter, result, origin }) => {
            const share = shareOfCeiling(result);
            return (
              <tr key={id} aria-current={id === selected?.id}>
                <td class="subject">
                  <button class="link" onClick={() => store.show({ kind: 'run', id })}>
                    {result.name}
                  </button>{' '}
                  <small>{[...notes(adapter), file].join(' · ')}</small>
                </td>
                <td class="number">{formatDuration(result.medianMs)}</td>
                <td class="number">{result.gbPerSecond === null ? 'idle' : speedText(result)}</td>
                <td class="number">{share === undefined ? 'unknown' : formatPercent(share)}</td>
                <td class="actions">
                  <IconButton
                    icon="refresh"
                    disabled={origin === 'saved'}
                    label={`Run ${result.name} again`}
                    onClick={() => host.rerun(id)}
                  />
                  <IconButton
                    icon="go-to-file"
                    disabled={origin === 'saved'}
                    label={`Show ${result.name} in the editor`}
                    onClick={() => host.reveal(id)}
                  />
                  <IconButton icon="close" label={`Remove ${result.name}`} onClick={() => host.forget(id)} />
                </td>
              </tr>
            );
          })}
          {bandwidth && (
            <tr aria-current={!selected}>
              <td class="subject">
                <button class="link" onClick={() => store.show({ kind: 'bandwidth' })}>
                  Device bandwidth
                </button>{' '}
                <small>{notes(bandwidth.adapter).join(' · ')}</small>
              </td>
              <td class="number">{formatDuration(bandwidth.medianMs)}</td>
              <td class="number">{formatBandwidth(bandwidth.gbPerSecond)}</td>
              <td colSpan={2} />
            </tr>
          )}
        </tbody>
      </table>
    </Section>
  );
}
