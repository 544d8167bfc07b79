import '../../../media/memory.css';
import '../../../media/memory-stage.css';
import '../../../media/portraits.css';
import type { JSX } from 'preact';
import { Note, Welcome } from '../controls.tsx';
import type { Store } from '../store.ts';
import { Allocations } from './allocations.tsx';
import { CellDetails } from './cell.tsx';
import { Explorer } from './explorer.ts';
import { Portrait } from './portraits.tsx';
import { Scale, Slices } from './scale.tsx';
import { Stage } from './stage.tsx';
import { Verdict } from './summary.tsx';
import { CaptureBar, Timeline, Values } from './timeline.tsx';
import { Tools } from './tools.tsx';

export function MemoryView({ store }: { store: Store }): JSX.Element {
  const explorer = Explorer.of(store);
  const capture = explorer.capture.value;
  if (!capture) return <Invitation store={store} />;
  const value = explorer.value.value;
  return (
    <div class="memory">
      <CaptureBar explorer={explorer} />
      {explorer.snapshot.value && <Timeline explorer={explorer} />}
      {value ? (
        <>
          <Values explorer={explorer} />
          <Portrait explorer={explorer} />
        </>
      ) : (
        <Note icon="info">
          {capture.origin === 'script'
            ? 'Pass values to inspect() to see their bytes here.'
            : 'This kernel binds no buffers.'}
        </Note>
      )}
      {explorer.surface.value ? (
        <>
          <Verdict explorer={explorer} />
          <Tools explorer={explorer} />
          <Stage explorer={explorer} />
          <Slices explorer={explorer} />
          <Scale explorer={explorer} />
          <CellDetails explorer={explorer} />
        </>
      ) : (
        value?.target && <Note icon="info">{value.name} has no elements.</Note>
      )}
      {capture.allocations.length > 0 && <Allocations explorer={explorer} />}
    </div>
  );
}

function Invitation({ store }: { store: Store }): JSX.Element {
  const run = store.run.value;
  return (
    <Welcome icon="symbol-array" title="See the bytes themselves">
      <p>
        Call <code>inspect()</code> in a <code>.gpu.ts</code> script, open a benchmarked kernel's buffers, or open a{' '}
        <code>.npy</code> or raw file.
      </p>
      {run?.origin === 'shader' && (
        <button class="primary" onClick={() => store.host.exploreRun(run.id)}>
          Open the buffers of {run.result.entry}
        </button>
      )}
      <button class={run?.origin === 'shader' ? 'secondary' : 'primary'} onClick={() => store.host.openDataFile()}>
        Open a data file
      </button>
    </Welcome>
  );
}
