// Writing what was guessed or found best into the user's shader. Each is one edit, which Undo takes back.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../../layout/errors.ts';
import type { Rewrite } from '../../source/rewrite.ts';
import { editOf, showPlace } from '../places.ts';
import type { Recorded, Results } from '../results.ts';
import type { Snapshot } from '../shaders.ts';

export async function writeGuesses(results: Results, id: string): Promise<void> {
  const recorded = results.find(id);
  if (!recorded) return;
  const { settingsWritten } = await import('../../source/rewrite.ts');
  const { result, edits = [] } = recorded.run;
  await write(recorded, ({ shader }) => [settingsWritten(shader, result, [...edits, ...result.guesses])]);
  results.addRun({ ...recorded.run, edits: [] }, recorded);
}

export async function writePoint(results: Results, id: string, index: number): Promise<void> {
  const recorded = results.find(id);
  const point = recorded?.run.result.sweep?.points[index]?.point;
  if (!point) return;
  const [{ pointWritten }, { Program }] = await Promise.all([
    import('../../source/rewrite.ts'),
    import('../../plan/kernels.ts'),
  ]);
  const { run, replay } = recorded;
  await write(recorded, ({ shader }) =>
    pointWritten(shader, run.result, point, new Program(replay!).changesAt(run.result.entry, point)),
  );
}

async function write({ home, replay }: Recorded, rewritesOf: (shader: Snapshot) => Rewrite[]): Promise<void> {
  const shader = await home?.();
  if (!shader) return;
  if (shader.source !== replay!.source)
    throw new GpuMemoryError('The shader has changed since that run. Benchmark it again first.');
  const rewrites = rewritesOf(shader);
  if (!(await vscode.workspace.applyEdit(editOf(shader.uri, rewrites))))
    throw new GpuMemoryError(`${shader.name} could not be edited.`);
  const { at } = rewrites[0]!;
  await showPlace(shader.uri, { ...at, end: at.start });
}
