import type { Edits } from './edits.ts';
import { declaredBy } from './names.ts';
import type { EntryPoint } from './shader.ts';
import { descendantsOf, type Node } from './syntax.ts';

/** What a pipeline needs to know of an entry point. */
export type Stage = Pick<EntryPoint, 'name' | 'span' | 'overrides'>;

/** The predeclared functions and enumerants that generated code uses. A shader may have taken them for itself. */
const NEEDED =
  /^(min|max|clamp|select|any|all|floor|bitcast|atomic[A-Z]\w+|(workgroup|storage|texture)Barrier|textureStore|uniform|storage|private|read_write|write|r32uint)$/;

/**
 * Renames the module's declarations that hide such a name, and their uses among `nodes`.
 * Returns the entry point as a pipeline must then ask for it.
 */
export function unshadow(entry: EntryPoint, nodes: readonly Node[], edits: Edits, prefix: string): Stage {
  const renamed = (name: string): string => (NEEDED.test(name) ? `${prefix}own_${name}` : name);
  for (const node of nodes.flatMap(descendantsOf)) {
    const declaration = node.kind === 'ref' && entry.shader.declarationOf(node.ident);
    const ident = node.kind === 'decl' ? node.ident : declaration ? declaredBy(declaration) : undefined;
    if (ident?.isGlobal && NEEDED.test(ident.originalName)) edits.replace(node, renamed(ident.originalName));
  }
  const overrides = entry.overrides.map((override) => ({ ...override, key: renamed(override.key) }));
  return { name: renamed(entry.name), span: entry.span, overrides };
}
