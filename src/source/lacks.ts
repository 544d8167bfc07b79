// What expanded code still lacks, told all at once. A compiler stops at the first.
import { f16Types, stdWgsl, subgroupFns } from 'wesl/core';
import { Shader } from '../wgsl/shader.ts';
import { descendantsOf } from '../wgsl/syntax.ts';
import { declaredIn, isQualified, NAMES } from './code.ts';
import { type Context, GIVE_IT, isStandIn } from './context.ts';
import type { FileProblem, Place } from './files.ts';
import { DIRECTIVES } from './finish.ts';
import { addDirective } from './fixes.ts';
import { type MappedText, spanOfMatch } from './text.ts';

const EXTENSION_OF = new Map(
  Object.entries({ f16: f16Types, subgroups: `${subgroupFns} subgroup_size subgroup_invocation_id` }).flatMap(
    ([extension, names]) => names.match(NAMES)!.map((name) => [name, extension] as const),
  ),
);

/** Nothing that WGSL predeclares starts with a capital, so such a name is surely the shader's to supply. */
const MACRO_LIKE = /^_*\p{Lu}/u;

/** The macros and `enable` directives that are missing. @param source the shader as written, which a fix goes into */
export function findLacks(text: MappedText, source: MappedText, context: Context): FileProblem[] {
  const { code } = text;
  const declared = declaredIn(code);
  const enabled = new Set(code.match(DIRECTIVES)?.join().match(NAMES));
  const problems: FileProblem[] = [];
  for (const match of code.matchAll(NAMES)) {
    const [name] = match;
    const extension = EXTENSION_OF.get(name);
    const wanted = extension ? !enabled.has(extension) : MACRO_LIKE.test(name) || context.skippedMacros.has(name);
    if (!wanted || isQualified(code, match.index)) continue;
    const isBuiltin = /@builtin\s*\(\s*$/.test(code.slice(Math.max(0, match.index - 16), match.index));
    if (context.incomplete || (declared.has(name) && !isBuiltin) || isStandIn(name)) continue;
    const place = text.locate(spanOfMatch(match));
    if (extension) enabled.add(extension);
    else declared.add(name);
    problems.push(extension ? missingEnable(name, extension, place, source) : undeclared(name, place, context));
  }
  return problems;
}

/** Every use of a name that neither the shader nor, as far as our parser knows, WGSL declares. */
export function findUndeclared(text: MappedText, context: Context): FileProblem[] {
  const shader = new Shader(text.text);
  if (shader.syntaxErrors.length > 0) return [];
  return descendantsOf(shader.module).flatMap((node) =>
    node.kind === 'ref' && !shader.declarationOf(node.ident) && !stdWgsl(node.ident.originalName)
      ? [undeclared(node.ident.originalName, text.locate(node), context)]
      : [],
  );
}

function undeclared(name: string, place: Place, context: Context): FileProblem {
  const advice = context.adviceOn(name) ?? `if it is a macro, ${GIVE_IT}`;
  return { ...place, missing: name, message: `${name} is not declared: ${advice}` };
}

function missingEnable(name: string, extension: string, place: Place, source: MappedText): FileProblem {
  const directive = `enable ${extension};`;
  return {
    ...place,
    message: `${name} needs \`${directive}\` at the top of the shader`,
    fix: addDirective(source, directive),
  };
}
