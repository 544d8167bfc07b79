import type { JSX } from 'preact';
import { formatBandwidth, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import { CURVES, curveVerdict, type SuiteReport, suiteVerdict } from '../../../src/protocol/suite.ts';
import { SpeedChart } from '../charts/speeds.tsx';
import { AdapterBadge, Icon, IconButton, Note, Section, Welcome } from '../controls.tsx';
import { type Bar, spreadOf } from '../model/speeds.ts';
import type { Store } from '../store.ts';
import { CurveChart } from './curve.tsx';

export function SuiteView({ store }: { store: Store }): JSX.Element {
  const { suite } = store.state.value;
  const run = (): unknown => store.host.runSuite();
  if (!suite) return <Invitation onRun={run} />;
  const isRight = suite.results.every(({ verified }) => verified);
  return (
    <>
      <div class="heading">
        <h1>Algorithm suite</h1>
        <AdapterBadge adapter={suite.adapter} />
        <IconButton icon="refresh" label="Run again" onClick={run} />
      </div>
      <p class="verdict" role={isRight ? 'status' : 'alert'}>
        <Icon name={isRight ? 'pass' : 'error'} /> {suiteVerdict(suite)}
      </p>
      {suite.adapter.software && (
        <Note icon="warning">
          A CPU has no sectors or banks, and is slow at barriers, so these speeds say nothing of a GPU.
        </Note>
      )}
      <SpeedChart bars={barsOf(suite)} />
      <p class="caption">
        Throughput counts each input and output once. A sort makes four passes, and gather and scatter use one word of
        each sector, so on a GPU these stay far below the ceiling.
      </p>
      {suite.curves.map((curve) => (
        <Section key={curve.name} title={`Bandwidth by ${curve.name}`}>
          <CurveChart curve={curve} ceiling={suite.peakGbPerSecond} />
          <p class="caption">
            {CURVES[curve.name].method} {curveVerdict(curve)}
          </p>
        </Section>
      ))}
      <p class="caption">The dashed line in each chart is the copy ceiling.</p>
    </>
  );
}

const barsOf = ({ results, peakGbPerSecond }: SuiteReport): Bar[] =>
  results.map((result) => ({
    name: result.name,
    text: [
      ...(result.verified ? [] : ['wrong output']),
      formatBandwidth(result.gbPerSecond),
      formatPercent(result.gbPerSecond / peakGbPerSecond),
      formatDuration(result.medianMs),
    ].join(' · '),
    speed: result.gbPerSecond,
    spread: spreadOf(result),
    ceiling: peakGbPerSecond,
    isUpperBound: false,
    selected: result.verified,
  }));

function Invitation({ onRun }: { onRun: () => void }): JSX.Element {
  return (
    <Welcome icon="graph" title="What can this GPU do?">
      <p>
        The suite checks and times tuned copies, transposes, reductions, scans and sorts, as yardsticks for your own. It
        also charts bandwidth by size, stride, offset, pitch and bank.
      </p>
      <button class="primary" onClick={onRun}>
        Run Algorithm Suite
      </button>
    </Welcome>
  );
}
