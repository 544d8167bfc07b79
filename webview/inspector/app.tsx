import type { FunctionComponent, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Activity, HostApi, View } from '../../src/protocol/panel.ts';
import { Choices, Icon } from './controls.tsx';
import { Hatches } from './picture/legend.tsx';
import type { Store } from './store.ts';
import { LayoutView } from './views/layout.tsx';
import { PointersView } from './views/pointers.tsx';
import { ThroughputView } from './views/throughput.tsx';

/** The tabs, in order. A new view needs only its line here. */
const VIEWS: Record<View, { title: string; icon: string; Body: FunctionComponent<{ store: Store }> }> = {
  throughput: { title: 'Throughput', icon: 'dashboard', Body: ThroughputView },
  layout: { title: 'Layout', icon: 'table', Body: LayoutView },
  pointers: { title: 'Pointers', icon: 'location', Body: PointersView },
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
            <>
              <Icon name={VIEWS[view].icon} /> {VIEWS[view].title}
            </>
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
      {!failed && (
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
