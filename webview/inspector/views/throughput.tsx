import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  counted,
  formatBandwidth,
  formatBytes,
  formatDuration,
  formatNumber,
  formatPercent,
} from '../../../src/layout/units.ts';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import type { AdapterReport, BandwidthReport, BenchResult } from '../../../src/protocol/results.ts';
import { describeAdapter, heavyReuse, shareOfCeiling, speedText, verdict } from '../../../src/protocol/summary.ts';
import { SampleChart } from '../charts/samples.tsx';
import { SpeedChart } from '../charts/speeds.tsx';
import { AdapterBadge, Choices, IconButton, Note, Section, Welcome } from '../controls.tsx';
import { Allocation } from '../model/allocation.ts';
import { barOfCopy, barsOf, byAdapter } from '../model/speeds.ts';
import { layoutVerdict } from '../model/wording.ts';
import { Legend } from '../picture/legend.tsx';
import { Picture } from '../picture/picture.tsx';
import { type Store, mainBuffer } from '../store.ts';
import { Guesses } from '../tuning/guesses.tsx';
import { SweepSection } from '../tuning/sweep.tsx';
import { History, Passes } from '../tuning/times.tsx';
import { Verdicts } from '../tuning/verdicts.tsx';
import { Yardstick } from '../tuning/yardstick.tsx';
import { BufferLabel } from './editor.tsx';
import { Method, RUNTIMES } from './method.tsx';
import { Results } from './results.tsx';

export function ThroughputView({ store }: { store: Store }): JSX.Element {
  const run = store.run.value;
  const { bandwidth } = store.state.value;
  if (run) return <Kernel store={store} run={run} />;
  return bandwidth ? <Bandwidth store={store} report={bandwidth} /> : <Invitation host={store.host} />;
}

function Kernel({ store, run }: { store: Store; run: KernelRun }): JSX.Element {
  const { id, file, adapter, result, origin, isPinned, history = [] } = run;
  const { host } = store;
  const guesses = result.assumed.length;
  /** What the user has typed or picked belongs to one run, and goes with it. */
  const stamp = `${id} ${result.medianMs} ${run.edits?.length}`;
  return (
    <>
      <div class="heading">
        <h1>{result.name}</h1>
        {origin === 'saved' ? (
          <span class="muted">{file}</span>
        ) : (
          <button class="link" title="Show in the editor" onClick={() => host.reveal(id)}>
            {file}
          </button>
        )}
        <AdapterBadge adapter={adapter} />
        {origin === 'shader' && (
          <IconButton
            icon={isPinned ? 'pinned' : 'pin'}
            label={isPinned ? 'Unpin the baseline' : 'Pin as the baseline'}
            onClick={() => host.setBaseline(id, !isPinned)}
          />
        )}
        {origin !== 'saved' && <IconButton icon="refresh" label="Run again" onClick={() => host.rerun(id)} />}
      </div>
      <Figures result={result} />
      <p class="verdict" role="status">
        {verdict(result, adapter)}
        {guesses > 0 && <span class="badge">{counted(guesses, 'guessed value')}</span>}
      </p>
      <Verdicts run={run} host={host} />
      {result.sweep && <SweepSection key={stamp} run={run} sweep={result.sweep} host={host} />}
      {run.pipeline && <Passes store={store} run={run} />}
      {result.sweep || run.pipeline ? (
        <Section title="Against the ceiling">
          <Speeds store={store} adapter={adapter} />
        </Section>
      ) : (
        <Speeds store={store} adapter={adapter} />
      )}
      {result.bytesFrom === 'bound' && (
        <Note icon="info">
          Hatched is an upper bound: it counts all {formatBytes(result.bytes)} that are bound. For a percentage, declare
          the <code>bytes</code> that one dispatch moves in the run block.
        </Note>
      )}
      <Yardstick key={id} store={store} run={run} />
      <Buffers store={store} run={run} />
      <Guesses key={stamp} run={run} host={host} />
      <Results store={store} />
      {history.length > 2 && <History history={history} />}
      <Section title="Samples">
        <SampleChart timing={result} />
      </Section>
      <Method adapter={adapter} timing={result} kernel={result} />
    </>
  );
}

/** The time leads where the speed of a copy is not the limit. */
function Figures({ result }: { result: BenchResult }): JSX.Element {
  const share = shareOfCeiling(result);
  const reuse = heavyReuse(result);
  const time = <Figure value={formatDuration(result.medianMs)} caption={`median, ±${formatPercent(result.noise)}`} />;
  const speed = result.gbPerSecond !== null && <Figure value={speedText(result)} caption="throughput" />;
  return reuse ? (
    <div class="figures">
      {time}
      {speed}
      <Figure value={`${formatNumber(reuse)}×`} caption="uses of each byte" />
    </div>
  ) : (
    <div class="figures">
      {speed}
      {share !== undefined && <Figure value={formatPercent(share)} caption="of the ceiling" />}
      {time}
    </div>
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

function Invitation({ host }: { host: HostApi }): JSX.Element {
  return (
    <Welcome icon="dashboard" title="How fast is your kernel?">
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
      <button class="link" onClick={() => host.openResults()}>
        Open saved results
      </button>
    </Welcome>
  );
}

function Figure({ value, caption }: { value: string; caption: string }): JSX.Element {
  return (
    <p>
      <b>{value}</b> <span>{caption}</span>
    </p>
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

function Buffers({ store, run }: { store: Store; run: KernelRun }): JSX.Element | null {
  const { buffers } = run.result;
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
        {run.origin === 'shader' && (
          <>
            {' or '}
            <button class="link" onClick={() => store.host.exploreRun(run.id)}>
              see the values
            </button>
          </>
        )}
      </p>
    </Section>
  );
}
