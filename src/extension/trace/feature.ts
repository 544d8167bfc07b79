import type { Span } from '../../layout/errors.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { TraceRequests } from '../../protocol/trace-panel.ts';
import { summarizeTrace } from '../../protocol/trace-summary.ts';
import type { TraceReport } from '../../protocol/trace.ts';
import type { Place } from '../../source/files.ts';
import type { Feature, Services } from '../feature.ts';
import type { Tool } from '../lenses.ts';
import { showPlace } from '../places.ts';
import { kernelCommand, refind, runnable } from '../runnable.ts';
import { settings } from '../settings.ts';
import { kernelId, type Snapshot } from '../shaders.ts';
import { describeRuntime } from '../text.ts';
import { registerMarks } from './marks.ts';
import { registerProblems } from './problems.ts';
import type { Traces } from './traces.ts';

const keyOf = (shader: Snapshot, entry = ''): string => kernelId(shader, `${entry} trace`);

export const traceTool = (traces: Traces): Tool => ({
  start: (entry) => ({
    title: '$(pulse) Trace',
    tooltip: `Count the sectors and bank conflicts of ${entry}, and find its overruns and races`,
    command: 'gpuMemory.trace',
  }),
  keyOf,
  last(id) {
    const last = traces.find(id);
    return (
      last && {
        source: last.source,
        title: summarizeTrace(last.result),
        tooltip: `Traced on ${describeRuntime(last.adapter)}. Click to see it in the inspector.`,
        command: 'gpuMemory.showTrace',
      }
    );
  },
  onDidChange: traces.onDidChange,
});

async function traceKernel(services: Services, shader: Snapshot, entry?: string): Promise<Outcome<TraceReport>> {
  const { jobs, results, traces } = services;
  const key = keyOf(shader, entry);
  const rerun = async (name: string): Promise<unknown> => traceKernel(services, await refind(shader, name), name);
  const job = await runnable(shader);
  if ('status' in job) return job;
  const passes = (await import('../../source/job.ts')).passShadersOf(shader.shader, job);
  // What the user typed over the guesses of a benchmark holds here too.
  const edits = results.editsOf(shader);
  return jobs.submit({
    key,
    title: `Trace of ${entry ?? shader.name}`,
    shader: shader.shader,
    run: (engine, options) =>
      engine.run('trace', { ...job, entry, settings: edits, model: settings.accessModel }, options),
    finish(outcome) {
      if (outcome.status === 'failed') results.setFailure(key, shader, outcome);
      if (outcome.status !== 'done') return;
      const { adapter, results: traced, failures } = outcome.value;
      const { uri, name: file, source } = shader;
      results.setFailure(keyOf(shader), shader, undefined);
      for (const result of traced) {
        const written = passes.get(result.passShader) ?? shader.shader;
        const locate = (span: Span): Place => written.locate(span);
        results.setFailure(keyOf(shader, result.entry), shader, undefined);
        traces.add({
          id: kernelId(shader, result.name),
          uri,
          file,
          source,
          adapter,
          result,
          locate,
          rerun: () => rerun(result.entry),
        });
      }
      for (const failure of failures)
        results.setFailure(keyOf(shader, failure.entry), shader, { status: 'failed', ...failure });
      traces.show(kernelId(shader, traced[0]?.name));
    },
  });
}

export function traceFeature(services: Services): Feature<TraceRequests> {
  const { traces, panel } = services;
  const trace = kernelCommand((shader, entry) => traceKernel(services, shader, entry));

  function revealInTrace(id: string, span?: Span): unknown {
    const found = traces.find(id);
    return found && showPlace(found.uri, span && found.locate(span));
  }

  return {
    commands: {
      trace,
      showTrace(id: string, site?: number) {
        traces.show(id, site);
        panel.reveal();
      },
      clearTraces: () => traces.clear(),
    },
    host: {
      showTrace: (id) => traces.show(id),
      retrace: (id) => traces.find(id)?.rerun(),
      revealInTrace,
      traceActive: () => trace(),
    },
    subscriptions: [traces, registerMarks(traces), registerProblems(traces)],
  };
}
