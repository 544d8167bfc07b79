import type { Span } from '../../layout/errors.ts';
import type { Site } from '../rewrite/accesses.ts';

interface Seen {
  readonly site: Site;
  readonly count: number;
  readonly invocation: number;
  /** It is a load whose value a `select` throws away. */
  readonly discarded: boolean;
}

export interface Overrun extends Seen {
  readonly kind: 'out-of-bounds';
  readonly index: number;
  readonly bound: number;
  /** What is indexed, or which of a texture's coordinates it is. */
  readonly of: Span | string;
  /** Whether the bound comes from the binding and not from the source. */
  readonly runtimeSized: boolean;
}

export interface PaddingAccess extends Seen {
  readonly kind: 'padding-access';
  readonly offset: number;
}

export interface Race extends Seen {
  readonly kind: 'race';
  readonly offset: number;
  readonly other: Site;
  readonly acrossWorkgroups: boolean;
  /** Two stores that never stored different values. */
  readonly sameValue: boolean;
  /** More invocations write here than the variable has places, so no choice of indices would avoid it. */
  readonly isCrowded?: boolean;
}

/** What the device found, before it is weighed and put into words. */
export type Fault = Overrun | PaddingAccess | Race;
