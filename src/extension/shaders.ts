// Finding the shader and the entry point that the user means.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { Disk } from '../host/disk.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Files } from '../source/files.ts';
import { hostOf, HOSTS, mayBeWgsl } from '../source/hosts/languages.ts';
import type { Entry, OpenShader } from '../source/open.ts';
import { documentAt, documentId, fileNameOf, pathOf } from './places.ts';

/** The patterns keep the lenses where another extension has given a file a language id of its own. */
export const SHADERS: vscode.DocumentSelector = [
  { language: 'wgsl' },
  { language: 'wesl' },
  { pattern: `**/*.{wgsl,wesl,${Object.values(HOSTS).flat().join()}}` },
];

export const SCRIPT_ENDING = '.gpu.ts';

/** Listing a project is too slow to repeat at every keystroke. A run always lists it afresh. */
const LISTING_MS = 10_000;

/** One shader of a document at one moment, saved or not. */
export interface Snapshot {
  readonly document: vscode.TextDocument;
  readonly uri: vscode.Uri;
  readonly name: string;
  /** As plain WGSL, so that it changes with an included file, and not with the host code around it. */
  readonly source: string;
  readonly shader: OpenShader;
}

export interface Kernel extends Entry {
  readonly snapshot: Snapshot;
}

const scanned = new WeakMap<vscode.TextDocument, { version: number; hasWgsl: boolean }>();

/** WGSL pasted into a new tab counts, whatever its language. */
export function mayHoldShader(document: vscode.TextDocument): boolean {
  if (vscode.languages.match(SHADERS, document) > 0) {
    if (!hostOf(document.uri.path)) return true;
  } else if (!document.isUntitled) return false;
  if (scanned.get(document)?.version !== document.version) {
    scanned.set(document, {
      version: document.version,
      hasWgsl: mayBeWgsl(document.getText(), hostOf(document.uri.path)),
    });
  }
  return scanned.get(document)!.hasWgsl;
}

const disks = new WeakMap<vscode.TextDocument, { disk: Disk; made: number }>();

/** The files that a document may name: those of the workspace, or with none open, those under its own folder. */
export function filesFor(document: vscode.TextDocument, maxAgeMs = LISTING_MS): Files | undefined {
  if (document.uri.scheme !== 'file') return undefined;
  const kept = disks.get(document);
  if (kept && Date.now() - kept.made < maxAgeMs) return kept.disk;
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => pathOf(uri));
  const disk = new Disk({
    roots: folders?.length ? folders : [dirname(document.uri.fsPath)],
    unsaved: (path) => documentAt(path)?.getText(),
  });
  disks.set(document, { disk, made: Date.now() });
  return disk;
}

/** A document's shaders, and all that they were made from. */
interface Opened {
  readonly version: number;
  readonly files?: Files;
  /** By the path of each file that was looked for, and of each folder that a search began in. */
  readonly stamps: Map<string, string>;
  readonly shaders: Snapshot[];
}

const opened = new WeakMap<vscode.TextDocument, Opened>();

/** Changes when a file's text does. */
function stampOf(path: string): string {
  const saved = existsSync(path) ? statSync(path).mtimeMs : undefined;
  return `${saved} ${documentAt(path)?.version}`;
}

const isFresh = ({ version, files, stamps }: Opened, document: vscode.TextDocument, now?: Files): boolean =>
  version === document.version &&
  (stamps.size === 0 || (files === now && [...stamps].every(([path, stamp]) => stamp === stampOf(path))));

/** Whether a document's shaders looked for the file, to include it for example. */
export const dependsOn = (document: vscode.TextDocument, uri: vscode.Uri): boolean =>
  opened.get(document)?.stamps.has(pathOf(uri)) ?? false;

/** Each version is expanded and parsed once, whoever asks. The parser loads with the first document that has a shader. */
export async function snapshots(document: vscode.TextDocument, files = filesFor(document)): Promise<Snapshot[]> {
  if (!mayHoldShader(document)) return [];
  const { openShaders } = await import('../source/open.ts');
  const kept = opened.get(document);
  if (kept && isFresh(kept, document, files)) return kept.shaders;

  const { uri, version } = document;
  const stamps = new Map<string, string>();
  const noting = <T>(path: string, found: T): T => {
    if (!stamps.has(path)) stamps.set(path, stampOf(path));
    return found;
  };
  const watched: Files | undefined = files && {
    read: (path) => noting(resolve(path), files.read(path)),
    readBytes: (path) => files.readBytes(path),
    shadersAround: (path) => noting(dirname(path), files.shadersAround(path)),
    shadersIn: (folder) => files.shadersIn(folder),
  };
  const shaders = openShaders({ path: pathOf(uri), text: document.getText() }, { files: watched }).map((shader) => ({
    document,
    uri,
    name: fileNameOf(uri) + (shader.name && ` (${shader.name})`),
    source: shader.wgsl,
    shader,
  }));
  opened.set(document, { version, files, stamps, shaders });
  return shaders;
}

export const shaderAt = async (document: vscode.TextDocument, offset: number): Promise<OpenShader | undefined> =>
  (await snapshots(document)).findLast(({ shader: { place } }) => place.start <= offset && offset <= place.end)?.shader;

/** A script's kernels use accessors that exist only once it launches them, so they cannot run alone. */
const isInScript = ({ uri }: Snapshot): boolean => uri.path.endsWith(SCRIPT_ENDING);

export const kernelsOf = (shaders: readonly Snapshot[]): Kernel[] =>
  shaders
    .filter((snapshot) => !isInScript(snapshot))
    .flatMap((snapshot) => snapshot.shader.entries.map((entry) => ({ ...entry, snapshot })));

/** Names one entry point of a shader, or with no `entry` the whole shader. */
export const kernelId = ({ document, shader }: Snapshot, entry = ''): string =>
  `${documentId(document)}#${shader.name}/${entry}`;

/** The active shader, or the one beside the inspector. */
export function shaderEditor(): vscode.TextEditor {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = activeTextEditor ? [activeTextEditor, ...visibleTextEditors] : visibleTextEditors;
  const editor = editors.find(({ document }) => mayHoldShader(document));
  if (!editor) throw new GpuMemoryError('Open a WGSL shader first, or try "GPU Memory: Open Example".');
  return editor;
}

/** The only entry point, or else the user's pick, with the one at the cursor first. Undefined if the user declines. */
export async function pickKernel({ document, selection }: vscode.TextEditor): Promise<Kernel | undefined> {
  const kernels = kernelsOf(await snapshots(document, filesFor(document, 0)));
  if (kernels.length === 0) throw new GpuMemoryError(`${fileNameOf(document.uri)} has no @compute entry point.`);
  if (kernels.length === 1) return kernels[0];
  const nearest = kernels.findLast(({ declaration }) => declaration.start <= document.offsetAt(selection.active));
  const items = [...new Set([nearest ?? [], kernels].flat())].map((kernel) => ({
    label: kernel.name,
    description: kernel.snapshot.shader.name,
    kernel,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which entry point?' }))?.kernel;
}
