import * as vscode from 'vscode';
import type { Outcome } from '../../protocol/engine.ts';
import type { MemoryRequests, Region } from '../../protocol/memory.ts';
import type { Capture, Recording, SourceLine } from '../../protocol/snapshots.ts';
import type { Feature, Services } from '../feature.ts';
import type { Job } from '../jobs.ts';
import { fileNameOf, showDocument } from '../places.ts';
import { askWhereToSave, save } from '../saving.ts';
import { downloadRegion, type ExportFormat, readDataFile, requireExportable, uploadData } from './files.ts';

export function memoryFeature(services: Services): Feature<MemoryRequests> {
  const { captures, jobs, panel, results, runtimes } = services;

  const refresh = (): Promise<void> => captures.refresh(() => jobs.activity?.status === 'running');

  /** Runs a job that takes snapshots, and shows them. */
  function capture(
    heading: Omit<Capture, keyof Recording>,
    job: Omit<Job<Recording>, 'key' | 'finish'>,
    again: () => unknown,
  ): Promise<Outcome<Recording>> {
    return jobs.submit({
      ...job,
      key: heading.id,
      finish(outcome) {
        if (outcome.status !== 'done') return;
        captures.put({ ...heading, ...outcome.value }, again);
        captures.show(heading.id);
      },
    });
  }

  async function openDataFile(given?: vscode.Uri): Promise<unknown> {
    const uri = given ?? (await vscode.window.showOpenDialog({ title: 'Open a .npy or raw binary file' }))?.[0];
    if (!uri) return;
    const [name, data] = [fileNameOf(uri), await readDataFile(uri)];
    return capture(
      { id: `file ${uri.toString()}`, title: name, origin: 'file' },
      { title: `Loading ${name}`, run: (engine, options) => uploadData(engine, name, data, options) },
      reopener(uri),
    );
  }

  /** Made apart from the file's bytes, which a closure there would keep alive. */
  const reopener = (uri: vscode.Uri) => () => openDataFile(uri);

  /** From the text that was benchmarked, whatever has been typed since. */
  function exploreRun(id: string): unknown {
    const { replay, run } = results.find(id) ?? {};
    if (!replay || !run) return;
    const { name } = run.result;
    const again = (): unknown =>
      capture(
        { id: `dispatch ${id}`, title: `${name} · ${run.file}`, origin: 'dispatch' },
        {
          title: `Buffers of ${name}`,
          run: (engine, options) => engine.run('recordDispatch', { ...replay, name }, options),
        },
        again,
      );
    return again();
  }

  return {
    commands: {
      openDataFile,
      planCopy() {
        panel.show({ kind: 'copy' });
        panel.reveal({ focus: true });
      },
    },
    host: {
      async askMemory(name, job) {
        const outcome = await (await captures.running())?.run(name, job);
        if (outcome?.status === 'done') return { value: outcome.value as never };
        await refresh();
        return { error: outcome?.status === 'failed' ? outcome.message : 'This snapshot has expired.' };
      },
      exploreRun,
      recapture: (id) => captures.again(id),
      forgetCapture(id) {
        captures.forget(id);
        void refresh();
      },
      openDataFile: () => openDataFile(),
      exportRegion: (name, region, format) => exportRegion(services, name, region, format),
      revealLine,
    },
    // Any job may have pushed snapshots past the budget, or lost the device.
    subscriptions: [jobs, runtimes].map((source) => source.onDidChange(() => void refresh())),
  };
}

async function exportRegion({ jobs }: Services, name: string, region: Region, format: ExportFormat): Promise<void> {
  requireExportable(region, format);
  // A file's own name gets a suffix, so that the default never replaces the file that was loaded.
  const uri = await askWhereToSave(name.replace(/\.\w+$/, '-export'), format);
  if (!uri) return;
  await jobs.submit({
    key: `export ${uri.toString()}`,
    title: `Exporting ${fileNameOf(uri)}`,
    async run(engine, options) {
      const outcome = await downloadRegion(engine, region, format, options);
      if (outcome.status === 'done') await save(uri, outcome.value);
      return outcome;
    },
  });
}

async function revealLine({ file, line }: SourceLine): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(file));
  await showDocument(document.uri, document.lineAt(Math.min(line, document.lineCount) - 1).range);
}
