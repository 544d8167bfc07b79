// The edits that settle what a shader lacks. Each is an insertion, in the file's own indentation and line ends.
import { findRunBlock } from '../formats/run-block-comment.ts';
import type { Fix, Place } from './files.ts';
import type { MappedText } from './text.ts';

/** WESL's imports come before directives. */
const PREAMBLE = /^(?:\s*(?:@\s*(?:if|elif|else)\b[^;{@]{0,999}?)?\bimport\s[^;]*;)*\s*/;

function lineAt(source: MappedText, offset: number): { at: Place; before: string; lineBreak: string } {
  const { file, start } = source.locate({ start: offset, end: offset });
  return {
    at: { file, start, end: start },
    before: file.text.slice(0, start).slice(file.text.lastIndexOf('\n', start - 1) + 1),
    lineBreak: file.text.includes('\r\n') ? '\r\n' : '\n',
  };
}

/** @param source the shader as written */
export function addDirective(source: MappedText, directive: string): Fix {
  const start = PREAMBLE.exec(source.code)![0].length;
  const { at, before, lineBreak } = lineAt(source, start);
  const separator = before.trim() === '' ? lineBreak + before : source.code[start] === '#' ? lineBreak : ' ';
  return { title: `Add \`${directive}\``, at, text: directive + separator };
}

/** Undefined where there is no safe place: in a one-line string or run block, or beside a one-line `defines:`. */
export function addDefines(source: MappedText, names: readonly string[]): Fix | undefined {
  // Any other character could end the comment or the host's string, or mean something to YAML.
  if (!names.every((name) => /^[\p{XID_Continue}][\p{XID_Continue} .+*()-]*$/u.test(name))) return undefined;
  const { file, start, end } = source.locate();
  if (!file.text.slice(start, end).includes('\n') && start > 0) return undefined;
  const title = `Add the missing ${names.length > 1 ? 'values' : 'value'} to the run block`;
  const block = findRunBlock(source.text);
  if (!block) {
    const { at, before, lineBreak } = lineAt(source, source.text.search(/\S/));
    const lines = ['/* gpumem', 'defines:', ...names.map((name) => `  ${name}: `), '*/', ''];
    return { title, at, text: lines.join(lineBreak + (before.trim() === '' ? before : '')) };
  }
  const isListed = /\bdefines\s*:/.test(block.yaml);
  // The new lines go before the first key, of `defines:` or of the block, and start as its line does.
  const key = (isListed ? /\bdefines:[ \t]*\r?\n\s*(?=\w)/ : /^\s*\n[ \t]*(?=\w)/).exec(block.yaml);
  if (!key) return undefined;
  const { at, before, lineBreak } = lineAt(source, block.start + key.index + key[0].length);
  const lines = isListed ? names.map((name) => `${name}: `) : ['defines:', ...names.map((name) => `  ${name}: `)];
  return { title, at, text: [...lines, ''].join(lineBreak + before) };
}
