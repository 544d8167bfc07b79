// Changes a run block, and keeps its comments, its other keys and the way that its lines begin.
import { type Document, isCollection, isMap, isNode, isScalar, parseDocument, visit } from 'yaml';
import type { Span } from '../layout/errors.ts';
import { findRunBlock } from './run-block-comment.ts';
import { withPlainSpaces } from './yaml-text.ts';

interface Change {
  readonly path: readonly (string | number)[];
  readonly value: unknown;
}

/** The one edit of `source` that takes some top-level keys out of its run block and then makes the changes. */
export function editRunBlock(
  source: string,
  changes: readonly Change[],
  removed: readonly string[],
): Span & { text: string } {
  const block = findRunBlock(source);
  const document: Document = parseDocument(
    withPlainSpaces(block?.yaml ?? '')
      .replaceAll('\r', '')
      .trimEnd(),
  );
  if (!isMap(document.contents)) document.contents = document.createNode({});
  for (const key of removed) document.delete(key);
  for (const change of changes) set(document, change);
  const yaml = document.toString({ lineWidth: 0, flowCollectionPadding: false }).trim();
  const isEmpty = yaml === '{}';

  const lineBreak = source.includes('\r\n') ? '\r\n' : '\n';
  const first = block?.start ?? /^\ufeff?(?:[ \t]*\r?\n)*/.exec(source)![0].length;
  const old = source.slice(first, block?.end ?? first);
  const [indent] = /^[ \t]*/.exec(source.slice(first))!;
  const { open, lead, close } = styleOf(old);
  const lines = [open, ...yaml.split('\n').map((line) => lead + line), ...close];
  const text = lines.map((line) => (indent + line).trimEnd()).join(lineBreak);
  if (!block) return { start: first, end: first, text: isEmpty ? '' : text + lineBreak };
  if (!isEmpty) return { start: block.start, end: block.end, text };
  const [restOfLine] = /^(?:[ \t]*\r?\n)?/.exec(source.slice(block.end))!;
  return { start: block.start, end: block.end + restOfLine.length, text: '' };
}

/** The first line of a comment, the start of each line in it, and its last line if it has one. */
function styleOf(comment: string): { open: string; lead: string; close: string[] } {
  if (comment.trimStart().startsWith('//')) return { open: '// gpumem', lead: '// ', close: [] };
  const hasStars = /\n[ \t]*\* /.test(comment);
  return { open: '/* gpumem', lead: hasStars ? ' * ' : '', close: [hasStars ? ' */' : '*/'] };
}

function set(document: Document, { path, value }: Change): void {
  // How many steps of the path lead through maps and lists that are already there.
  const known =
    path.findLastIndex((_, i) => i < path.length - 1 && isCollection(document.getIn(path.slice(0, i + 1), true))) + 1;
  const old = document.getIn(path.slice(0, known + 1), true);
  // A pass that is a name alone becomes a map.
  const kept = path[0] === 'passes' && known === 1 && isScalar(old) ? { entry: old.value } : {};
  const rest = path.slice(known + 1).reduceRight((inner, key) => ({ [key]: inner }), value);
  const node = document.createNode(known < path.length - 1 ? { ...kept, ...(rest as object) } : value);
  // The settings of one buffer stay on one line, and so does any list.
  const buffer = path.includes('buffers') ? path.indexOf('buffers') + 1 : Infinity;
  visit(node, {
    Seq: (_, list) => void (list.flow = true),
    Map: (_, map, above) => void (map.flow = known + above.filter(isMap).length >= buffer),
  });
  if (isNode(old)) node.comment = old.comment;
  document.setIn(path.slice(0, known + 1), node);
}
