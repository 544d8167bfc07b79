// Results on their way to and from the user's own files.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../../layout/errors.ts';
import { formatBytes } from '../../layout/units.ts';
import { describeAdapter } from '../../protocol/summary.ts';
import type { Services } from '../feature.ts';
import { fileNameOf } from '../places.ts';
import type { Results } from '../results.ts';
import { askWhereToSave, filterFor, type Format, save } from '../saving.ts';

async function saveAs(name: string, format: Format, bytes: Uint8Array): Promise<void> {
  const uri = await askWhereToSave(name, format);
  if (uri) await save(uri, bytes);
}

export const saveChart = (name: string, png: ArrayBuffer): Promise<void> => saveAs(name, 'png', new Uint8Array(png));

/** The runs are of one adapter. No shader's source is saved with them. */
export async function saveResults(results: Results, ids: readonly string[], format: 'json' | 'csv'): Promise<void> {
  const runs = ids.flatMap((id) => results.find(id)?.run ?? []);
  if (runs.length === 0) return;
  const [{ withVersion }, { resultsAsCsv }] = await Promise.all([
    import('../../formats/results.ts'),
    import('../../protocol/results-csv.ts'),
  ]);
  const document = withVersion({
    adapter: runs[0]!.adapter,
    results: runs.map(({ file, result }) => ({ file, ...result })),
  });
  const text = format === 'csv' ? resultsAsCsv(runs) : `${JSON.stringify(document, null, 2)}\n`;
  await saveAs(runs.length > 1 ? 'results' : runs[0]!.result.name, format, new TextEncoder().encode(text));
}

export async function openResults({ results, panel }: Services, given?: vscode.Uri): Promise<void> {
  const uri = given ?? (await vscode.window.showOpenDialog({ filters: filterFor('json') }))?.[0];
  if (!uri) return;
  const { MAX_RESULTS_BYTES, readResults } = await import('../../formats/results.ts');
  const name = fileNameOf(uri);
  if ((await vscode.workspace.fs.stat(uri)).size > MAX_RESULTS_BYTES)
    throw new GpuMemoryError(`${name} is past the limit of ${formatBytes(MAX_RESULTS_BYTES)}`);
  const { adapter, results: saved } = readResults(
    await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri }),
    name,
  );
  if (saved.length === 0) throw new GpuMemoryError(`${name} has no results from ${describeAdapter(adapter)}`);

  const prefix = `saved ${uri.toString()} `;
  for (const { id } of results.runs) if (id.startsWith(prefix)) results.forget(id);
  for (const [i, { file, ...result }] of saved.entries()) {
    const pipeline = result.pass === undefined ? undefined : `${prefix}${file} ${result.shader}`;
    results.addRun(
      { id: prefix + i, file: file ? `${file} in ${name}` : name, adapter, result, origin: 'saved', pipeline },
      {},
    );
  }
  panel.show({ kind: 'run', id: `${prefix}0` });
  panel.reveal();
}
