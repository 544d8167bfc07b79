// The edits that settle what a shader lacks. Each is an insertion, in the file's own indentation and line ends.
import { findRunBlock } from '../formats/run-block-comment.ts';
import { type Fix, lineBreakOf, type Place } from './files.ts';
import { isKey } from './hosts/literal.ts';
import type { MappedText } from './text.ts';

/** WESL's imports come before directives. */
const PREAMBLE = /^(?:\s*(?:@\s*(?:if|elif|else)\b[^;{@]{0,999}?)?\bimport\s[^;]*;)*\s*/;

function lineAt(source: MappedText, offset: number): { at: Place; before: string; lineBreak: string } {
  const { file, start } = source.locate({ start: offset, end: offset });
  return {
    at: { file, start, end: start },
    before: file.text.slice(0, start).slice(file.text.lastIndexOf('\n', start - 1) + 1),
    lineBreak: lineBreakOf(file),
  };
}

/** @param source the shader as written */
export function addDirective(source: MappedText, directive: string): Fix {
  const start = PREAMBLE.exec(source.code)![0].length;
  const { at, before, lineBreak } = lineAt(source, start);
  const separator = before.trim() === '' ? lineBreak + before : source.code[start] === '#' ? lineBreak : ' ';
  return { title: `Add \`${directive}\``, at, text: directive + separator };
}

export function addDefines(source: MappedText, names: readonly string[]): Fix | undefined {
  const title = `Add the missing ${names.length > 1 ? 'values' : 'value'} to the run block`;
  return names.every(isKey)
    ? addItems(
        source,
        title,
        'defines',
        names.map((name) => `${name}: `),
      )
    : undefined;
}

export function addInclude(source: MappedText, path: string): Fix | undefined {
  // Any other character could end the comment or the host's string, or mean something to YAML.
  if (!/^[\p{XID_Continue}.][\p{XID_Continue} ./-]*$/u.test(path)) return undefined;
  return addItems(source, `Include ${path} in the run block`, 'include', [`- ${path}`]);
}

/** Undefined where there is no safe place: in a one-line string or run block, or beside a one-line `name:`. */
function addItems(source: MappedText, title: string, name: string, items: readonly string[]): Fix | undefined {
  const { file, start, end } = source.locate();
  if (!file.text.slice(start, end).includes('\n') && start > 0) return undefined;
  const section = [`${name}:`, ...items.map((item) => `  ${item}`)];
  const block = findRunBlock(source.text);
  if (!block) {
    const { at, before, lineBreak } = lineAt(source, source.text.search(/\S/));
    const lines = ['/* gpumem', ...section, '*/', ''];
    return { title, at, text: lines.join(lineBreak + (before.trim() === '' ? before : '')) };
  }
  const isListed = new RegExp(String.raw`\b${name}\s*:`).test(block.yaml);
  // The new lines go before the first key, of that section or of the block, and start as its line does.
  const key = (isListed ? new RegExp(String.raw`\b${name}:[ \t]*\r?\n\s*(?=[\w-])`) : /^\s*\n[ \t]*(?=\w)/).exec(
    block.yaml,
  );
  if (!key) return undefined;
  const { at, before, lineBreak } = lineAt(source, block.start + key.index + key[0].length);
  return { title, at, text: [...(isListed ? items : section), ''].join(lineBreak + before) };
}
