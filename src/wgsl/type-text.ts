import { LayoutError, SourceError } from '../layout/errors.ts';
import type { ElementType } from '../layout/types.ts';
import { Constants } from './constants.ts';
import { declaredBy, resolveNames } from './names.ts';
import { childrenOf, parse } from './syntax.ts';
import { partsOf, TypeReader } from './types.ts';

/**
 * Reads a type as someone types it: `vec3f`, `array<u8, 3>`, or declarations that end in the struct that is meant.
 * @param known types that the text may use by name, with those inside them
 */
export function parseType(text: string, known: readonly ElementType[] = []): ElementType {
  try {
    if (text.trim() === '') throw new LayoutError('give a type, such as f32 or vec3f');
    const { moduleElem, diagnostics } = parse(/\bstruct\b/.test(text) ? text : `alias Element_ = ${text}\n;`);
    if (diagnostics.length > 0) throw new SourceError(diagnostics.slice(0, 1));
    const bindings = resolveNames(moduleElem);
    const last = childrenOf(moduleElem).findLast(({ kind }) => kind === 'struct' || kind === 'alias');
    if (!last) throw new LayoutError('give a type, such as f32 or vec3f');
    return new TypeReader(bindings, new Constants({ bindings }), known.flatMap(withInner)).named(declaredBy(last)!);
  } catch (error) {
    throw error instanceof SourceError ? new LayoutError(`cannot read the type "${text}": ${error.message}`) : error;
  }
}

function withInner(type: ElementType): ElementType[] {
  return [...(type.kind === 'struct' ? [type] : []), ...partsOf(type).flatMap(withInner)];
}
