import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatBandwidth, formatBytes, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import type { AdapterReport, BandwidthReport, BufferReport } from '../../../src/protocol/results.ts';
import { describeAdapter, shareOfCeiling, speedText, verdict } from '../../../src/protocol/summary.ts';
import { SampleChart } from '../charts/samples.tsx';
import { SpeedChart } from '../charts/speeds.tsx';
import { Choices, Icon, IconButton, Note, Section } from '../controls.tsx';
import { Allocation } from '../model/allocation.ts';
import { barOfCopy, barsOf, byAdapter } from '../model/speeds.ts';
import { counted, layoutVerdict } from '../model/wording.ts';
import { Legend } from '../picture/legend.tsx';
import { Picture } from '../picture/picture.tsx';
import { type Store, mainBuffer } from '../store.ts';
import { BufferLabel } from './editor.tsx';
import { Method, RUNTIMES } from './method.tsx';
import { Results } from './results.tsx';

export function ThroughputView({ store }: { store: Store }): JSX.Element {
  const run = store.run.value;
  const { bandwidth } = store.state.value;
  if (run) return <Kernel store={store} run={run} />;
  return bandwidth ? <Bandwidth store={store} report={bandwidth} /> : <Welcome host={store.host} />;
}

function Kernel({ store, run }: { store: Store; run: KernelRun }): JSX.Element {
  const { id, file, adapter, result } = run;
  const share = shareOfCeiling(result);
  const guesses = result.assumed.length;
  return (
    <>
      <div class="heading">
        <h1>{result.name}</h1>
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
        {guesses > 0 && <span class="badge">{counted(guesses, 'guessed value')}</span>}
      </p>
      <Speeds store={store} adapter={adapter} />
      {share === undefined && (
        <Note icon="info">
          Hatched is an upper bound: it counts all {formatBytes(result.bytes)} that are bound. For a percentage, declare
          the <code>bytes</code> that one dispatch moves in the run block.
        </Note>
      )}
      <Buffers store={store} buffers={result.buffers} />
      <Results store={store} />
      {guesses > 0 && (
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

function Buffers({ store, buffers }: { store: Store; buffers: readonly BufferReport[] }): JSX.Element | null {
  const [chosen, choose] = useState<string>();
  const buffer = buffers.find(({ name }) => name === chosen) ?? mainBuffer(buffers);
  if (!buffer) return null;
  const allocation = Allocation.of(buffer);
  const choices = (
    <Choices kind="radio" label="Buffer" options={buffers} chosen={buffer} onChoose={({ name }) => choose(name)}>
      {(option) => <BufferLabel buffer={option} />}
    </Choices>
  );
  return (
    <Section title="Buffers" actions={choices}>
      <Picture allocation={allocation} />
      <Legend allocation={allocation} />
      <p class="caption">
        {layoutVerdict(allocation)} Cells show byte offsets.{' '}
        <button class="link" onClick={() => store.explore(buffer)}>
          Explore the layout
        </button>
      </p>
    </Section>
  );
}
