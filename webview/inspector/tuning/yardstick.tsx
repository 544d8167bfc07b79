import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatBandwidth, formatPercent } from '../../../src/layout/units.ts';
import type { KernelRun } from '../../../src/protocol/panel.ts';
import { Select } from '../controls.tsx';
import { isSameAdapter } from '../model/speeds.ts';
import type { Store } from '../store.ts';

/** What a kernel that does an algorithm's job may have in its name: "reduc", as in "reduction". */
const stemOf = (algorithm: string): string => algorithm.split(',')[0]!.replace(/e$/, '').toLowerCase();

/** A kernel against the library's own algorithm for the same job. Only its author knows which that is. */
export function Yardstick({
  store,
  run: { adapter, result, file, origin },
}: {
  store: Store;
  run: KernelRun;
}): JSX.Element | null {
  const [chosen, choose] = useState<string>();
  const { suite } = store.state.value;
  if (result.gbPerSecond === null || result.bytesFrom === 'bound' || origin === 'saved') return null;
  if (!suite || !isSameAdapter(suite.adapter, adapter)) {
    return (
      <p class="caption">
        <button class="link" onClick={() => store.host.runSuite()}>
          Measure the library’s algorithms
        </button>{' '}
        to hold this against them.
      </p>
    );
  }
  const algorithms = suite.results.filter(({ verified }) => verified);
  const title = `${result.name} ${file}`.toLowerCase();
  const likeliest = algorithms.find(({ name }) => title.includes(stemOf(name)));
  const yardstick = algorithms.find(({ name }) => name === chosen) ?? likeliest ?? algorithms[0];
  if (!yardstick) return null;
  return (
    <p class="caption yardstick">
      {result.name} reaches <strong>{formatPercent(result.gbPerSecond / yardstick.gbPerSecond)}</strong> of the
      library’s{' '}
      <Select
        label="Yardstick"
        options={algorithms.map(({ name }) => [name, name])}
        chosen={yardstick.name}
        onChoose={choose}
      />{' '}
      at {formatBandwidth(yardstick.gbPerSecond)}.
    </p>
  );
}
