import type { ShellRequests } from '../protocol/panel.ts';
import { openExample } from './examples.ts';
import type { Feature, Services } from './feature.ts';
import { registerStatus, selectRuntime } from './status.ts';

/** What belongs to no one kind of job: the inspector, the runtime, the examples and Cancel. */
export function shellFeature({ context, jobs, panel, runtimes }: Services): Feature<ShellRequests> {
  const example = (name?: string): Promise<void> => openExample(context.asAbsolutePath('examples'), name);
  const publish = (): void => panel.update({ activity: jobs.activity ?? null });
  return {
    commands: {
      openInspector() {
        if (!panel.isOpen) panel.show({ kind: 'calculator' });
        panel.reveal({ focus: true });
      },
      selectRuntime: () => selectRuntime(runtimes),
      openExample: example,
      cancel: (key?: string) => jobs.cancel(key),
    },
    host: { cancel: () => jobs.cancel(), dismissFailure: () => jobs.dismiss(), openExample: example },
    subscriptions: [jobs.onDidChange(publish), jobs.onDidProgress(publish), registerStatus(runtimes)],
  };
}
