// From a click to a shader that can run.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Failure } from '../protocol/engine.ts';
import { editOf } from './diagnostics.ts';
import { filesFor, kernelsOf, rangeOf, showShader, type Snapshot, snapshots } from './shaders.ts';
import { describeProblems, inert } from './text.ts';

/** The shader of that name, or else the first with the entry point. */
export async function findShader(document: vscode.TextDocument, entry?: string, name?: string): Promise<Snapshot> {
  const all = await snapshots(document, filesFor(document, 0));
  const found =
    all.find(({ shader }) => shader.name === (name ?? '') || shader.name === '') ??
    (name === undefined
      ? kernelsOf(all).find((kernel) => (entry ?? kernel.name) === kernel.name)?.snapshot
      : undefined);
  if (!found) throw new GpuMemoryError('That shader is no longer in this file.');
  return found;
}

/** Says all that a shader lacks, with no GPU started, and offers the edit that helps. Undefined if it lacks nothing. */
export function refuse(snapshot: Snapshot): Failure | undefined {
  const { shader } = snapshot;
  if (shader.problems.length === 0) return undefined;
  const message = describeProblems(shader.problems, shader);
  const fix = shader.definesFix ?? shader.problems.find((problem) => problem.fix)?.fix;
  void vscode.window.showErrorMessage(inert(message), ...(fix ? [inert(fix.title)] : [])).then(async (chosen) => {
    const document = chosen && (await vscode.workspace.openTextDocument(snapshot.uri));
    if (!fix || !document || document.getText() !== fix.at.file.text) return;
    await vscode.workspace.applyEdit(editOf(snapshot.uri, fix));
    await showShader(document, rangeOf(fix.at));
  });
  return { status: 'failed', message, problems: [] };
}
