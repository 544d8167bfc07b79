// From a click to a shader that can run.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { Failure } from '../protocol/engine.ts';
import { FileError } from '../source/errors.ts';
import type { Fix } from '../source/files.ts';
import { editOf, showPlace, uriOf } from './places.ts';
import { filesFor, kernelsOf, pickKernel, shaderEditor, type Snapshot, snapshots } from './shaders.ts';
import { describeProblems, inert } from './text.ts';

/** A command that runs a kernel. */
type KernelCommand = (uri?: vscode.Uri, entry?: unknown, shader?: string) => Promise<unknown>;

/**
 * A lens names a document, an entry point and, in host code, the shader that has it. The palette names nothing.
 * The title button names a document and its editor group, and so runs what the run block names, or else all.
 */
export const kernelCommand =
  (run: (shader: Snapshot, entry?: string) => Promise<unknown>): KernelCommand =>
  async (uri, entryOrGroup, shader) => {
    if (!uri) {
      const picked = await pickKernel(shaderEditor());
      return picked && run(picked.snapshot, picked.name);
    }
    const entry = typeof entryOrGroup === 'string' ? entryOrGroup : undefined;
    return run(await findShader(await vscode.workspace.openTextDocument(uri), entry, shader), entry);
  };

/** A shader as it is now. Where its document has been closed unsaved or deleted, a new one has the old text. */
export async function refind({ document, uri, source, shader }: Snapshot, entry?: string): Promise<Snapshot> {
  // A tab with no file also closes when it is saved.
  const home = document.isUntitled && document.isClosed ? uri.with({ scheme: 'file' }) : uri;
  const now = await vscode.workspace
    .openTextDocument(home)
    .then(undefined, () => vscode.workspace.openTextDocument({ language: 'wgsl', content: source }));
  return findShader(now, entry, shader.name);
}

/** The shader of that name, or else the first with the entry point. */
async function findShader(document: vscode.TextDocument, entry?: string, name?: string): Promise<Snapshot> {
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
    const message = describeProblems(error.problems, snapshot.shader.place.file);
    void offer(snapshot, message, snapshot.shader.definesFix ?? error.problems.find(({ fix }) => fix)?.fix);
    return { status: 'failed', message, problems: [] };
  }
}

async function offer({ uri }: Snapshot, message: string, fix: Fix | undefined): Promise<void> {
  const chosen = await vscode.window.showErrorMessage(inert(message), ...(fix ? [inert(fix.title)] : []));
  if (!fix || !chosen) return;
  const document = await vscode.workspace.openTextDocument(uriOf(uri, fix.at));
  if (document.getText() !== fix.at.file.text) return;
  await vscode.workspace.applyEdit(editOf(uri, [fix]));
  await showPlace(uri, fix.at);
}
