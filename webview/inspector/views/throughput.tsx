import type { JSX } from 'preact';
import { formatBandwidth, formatBytes, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import type { AdapterReport, BandwidthReport } from '../../../src/protocol/results.ts';
import { describeAdapter, shareOfCeiling, verdict } from '../../../src/protocol/summary.ts';
import { SampleChart } from '../charts/samples.tsx';
import { SpeedChart } from '../charts/speeds.tsx';
import { Icon, IconButton, Note, Section } from '../controls.tsx';
import { barOfCopy, barsOf, byAdapter, speedText } from '../model/speeds.ts';
import { layoutVerdict } from '../model/wording.ts';
import { Legend } from '../picture/legend.tsx';
import { Picture } from '../picture/picture.tsx';
import type { Store } from '../store.ts';
import { SketchChoices } from './editor.tsx';
import { Method, RUNTIMES } from './method.tsx';

export function ThroughputView({ store }: { store: Store }): JSX.Element {
  const run = store.run.value;
  const { bandwidth } = store.state.value;
  if (run) return <Kernel store={store} run={run} />;
  return bandwidth ? <Bandwidth store={store} report={bandwidth} /> : <Welcome host={store.host} />;
}

function Kernel({ store, run }: { store: Store; run: KernelRun }): JSX.Element {
  const { id, file, adapter, result } = run;
  const share = shareOfCeiling(result);
  return (
    <>
      <div class="heading">
        <h1>{result.entry}</h1>
        <button class="link" title="Show in the editor" onClick={() => store.host.reveal(id)}>
          {file}
        </button>
        <AdapterBadge adapter={adapter} />
        <IconButton icon="refresh" label="Run again" onClick={() => store.host.rerun(id)} />
      </div>
      <div class="figures">
        <Figure value={speedText(result)} caption="throughput" />
        {share !== undefined && <Figure value={formatPercent(share)} caption="of the ceiling" />}
        <Figure value={formatDuration(result.medianMs)} caption={`median, ±${formatPercent(result.noise)}`} />
      </div>
      <p class="verdict" role="status">
        {verdict(result, adapter)}
      </p>
      <Speeds store={store} adapter={adapter} />
      {share === undefined && (
        <Note icon="info">
          Hatched is an upper bound: it counts all {formatBytes(result.bytes)} that are bound. For a percentage, declare
          the <code>bytes</code> that one dispatch moves in the run block.
        </Note>
      )}
      <Buffers store={store} />
      <Results store={store} />
      {result.assumed.length > 0 && (
        <Section title="Guesses">
          <ul class="guesses">
            {result.assumed.map((guess) => (
              <li>{guess}</li>
            ))}
          </ul>
          <p class="caption">
            To set any of these, add a <code>/* gpumem … */</code> run block to the shader.
          </p>
        </Section>
      )}
      <Section title="Samples">
        <SampleChart timing={result} />
      </Section>
      <Method adapter={adapter} timing={result} kernel={result} />
    </>
  );
}

function Bandwidth({ store, report }: { store: Store; report: BandwidthReport }): JSX.Element {
  const { adapter, gbPerSecond, medianMs, noise, bytes } = report;
  return (
    <>
      <div class="heading">
        <h1>Device bandwidth</h1>
        <AdapterBadge adapter={adapter} />
        <IconButton icon="refresh" label="Measure again" onClick={() => store.host.measureBandwidth()} />
      </div>
      <div class="figures">
        <Figure value={formatBandwidth(gbPerSecond)} caption="read plus written" />
        <Figure value={formatDuration(medianMs)} caption={`median, ±${formatPercent(noise)}`} />
      </div>
      <p class="verdict" role="status">
        {describeAdapter(adapter)} moves {formatBytes(bytes)} in a copy at {formatBandwidth(gbPerSecond)}: the ceiling
        that kernels are held against.
      </p>
      <Speeds store={store} adapter={adapter} copy={report} />
      <Results store={store} />
      <Section title="Samples">
        <SampleChart timing={report} />
      </Section>
      <Method adapter={adapter} timing={report} />
    </>
  );
}

function Welcome({ host }: { host: HostApi }): JSX.Element {
  return (
    <div class="welcome">
      <Icon name="dashboard" />
      <h1>How fast is your kernel?</h1>
      <p>
        Open a <code>.wgsl</code> file and click <strong>Benchmark</strong> above a compute entry point. Its GB/s
        appears here, against what this GPU can do.
      </p>
      <button class="primary" onClick={() => host.openExample()}>
        Open Example
      </button>
      <button class="secondary" onClick={() => host.measureBandwidth()}>
        Measure Device Bandwidth
      </button>
    </div>
  );
}

function Figure({ value, caption }: { value: string; caption: string }): JSX.Element {
  return (
    <p>
      <b>{value}</b> <span>{caption}</span>
    </p>
  );
}

function AdapterBadge({ adapter: { name, software } }: { adapter: AdapterReport }): JSX.Element {
  return (
    <span class="adapter">
      <Icon name={software ? 'warning' : 'chip'} /> {software ? `${name}: software adapter` : name}
    </span>
  );
}

/** A chart for each adapter, that of the result on show first. */
function Speeds({
  store,
  adapter,
  copy,
}: {
  store: Store;
  adapter: AdapterReport;
  copy?: BandwidthReport;
}): JSX.Element {
  const [own, ...others] = byAdapter(store.state.value.runs, adapter);
  const select = (id: string): void => store.show({ kind: 'run', id });
  return (
    <>
      <SpeedChart bars={[...(copy ? [barOfCopy(copy)] : []), ...barsOf(own!, store.run.value)]} onSelect={select} />
      {others.map((runs) => (
        <>
          <Note icon="warning">
            Measured elsewhere, against another ceiling: {describeAdapter(runs[0]!.adapter)}, in{' '}
            {RUNTIMES[runs[0]!.adapter.runtime]}.
          </Note>
          <SpeedChart bars={barsOf(runs)} onSelect={select} />
        </>
      ))}
    </>
  );
}

/** As they were run, whatever has been edited in the Layout view. */
function Buffers({ store }: { store: Store }): JSX.Element | null {
  const { sketches } = store.shelf.value;
  const { original, pointers, buffer } = store.sketch.value;
  if (!buffer) return null;
  return (
    <Section title="Buffers" actions={<SketchChoices store={store} options={sketches} />}>
      <Picture allocation={original} pointers={pointers} marks="none" />
      <Legend allocation={original} />
      <p class="caption">
        {layoutVerdict(original)}{' '}
        <button class="link" onClick={() => store.open('layout')}>
          Explore the layout
        </button>
      </p>
    </Section>
  );
}

function Results({ store }: { store: Store }): JSX.Element | null {
  const { runs, bandwidth } = store.state.value;
  const { host } = store;
  const selected = store.run.value;
  if (runs.length === 0) return null;
  const mixed = byAdapter(runs, bandwidth?.adapter).length > 1;
  const origin = ({ name, software }: AdapterReport): string[] => [
    ...(mixed ? [name] : []),
    ...(software ? ['software adapter'] : []),
  ];
  return (
    <Section title="Results">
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
          {runs.map(({ id, file, adapter, result }) => {
            const share = shareOfCeiling(result);
            return (
              <tr key={id} aria-current={id === selected?.id}>
                <td>
                  <button class="link" onClick={() => store.show({ kind: 'run', id })}>
                    {result.entry}
                  </button>{' '}
                  <small>{[file, ...origin(adapter)].join(' · ')}</small>
                </td>
                <td class="number">{formatDuration(result.medianMs)}</td>
                <td class="number">{speedText(result)}</td>
                <td class="number">{share === undefined ? 'unknown' : formatPercent(share)}</td>
                <td class="actions">
                  <IconButton icon="refresh" label={`Run ${result.entry} again`} onClick={() => host.rerun(id)} />
                  <IconButton
                    icon="go-to-file"
                    label={`Show ${result.entry} in the editor`}
                    onClick={() => host.reveal(id)}
                  />
                  <IconButton icon="close" label={`Remove ${result.entry}`} onClick={() => host.forget(id)} />
                </td>
              </tr>
            );
          })}
          {bandwidth && (
            <tr aria-current={!selected}>
              <td>
                <button class="link" onClick={() => store.show({ kind: 'bandwidth' })}>
                  Device bandwidth
                </button>{' '}
                <small>{origin(bandwidth.adapter).join(' · ')}</small>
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
