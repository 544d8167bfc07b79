import type { Problem } from '../layout/errors.ts';
import type { LayoutData } from '../layout/layout.ts';
import type { BenchResult } from './results.ts';
import type { Recording, SourceLine } from './snapshots.ts';
import type { AccessModel, TraceResult } from './trace.ts';

/** What a script imports. */
export const LIBRARY = 'gpu-memory-explorer';
/** The free variable through which bundled code reaches its `Imports`. */
export const IMPORTS = '__gpumem';

export interface Imports {
  /** One of the library's exports. */
  library(name: string): unknown;
  /** One of the job's `data`: a HostMemory where it has a layout, and else its bytes. */
  data(index: number): unknown;
}

export interface ScriptJob {
  /** The script with all that it imports, as the body of an async function. */
  readonly code: string;
  /** A source map as JSON, with the sources' text. A source's name is its place in `paths`. */
  readonly map: string;
  readonly paths: readonly string[];
  readonly data: readonly { readonly name: string; readonly bytes: Uint8Array; readonly layout?: LayoutData }[];
  /** `bench` takes a few samples. */
  readonly quick?: boolean;
  /** For each `trace` that names none. */
  readonly model?: Partial<AccessModel>;
}

/** Its `file` is a path. */
export interface Position extends SourceLine {
  /** Counts from 1. */
  readonly column: number;
}

/** What a script threw, or left unhandled. */
export interface ScriptError {
  /** After the error's name. */
  readonly message: string;
  /** The calls in the user's own files that led to it, innermost first. */
  readonly trail: readonly Position[];
  /** Set where the mistake is in a kernel's source. */
  readonly wgsl?: { readonly source: string; readonly problems: readonly Problem[] };
}

export interface Output {
  /** `console.warn` and `console.error` set it. */
  readonly isError: boolean;
  readonly text: string;
}

/** What a script has done so far. It is told as it happens, so it outlives a script that fails or has to be ended. */
export type ScriptNews =
  | { readonly kind: 'output'; readonly lines: readonly Output[] }
  | { readonly kind: 'bench'; readonly result: BenchResult; readonly at?: Position }
  | { readonly kind: 'trace'; readonly result: TraceResult; readonly source: string; readonly at?: Position }
  | { readonly kind: 'recording'; readonly recording: Recording };

export interface ScriptJobs {
  /** The names that a script can import from the library. */
  scriptExports(job: null): string[];
  /** Null for a script that ran to its end. */
  script(job: ScriptJob): ScriptError | null;
}
