// Keeps the inspector's struct view on the declaration at the cursor, and does what is asked of that declaration.
import * as vscode from 'vscode';
import { GpuMemoryError } from '../../layout/errors.ts';
import { HOST_LANGUAGES, type HostLanguage } from '../../protocol/structs.ts';
import { declareForHost } from '../../structs/hosts/declare.ts';
import { reorderEdits } from '../../structs/reorder.ts';
import { placeOfMember, reorderingOf, reportOn } from '../../structs/report.ts';
import { type Survey, surveyOf, type Target } from '../../structs/survey.ts';
import type { Panel } from '../panel.ts';
import { editOf, showPlace } from '../places.ts';
import { shaderAt, shaderEditor, snapshots } from '../shaders.ts';
import { announce } from '../status.ts';

interface Found extends Target {
  readonly document: vscode.TextDocument;
  readonly survey: Survey;
}

const NO_DECLARATION = 'This file declares no struct and no buffer.';

export class Follower {
  /** By name, so that it outlasts edits. */
  #shown?: { readonly document: vscode.TextDocument; readonly shader: string; readonly name: string };
  #sent?: string;

  constructor(private readonly panel: Panel) {}

  /** Off any declaration, the view stays on the last one, or starts with the file's first. */
  async follow({ document, selection }: vscode.TextEditor): Promise<void> {
    const atCursor = await targetAt(document, document.offsetAt(selection.active));
    const kept = atCursor ?? (this.#shown?.document === document ? await this.#current() : undefined);
    const found = kept ?? (await firstIn(document));
    if (found || this.#shown?.document === document) this.#show(found);
  }

  async inspect(uri?: unknown, offset?: number): Promise<void> {
    const { document, at } = await placeMeant(uri, offset);
    const found = (await targetAt(document, at)) ?? (await firstIn(document));
    if (!found) throw new GpuMemoryError(NO_DECLARATION);
    this.#show(found);
    this.panel.show({ kind: 'struct' });
    this.panel.reveal();
  }

  async copyAt(uri?: unknown, offset?: number, language?: HostLanguage): Promise<void> {
    const { document, at } = await placeMeant(uri, offset);
    const found = (await targetAt(document, at)) ?? (await pickDeclaration(document));
    const chosen = found && (language ?? (await pickLanguage()));
    if (chosen) await copy(found, chosen);
  }

  async copy(language: HostLanguage): Promise<void> {
    await copy(await this.#required(), language);
  }

  async reorder(): Promise<void> {
    const { document, survey, declaration } = await this.#required();
    const reordering = reorderingOf(survey, declaration);
    const edits = reordering ? reorderEdits(survey, reordering) : 'no other order is smaller';
    if (typeof edits === 'string') throw new GpuMemoryError(`Cannot reorder ${declaration.name}: ${edits}.`);
    await vscode.workspace.applyEdit(editOf(document.uri, edits));
  }

  async reveal(member: number): Promise<void> {
    const { document, survey, declaration } = await this.#required();
    await showPlace(document.uri, placeOfMember(survey, declaration, member));
  }

  #show(found?: Found): void {
    this.#shown = found && { document: found.document, shader: found.survey.open.name, name: found.declaration.name };
    const struct = found ? reportOn(found.survey, found) : null;
    const sent = JSON.stringify(struct);
    if (sent !== this.#sent) this.panel.update({ struct });
    this.#sent = sent;
  }

  async #current(): Promise<Found | undefined> {
    if (!this.#shown || this.#shown.document.isClosed) return undefined;
    const { document, shader, name } = this.#shown;
    return (await declarationsIn(document)).find(
      (each) => each.survey.open.name === shader && each.declaration.name === name,
    );
  }

  async #required(): Promise<Found> {
    const found = await this.#current();
    if (!found) throw new GpuMemoryError('That declaration is no longer open in an editor.');
    return found;
  }
}

/** The place that a hover's link names, or else the cursor. A menu passes a Uri and no offset. */
async function placeMeant(uri: unknown, offset?: number): Promise<{ document: vscode.TextDocument; at: number }> {
  if (typeof uri === 'string')
    return { document: await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)), at: offset ?? 0 };
  const { document, selection } = shaderEditor();
  return { document, at: document.offsetAt(selection.active) };
}

async function targetAt(document: vscode.TextDocument, offset: number): Promise<Found | undefined> {
  const shader = await shaderAt(document, offset);
  const expanded = shader?.offsetOf(offset);
  if (!shader || expanded === undefined) return undefined;
  const survey = surveyOf(shader);
  const target = survey.named(expanded) ?? survey.around(expanded);
  return target && { ...target, document, survey };
}

async function declarationsIn(document: vscode.TextDocument): Promise<Found[]> {
  const surveys = (await snapshots(document)).map(({ shader }) => surveyOf(shader));
  return surveys.flatMap((survey) => survey.declarations.map((declaration) => ({ document, survey, declaration })));
}

const firstIn = async (document: vscode.TextDocument): Promise<Found | undefined> =>
  (await declarationsIn(document))[0];

async function pickDeclaration(document: vscode.TextDocument): Promise<Found | undefined> {
  const all = await declarationsIn(document);
  if (all.length === 0) throw new GpuMemoryError(NO_DECLARATION);
  const items = all.map((found) => ({ label: found.declaration.name, description: found.declaration.space, found }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which declaration?' }))?.found;
}

async function pickLanguage(): Promise<HostLanguage | undefined> {
  const items = Object.entries(HOST_LANGUAGES).map(([language, label]) => ({
    label,
    language: language as HostLanguage,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'For which language?' }))?.language;
}

async function copy({ declaration }: Found, language: HostLanguage): Promise<void> {
  await vscode.env.clipboard.writeText(declareForHost([declaration], language));
  announce(`Copied ${declaration.name} as ${HOST_LANGUAGES[language]}`);
}
