import type { HasAttributes } from 'wesl/core';
import type { Span } from '../layout/errors.ts';
import type { Edits } from './edits.ts';
import type { EntryPoint } from './shader.ts';

/** The name in a parameter's or a member's `@builtin`. */
export function builtinOf({ attributes = [] }: HasAttributes): string | undefined {
  for (const { attribute } of attributes) if (attribute.kind === '@builtin') return attribute.param.name;
  return undefined;
}

/** The builtin values that an entry point takes, directly or in a struct, each with an expression that reads it. */
export function builtinsOf({ fn, shader }: EntryPoint): Map<string, string> {
  const found = new Map<string, string>();
  for (const parameter of fn.params) {
    const name = parameter.name.decl.ident.originalName;
    const builtin = builtinOf(parameter);
    if (builtin) found.set(builtin, name);
    let type = parameter.name.typeRef && shader.declarationOf(parameter.name.typeRef.name);
    while (type?.kind === 'alias') type = shader.declarationOf(type.typeRef.name);
    for (const member of type?.kind === 'struct' ? type.members : []) {
      found.set(builtinOf(member) ?? '', `${name}.${member.name.name}`);
    }
  }
  return found;
}

/** An expression for a `vec3u` builtin, which is added to the parameters if the entry point does not take it. */
export function requireBuiltin(entry: EntryPoint, builtin: string, edits: Edits, prefix: string): string {
  const existing = builtinsOf(entry).get(builtin);
  if (existing) return existing;
  edits.insert(
    afterParenthesis(entry.shader.source, entry.fn.name),
    `@builtin(${builtin}) ${prefix}${builtin}: vec3u, `,
  );
  return prefix + builtin;
}

/** Where the parameters or the arguments start, after a function's name. Only blanks and comments lie between. */
export function afterParenthesis(source: string, name: Span): number {
  const opening = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*\(/y;
  opening.lastIndex = name.end;
  return name.end + opening.exec(source)![0].length;
}
