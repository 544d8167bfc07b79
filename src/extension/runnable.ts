// From a click to a shader that can run.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { Failure } from '../protocol/engine.ts';
import { FileError } from '../source/errors.ts';
import type { Fix } from '../source/files.ts';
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

/** A shader's job. If it lacks anything, says all that it lacks with no GPU started, and offers the edit that helps. */
export async function runnable(snapshot: Snapshot): Promise<RunJob | Failure> {
  const { jobOf } = await import('../source/job.ts');
  try {
    return jobOf(snapshot.shader);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const message = describeProblems(error.problems, snapshot.shader);
    void offer(snapshot, message, snapshot.shader.definesFix ?? error.problems.find(({ fix }) => fix)?.fix);
    return { status: 'failed', message, problems: [] };
  }
}

async function offer({ uri }: Snapshot, message: string, fix: Fix | undefined): Promise<void> {
  const chosen = await vscode.window.showErrorMessage(inert(message), ...(fix ? [inert(fix.title)] : []));
  const document = chosen && (await vscode.workspace.openTextDocument(uri));
  if (!fix || !document || document.getText() !== fix.at.file.text) return;
  await vscode.workspace.applyEdit(editOf(uri, fix));
  await showShader(document, rangeOf(fix.at));
}
