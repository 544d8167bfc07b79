// Inlay hints and hovers.
import * as vscode from 'vscode';
import { HOST_LANGUAGES } from '../../protocol/structs.ts';
import { hintsOf } from '../../structs/hints.ts';
import { obstacleTo } from '../../structs/hosts/declare.ts';
import { notesOn } from '../../structs/report.ts';
import { type Survey, surveyOf, type Target } from '../../structs/survey.ts';
import { rowsOf, signatureOf, tabulate, verdictOf } from '../../structs/wording.ts';
import { pathOf, rangeOf } from '../places.ts';
import { shaderAt, snapshots } from '../shaders.ts';
import { commandLink, escapeMarkdown } from '../text.ts';

/** More would not fit a hover. The inspector has the rest. */
const MAX_HOVER_ROWS = 40;
const LINKED_COMMANDS = ['gpuMemory.inspectStruct', 'gpuMemory.copyDeclaration'];

const hinted = new WeakMap<vscode.InlayHint, () => vscode.MarkdownString>();

export async function provideHints(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.InlayHint[]> {
  if (!vscode.workspace.getConfiguration('gpuMemory', document).get('layoutHints', true)) return [];
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  const shaders = (await snapshots(document)).filter(
    ({ shader: { place } }) => place.start <= end && start <= place.end,
  );
  return shaders.flatMap(({ shader }) => {
    const survey = surveyOf(shader);
    return hintsOf(survey, { start, end }).map(({ offset, label, target }) => {
      const hint = Object.assign(new vscode.InlayHint(document.positionAt(offset), label), { paddingLeft: true });
      hinted.set(hint, () => describe(survey, target)[0]!);
      return hint;
    });
  });
}

export const resolveHint = (hint: vscode.InlayHint): vscode.InlayHint =>
  Object.assign(hint, { tooltip: hinted.get(hint)?.() });

export async function provideHover(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.Hover | undefined> {
  const offset = document.offsetAt(position);
  const shader = await shaderAt(document, offset);
  const expanded = shader?.offsetOf(offset);
  const target = expanded === undefined ? undefined : surveyOf(shader!).named(expanded);
  if (!shader || !target) return undefined;
  const link = (title: string, command: string, ...rest: string[]): string =>
    commandLink(title, command, document.uri.toString(), offset, ...rest);
  const copies = Object.entries(HOST_LANGUAGES).map(([language, title]) => link(title, 'copyDeclaration', language));
  const links = [
    link('Inspect', 'inspectStruct'),
    ...(obstacleTo(target.declaration) ? [] : [`Copy as ${copies.join(', ')}`]),
  ];
  // The links stand apart, so that nothing of the user's is in Markdown that may run a command.
  const actions = Object.assign(new vscode.MarkdownString(links.join(' · ')), {
    isTrusted: { enabledCommands: LINKED_COMMANDS },
  });
  const place = shader.locate(target.span);
  const [summary, ...details] = describe(surveyOf(shader), target);
  return new vscode.Hover(
    [summary!, actions, ...details],
    place.file.path === pathOf(document.uri) ? rangeOf(place) : undefined,
  );
}

const paragraph = (text: string): string => `${escapeMarkdown(text)}\n\n`;

/** A summary, and for a whole declaration the details, which may need scrolling. */
function describe(survey: Survey, target: Target): vscode.MarkdownString[] {
  const summary = new vscode.MarkdownString().appendCodeblock(signatureOf(target), 'wgsl');
  summary.appendMarkdown(paragraph(verdictOf(target)));
  if (target.member !== undefined) return [summary];
  const details = new vscode.MarkdownString();
  const rows = rowsOf(target.declaration);
  if (rows.length > 1) details.appendCodeblock(tabulate(rows.slice(0, MAX_HOVER_ROWS)), 'wgsl');
  if (rows.length > MAX_HOVER_ROWS)
    details.appendMarkdown(`${rows.length - MAX_HOVER_ROWS} more rows are in the inspector.\n\n`);
  for (const { text } of notesOn(survey, target.declaration)) details.appendMarkdown(paragraph(text));
  return details.value ? [summary, details] : [summary];
}
