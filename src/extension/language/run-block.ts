// Completion and hover help inside a run block.
import * as vscode from 'vscode';
import { findRunBlock } from '../../formats/run-block-comment.ts';
import { helpAt, suggest, type Suggestion } from '../../formats/run-block-help.ts';
import { SourceError, type Span } from '../../layout/errors.ts';
import type { OpenShader } from '../../source/open.ts';
import { surveyOf } from '../../structs/survey.ts';
import { declaredBy } from '../../wgsl/names.ts';
import { isBinding } from '../../wgsl/shader.ts';
import { attempt, childrenOf, type Node } from '../../wgsl/syntax.ts';
import { pathOf, rangeOf } from '../places.ts';
import { shaderAt } from '../shaders.ts';

const KINDS: Record<Suggestion['kind'], vscode.CompletionItemKind> = {
  key: vscode.CompletionItemKind.Property,
  name: vscode.CompletionItemKind.Variable,
  value: vscode.CompletionItemKind.Value,
};

interface Cursor {
  readonly shader: OpenShader;
  readonly yaml: string;
  /** In `yaml`. */
  readonly offset: number;
  readonly range: (span: Span) => vscode.Range;
}

async function cursorInBlock(document: vscode.TextDocument, position: vscode.Position): Promise<Cursor | undefined> {
  const shader = await shaderAt(document, document.offsetAt(position));
  if (!shader) return undefined;
  const { source } = shader;
  const block = attempt(() => findRunBlock(source.text));
  const at = source.offsetOf(pathOf(document.uri), document.offsetAt(position)) ?? source.text.length;
  if (!block || block instanceof SourceError) return undefined;
  const offset = at - block.start;
  const end = source.text.endsWith('*/', block.end) ? block.end - 2 : block.end;
  if (at <= source.text.indexOf('gpumem', block.start) + 'gpumem'.length || at > end) return undefined;
  const range = (span: Span): vscode.Range =>
    rangeOf(source.locate({ start: block.start + span.start, end: block.start + span.end }));
  return { shader, yaml: block.yaml, offset, range };
}

function namesIn(shader: OpenShader, kind: string): readonly string[] {
  const declared = (wanted: (node: Node) => unknown): string[] =>
    childrenOf(surveyOf(shader).shader.module)
      .filter(wanted)
      .map((node) => declaredBy(node)!.originalName);
  if (kind === 'buffers') return declared(isBinding);
  if (kind === 'overrides') return declared((node) => node.kind === 'override');
  if (kind === 'entries') return shader.entries.map(({ name }) => name);
  return kind === 'defines' ? shader.settable : [];
}

export async function complete(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.CompletionItem[]> {
  const cursor = await cursorInBlock(document, position);
  if (!cursor) return [];
  return suggest(cursor.yaml, cursor.offset, (kind) => namesIn(cursor.shader, kind)).map((suggestion, i) => ({
    label: suggestion.label,
    kind: KINDS[suggestion.kind],
    insertText: suggestion.text,
    range: cursor.range(suggestion),
    documentation: suggestion.help && new vscode.MarkdownString(suggestion.help),
    command: suggestion.hasValues ? { title: '', command: 'editor.action.triggerSuggest' } : undefined,
    sortText: String(i).padStart(4, '0'),
  }));
}

export async function provideHover(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.Hover | undefined> {
  const cursor = await cursorInBlock(document, position);
  const found = cursor && helpAt(cursor.yaml, cursor.offset);
  return found && new vscode.Hover(new vscode.MarkdownString(found.help), cursor.range(found));
}
