import type * as vscode from 'vscode';
import { GpuMemoryError, SourceError } from '../../layout/errors.ts';
import { summarizeRun } from '../../protocol/comparison.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { BenchRequests } from '../../protocol/panel.ts';
import type { BandwidthReport } from '../../protocol/results.ts';
import type { Feature, Services } from '../feature.ts';
import type { Tool } from '../lenses.ts';
import type { Results } from '../results.ts';
import { kernelCommand, runnable } from '../runnable.ts';
import { kernelId, pickKernel, shaderEditor } from '../shaders.ts';
import { describeFailure, describeRuntime } from '../text.ts';
import { Benchmarks } from './benchmarks.ts';
import { showDifference } from './difference.ts';
import { openResults, saveChart, saveResults } from './share.ts';
import { writeGuesses, writePoint } from './write.ts';

export const benchTool = (results: Results): Tool => ({
  start: (entry) => ({
    title: '$(play) Benchmark',
    tooltip: `Time ${entry} on the GPU`,
    command: 'gpuMemory.benchmark',
  }),
  keyOf: kernelId,
  last(id) {
    const last = results.find(id);
    return (
      last && {
        source: last.replay?.source,
        title: summarizeRun(last.run),
        tooltip: `Measured on ${describeRuntime(last.run.adapter)}. Click to see it in the inspector.`,
        command: 'gpuMemory.showRun',
      }
    );
  },
  onDidChange: results.onDidChange,
});

export function benchFeature(services: Services): Feature<BenchRequests> {
  const { jobs, results, panel } = services;
  const benchmarks = new Benchmarks(services);

  const measureBandwidth = (): Promise<Outcome<BandwidthReport>> =>
    jobs.submit({
      key: 'bandwidth',
      title: 'Device bandwidth',
      run: (engine, options) => engine.run('bandwidth', null, options),
      finish(outcome) {
        if (outcome.status !== 'done') return;
        results.setBandwidth(outcome.value);
        panel.show({ kind: 'bandwidth' });
      },
    });

  /** Needs no GPU, so it works in an untrusted workspace. */
  async function inspectLayout(): Promise<void> {
    const picked = await pickKernel(shaderEditor());
    const job = picked && (await runnable(picked.snapshot));
    if (!job || 'status' in job) return;
    const { describeBuffers } = await import('../../plan/inspect.ts');
    const { name: entry, snapshot } = picked;
    try {
      panel.show({
        kind: 'buffers',
        title: `${entry} · ${snapshot.name}`,
        buffers: describeBuffers({ ...job, entry }),
      });
    } catch (error) {
      throw error instanceof SourceError ? new GpuMemoryError(describeFailure(error, snapshot.shader)) : error;
    }
    panel.reveal();
  }

  return {
    commands: {
      benchmark: kernelCommand((shader, entry) => benchmarks.run(shader, entry)),
      inspectLayout,
      measureBandwidth,
      openResults: (uri?: vscode.Uri) => openResults(services, uri),
      showRun(id: string) {
        panel.show({ kind: 'run', id });
        panel.reveal();
      },
    },
    host: {
      reveal: (id) => results.find(id)?.reveal?.(),
      rerun: (id) => results.find(id)?.rerun?.(),
      forget: (id) => results.forget(id),
      measureBandwidth,
      rerunWith: (id, edits) => benchmarks.rerunWith(id, edits),
      setBaseline: (id, isPinned) => benchmarks.setBaseline(id, isPinned),
      writeGuesses: (id) => writeGuesses(results, id),
      writePoint: (id, point) => writePoint(results, id, point),
      showDifference: (id, where) => showDifference(services, id, where),
      saveResults: (ids, format) => saveResults(results, ids, format),
      saveChart,
      openResults: () => openResults(services),
    },
    subscriptions: [
      benchmarks,
      results.onDidChange(() => panel.update({ runs: results.runs, bandwidth: results.bandwidth })),
    ],
  };
}
