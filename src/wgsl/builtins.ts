import type { FnParamElem, HasAttributes, StructElem } from 'wesl/core';
import type { Edits } from './edits.ts';
import type { EntryPoint, Shader } from './shader.ts';
import { afterParenthesis } from './syntax.ts';

/** The name in a parameter's or a member's `@builtin`. */
export function builtinOf({ attributes = [] }: HasAttributes): string | undefined {
  for (const { attribute } of attributes) if (attribute.kind === '@builtin') return attribute.param.name;
  return undefined;
}

/** The struct that a parameter of an entry point gathers builtin values in, if it has that type. */
export function structOf(shader: Shader, { name: { typeRef } }: FnParamElem): StructElem | undefined {
  const declaration = typeRef && shader.declarationOf(shader.unaliased(typeRef).name);
  return declaration?.kind === 'struct' ? declaration : undefined;
}

/** The builtin values that an entry point takes, directly or in a struct, each with an expression that reads it. */
export function builtinsOf({ fn, shader }: EntryPoint): Map<string, string> {
  const found = new Map<string, string>();
  const note = (node: HasAttributes, expression: string): void => {
    const builtin = builtinOf(node);
    if (builtin) found.set(builtin, expression);
  };
  for (const parameter of fn.params) {
    const name = parameter.name.decl.ident.originalName;
    note(parameter, name);
    for (const member of structOf(shader, parameter)?.members ?? []) note(member, `${name}.${member.name.name}`);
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
