import type { Outcome } from '../protocol/engine.ts';
import type { SuiteReport, SuiteRequests } from '../protocol/suite.ts';
import type { Feature, Services } from './feature.ts';

export function suiteFeature({ jobs, panel }: Services): Feature<SuiteRequests> {
  const runSuite = (): Promise<Outcome<SuiteReport>> =>
    jobs.submit({
      key: 'suite',
      title: 'Algorithm suite',
      run: (engine, options) => engine.run('suite', {}, options),
      finish: (outcome) => {
        if (outcome.status !== 'done') return;
        panel.update({ suite: outcome.value });
        panel.show({ kind: 'suite' });
      },
    });
  return { commands: { runSuite }, host: { runSuite }, subscriptions: [] };
}
