// The declarations that give host code the same bytes as a WGSL type.
import { GpuMemoryError } from '../../layout/errors.ts';
import { type ElementType, struct, type StructType } from '../../layout/types.ts';
import type { HostLanguage } from '../../protocol/structs.ts';
import { BOOL, partsOf } from '../../wgsl/types.ts';
import { innermost } from '../outline.ts';
import { withParts } from '../rules.ts';
import type { Declaration } from '../survey.ts';
import { declareC } from './c.ts';
import { declareRust } from './rust.ts';
import { declareTypeScript } from './typescript.ts';

const WRITERS: Record<HostLanguage, (structs: readonly StructType[]) => string> = {
  typescript: declareTypeScript,
  c: declareC,
  rust: declareRust,
};

/** Why host code cannot mirror a declaration, if it cannot. */
export function obstacleTo({ name, type, unknown }: Declaration): string | undefined {
  if (!type) return `the layout of ${name} is unknown: ${unknown!.message}`;
  return withParts([type]).has(BOOL) ? `${name} holds a bool, which no buffer can: use u32` : undefined;
}

/** Each struct comes after those that it holds. An array of structs needs only its element; any other type is wrapped in one. */
export function declareForHost(declarations: readonly Declaration[], language: HostLanguage): string {
  const obstacle = declarations.map(obstacleTo).find(Boolean);
  if (obstacle) throw new GpuMemoryError(obstacle);
  const structs = new Set<StructType>();
  const visit = (type: ElementType): void => {
    if (structs.has(type as StructType)) return;
    partsOf(type).forEach(visit);
    if (type.kind === 'struct') structs.add(type);
  };
  for (const { name, type } of declarations) {
    const wrapper = `${name.charAt(0).toUpperCase()}${name.slice(1)}Buffer`;
    visit(innermost(type!).kind === 'struct' ? type! : struct(wrapper, { [name]: type! }));
  }
  return WRITERS[language]([...structs]);
}
