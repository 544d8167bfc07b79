// The last steps of an expansion, on the whole text.
import { own } from '../formats/run-settings.ts';
import { declaredIn, isQualified, NAMES } from './code.ts';
import type { Context } from './context.ts';
import { keptApart } from './macros.ts';
import { MappedText, spanOfMatch } from './text.ts';

export const DIRECTIVES = /\b(?:(?:enable|requires)\s[\w\s,]{1,999}|diagnostic\s*\([\w\s,.]{1,999}\)\s*);/g;

/** Values from outside act as macros, but for a name that the shader declares, as in `const N = {{N}}`. */
export function substituteDefines(text: MappedText, context: Context): MappedText {
  if (Object.keys(context.defines).length === 0) return text;
  const declared = declaredIn(text.code);
  return text.replaceAll(NAMES, ([name], span) => {
    if (own(context.defines, name) === undefined || text.code[span.start] === ' ') return undefined;
    if (isQualified(text.code, span.start)) return undefined;
    const place = text.locate(span);
    if (declared.has(name)) {
      if (!context.asked.has(name)) context.report(place, `the shader declares ${name}, so \`defines:\` cannot set it`);
      context.asked.add(name);
      return undefined;
    }
    const value = context.value(name)!;
    context.spend(place, value.length);
    return keptApart(MappedText.standingFor(place, value), text, span);
  });
}

/** WGSL wants its directives first, and includes and imports bring theirs along. */
export function hoistDirectives(text: MappedText): MappedText {
  const spans = Array.from(text.code.matchAll(DIRECTIVES), spanOfMatch);
  if (spans.every(({ start }, i) => text.code.slice(spans[i - 1]?.end ?? 0, start).trim() === '')) return text;
  const directives = spans.flatMap(({ start, end }) => [
    text.slice(start, end),
    MappedText.standingFor(text.locate({ start: end - 1, end }), '\n'),
  ]);
  return MappedText.join([...directives, text.replace(spans.map((span) => ({ ...span, by: '' })))]);
}
