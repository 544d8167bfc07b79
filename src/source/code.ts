// What can be told of WGSL from its words alone, and so of text that does not parse yet.

export const NAME = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;

/** A pattern with `NAME` standing for an identifier. */
export const pattern = (source: RegExp, flags = ''): RegExp =>
  new RegExp(source.source.replaceAll('NAME', NAME), `u${source.flags.replace('u', '')}${flags}`);

/** Every whole identifier. The letters of a number, such as the `u` of `1u`, are not one. */
export const NAMES = pattern(/(?<!\p{XID_Continue})NAME/gu);

export const blank = (text: string): string =>
  /[\r\n]/.test(text) ? text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length)) : ' '.repeat(text.length);

/** The text with spaces in place of its comments. WGSL's block comments nest. */
export function withoutComments(text: string): string {
  const opening = /\/\/[^\r\n]*|\/\*/g;
  const nesting = /\/\*|\*\//g;
  let code = '';
  for (let comment; (comment = opening.exec(text));) {
    if (comment[0] === '/*') {
      nesting.lastIndex = opening.lastIndex;
      let depth = 1;
      for (let mark; depth > 0 && (mark = nesting.exec(text));) depth += mark[0] === '/*' ? 1 : -1;
      opening.lastIndex = depth > 0 ? text.length : nesting.lastIndex;
    }
    code += text.slice(code.length, comment.index) + blank(text.slice(comment.index, opening.lastIndex));
  }
  return code + text.slice(code.length);
}

const DECLARATION = pattern(
  /(?<!\p{XID_Continue})(?:(?:var\s*<[^<>;]*>\s*|(?:var|let|const|override|fn|struct|alias)\s+)(NAME)|case\s[^:{;]{0,999}:|(NAME)\s*:(?!:))/gu,
);

/** The names that code declares, in any scope. */
export const declaredIn = (code: string): Set<string> =>
  new Set(Array.from(code.matchAll(DECLARATION), ([, keyed, typed]) => keyed ?? typed ?? ''));

/** Whether the name at `offset` is a member's or an attribute's, and so refers to no declaration. */
export function isQualified(code: string, offset: number): boolean {
  while (/\s/.test(code.charAt(offset - 1))) offset--;
  return /[.@]/.test(code.charAt(offset - 1));
}
