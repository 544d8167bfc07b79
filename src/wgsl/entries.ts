import { SourceError, type Span } from '../layout/errors.ts';
import { Shader } from './shader.ts';

/** A compute entry point in a source text. The span is its name's. */
export interface EntrySummary extends Span {
  readonly name: string;
  /** Where its first attribute starts. */
  readonly declarationStart: number;
}

/** The compute entry points of any text, however broken. */
export function listEntries(source: string): EntrySummary[] {
  try {
    return new Shader(source).entryPoints.map(({ name, span, fn }) => ({
      ...span,
      name,
      declarationStart: Math.min(fn.start, ...(fn.attributes ?? []).map(({ start }) => start)),
    }));
  } catch (error) {
    if (error instanceof SourceError) return [];
    throw error;
  }
}
