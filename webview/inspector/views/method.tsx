import type { JSX } from 'preact';
import { formatBytes, formatDuration } from '../../../src/layout/units.ts';
import type { AdapterReport, BenchResult, Runtime, Timing } from '../../../src/protocol/results.ts';
import { describeAdapter } from '../../../src/protocol/summary.ts';
import { Facts, Section } from '../controls.tsx';
import { sentence } from '../model/wording.ts';

export const RUNTIMES: Record<Runtime, string> = { webview: 'the webview', dawn: 'Dawn' };

const STOPS: Record<Timing['stopped'], string> = {
  steady: 'The samples were steady',
  plateau: 'The noise stopped improving',
  time: 'The time was up',
  quick: 'A quick run takes only a few samples',
};

const BYTES: Record<BenchResult['bytesFrom'], string> = {
  declared: 'declared in the run block',
  measured: 'counted in an instrumented run',
  bound: 'the size of the buffers that are bound',
};

export function Method({
  adapter,
  timing,
  kernel,
}: {
  adapter: AdapterReport;
  timing: Timing;
  kernel?: BenchResult;
}): JSX.Element {
  return (
    <Section title="How it was measured">
      <Facts
        facts={{
          Adapter: describeAdapter(adapter),
          Runtime: sentence(RUNTIMES[adapter.runtime]),
          Timer: sentence(timing.timer),
          Method: timing.method,
          'Why it stopped': STOPS[timing.stopped],
          'Cold cache': formatDuration(timing.medianMs),
          ...(kernel && {
            'Warm cache': `${formatDuration(kernel.warmMs)}, back to back`,
            Bytes: `${formatBytes(kernel.bytes)}, ${BYTES[kernel.bytesFrom]}`,
            Dispatch:
              kernel.workgroups &&
              `${kernel.workgroups.join(' × ')} workgroups of ${kernel.workgroupSize!.join(' × ')}`,
          }),
        }}
      />
    </Section>
  );
}
