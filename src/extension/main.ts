// Activation only wires these together. The parser loads with the first shader, and the GPU starts with the first job.
import * as vscode from 'vscode';
import type { HostApi } from '../protocol/panel.ts';
import { benchFeature, benchTool } from './bench/feature.ts';
import { registerDiagnostics } from './diagnostics.ts';
import { explaining, type Services } from './feature.ts';
import { Jobs } from './jobs.ts';
import { languageFeature } from './language/feature.ts';
import { registerLenses } from './lenses.ts';
import { Captures } from './memory/captures.ts';
import { memoryFeature } from './memory/feature.ts';
import { Panel } from './panel.ts';
import { Results } from './results.ts';
import { Runtimes } from './runtimes.ts';
import { scriptFeature } from './scripts/feature.ts';
import { shellFeature } from './shell.ts';
import { suiteFeature } from './suite.ts';
import { traceFeature, traceTool } from './trace/feature.ts';
import { Traces } from './trace/traces.ts';

const FEATURES = [
  shellFeature,
  benchFeature,
  languageFeature,
  // The hover that is registered last comes first, and what an access costs matters more than its variable's layout.
  traceFeature,
  memoryFeature,
  scriptFeature,
  suiteFeature,
];

export function activate(context: vscode.ExtensionContext): void {
  const panel: Panel = new Panel(context.extensionUri, () => host);
  const runtimes = new Runtimes(context, panel);
  const jobs = new Jobs(() => runtimes.engine(), panel);
  const results = new Results();
  const captures = new Captures(panel, () => runtimes.running());
  const services: Services = { traces: new Traces(panel), context, captures, jobs, panel, results, runtimes };

  const features = FEATURES.map((make) => make(services));
  const host = Object.assign({}, ...features.map((feature) => feature.host)) as HostApi;

  context.subscriptions.push(
    jobs,
    runtimes,
    panel,
    results,
    registerLenses(jobs, results, [benchTool(results), traceTool(services.traces)]),
    registerDiagnostics(results),
    ...features.flatMap(({ commands, subscriptions }) => [
      ...subscriptions,
      ...Object.entries(commands).map(([name, action]) =>
        vscode.commands.registerCommand(`gpuMemory.${name}`, explaining(action)),
      ),
    ]),
  );
}
