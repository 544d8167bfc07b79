// Activation only wires these together. The parser loads with the first shader, and the GPU starts with the first job.
import * as vscode from 'vscode';
import type { HostApi } from '../protocol/panel.ts';
import { benchFeature } from './bench.ts';
import { registerDiagnostics } from './diagnostics.ts';
import { explaining, type Services } from './feature.ts';
import { Jobs } from './jobs.ts';
import { Panel } from './panel.ts';
import { Results } from './results.ts';
import { Runtimes } from './runtimes.ts';
import { shellFeature } from './shell.ts';

export function activate(context: vscode.ExtensionContext): void {
  const panel: Panel = new Panel(context.extensionUri, () => explaining(host));
  const runtimes = new Runtimes(context, panel);
  const jobs = new Jobs(() => runtimes.engine(), panel);
  const results = new Results();
  const services: Services = { context, jobs, panel, results, runtimes };

  const features = [shellFeature(services), benchFeature(services)] as const;
  const host: HostApi = { ...features[0].host, ...features[1].host };

  context.subscriptions.push(
    jobs,
    runtimes,
    panel,
    results,
    registerDiagnostics(results),
    ...features.flatMap(({ commands, subscriptions }) => [
      ...subscriptions,
      ...Object.entries(explaining(commands)).map(([name, action]) =>
        vscode.commands.registerCommand(`gpuMemory.${name}`, action),
      ),
    ]),
  );
}
