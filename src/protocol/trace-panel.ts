// What the extension and the inspector's Access view tell each other.

import type { Span } from '../layout/errors.ts';
import type { AdapterReport } from './results.ts';
import type { TraceResult } from './trace.ts';

/** A span of a trace as its author knows it. */
export interface Quote {
  readonly line: number;
  readonly text: string;
  /** The file's name, where that is not the kernel's own. */
  readonly file?: string;
}

export interface TraceHeading {
  /** The same for every trace of one kernel. */
  readonly id: string;
  readonly entry: string;
  /** The file's name, for people. */
  readonly file: string;
}

export interface TraceRun extends TraceHeading {
  readonly adapter: AdapterReport;
  readonly result: TraceResult;
  /** By `quoteKey`, for each site, finding and note. */
  readonly quotes: Readonly<Record<string, Quote>>;
}

export const quoteKey = ({ start, end }: Span): string => `${start}-${end}`;

export interface TraceState {
  readonly traces?: readonly TraceHeading[];
  /** A trace is large, so only the one on show is sent. */
  readonly trace?: TraceRun | null;
  /** Whether its source has changed since. */
  readonly traceIsOld?: boolean;
  /** The site that the user last pointed at in the editor. A new object each time. */
  readonly pointedSite?: { readonly index: number } | null;
}

export type TraceSubject = { readonly kind: 'access' };

export interface TraceRequests {
  showTrace(id: string): void;
  retrace(id: string): unknown;
  /** Selects a span of a trace in the editor, or with none opens its file. */
  revealInTrace(id: string, span?: Span): unknown;
  /** Traces a kernel of the active shader. */
  traceActive(): unknown;
}
