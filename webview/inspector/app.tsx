import type { FunctionComponent, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Activity, HostApi } from '../../src/protocol/panel.ts';
import { AccessView } from './access/view.tsx';
import { Choices, Icon, IconButton } from './controls.tsx';
import { CopyView } from './copy/view.tsx';
import { MemoryView } from './memory/view.tsx';
import { Hatches } from './picture/legend.tsx';
import type { Store, View } from './store.ts';
import { SuiteView } from './suite/view.tsx';
import { LayoutView } from './views/layout.tsx';
import { PointersView } from './views/pointers.tsx';
import { StructView } from './views/struct.tsx';
import { ThroughputView } from './views/throughput.tsx';

/** The tabs, in order. A new view needs only its line here. */
const VIEWS: Record<View, { title: string; icon: string; Body: FunctionComponent<{ store: Store }> }> = {
  throughput: { title: 'Throughput', icon: 'dashboard', Body: ThroughputView },
  access: { title: 'Access', icon: 'pulse', Body: AccessView },
  memory: { title: 'Memory', icon: 'symbol-array', Body: MemoryView },
  layout: { title: 'Layout', icon: 'table', Body: LayoutView },
  pointers: { title: 'Pointers', icon: 'location', Body: PointersView },
  struct: { title: 'Struct', icon: 'symbol-struct', Body: StructView },
  copy: { title: 'Copy', icon: 'copy', Body: CopyView },
  suite: { title: 'Suite', icon: 'graph', Body: SuiteView },
};

export function App({ store }: { store: Store }): JSX.Element {
  const { title, Body } = VIEWS[store.view.value];
  const { activity } = store.state.value;
  // Each view leads with its verdict, which a scroll position left from before would hide.
  useLayoutEffect(() => void scrollTo(0, 0), [store.view.value, store.subject.value]);
  return (
    <>
      <Hatches />
      <header class="top">
        <Choices
          kind="tab"
          label="Views"
          options={Object.keys(VIEWS) as View[]}
          chosen={store.view.value}
          onChoose={(view) => (store.view.value = view)}
        >
          {(view) => (
            <span title={VIEWS[view].title}>
              <Icon name={VIEWS[view].icon} /> <span class="tab-name">{VIEWS[view].title}</span>
            </span>
          )}
        </Choices>
        {activity && <ActivityBar activity={activity} host={store.host} />}
      </header>
      <div class="view" role="tabpanel" aria-label={title}>
        <Body store={store} />
      </div>
    </>
  );
}

function ActivityBar({ activity, host }: { activity: Activity; host: HostApi }): JSX.Element {
  const failed = activity.status === 'failed';
  return (
    <div class={`activity ${activity.status}`} role={failed ? 'alert' : 'status'}>
      <Icon name={failed ? 'error' : 'loading codicon-modifier-spin'} />
      <p>
        <strong>{activity.title}</strong> <span>{activity.message}</span>
      </p>
      {failed ? (
        <IconButton icon="close" label="Dismiss" onClick={() => host.dismissFailure()} />
      ) : (
        <>
          <button class="secondary" onClick={() => host.cancel()}>
            Cancel
          </button>
          <progress value={activity.fraction} aria-label={activity.title} />
        </>
      )}
    </div>
  );
}
