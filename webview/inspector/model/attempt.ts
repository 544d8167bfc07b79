import { GpuMemoryError } from '../../../src/layout/errors.ts';

export type Attempt<T> =
  { readonly value: T; readonly error?: never } | { readonly value?: never; readonly error: string };

/** Turns a mistake that the user can fix into its message. Anything else is our fault, and is thrown. */
export function attempt<T>(work: () => T): Attempt<T> {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof GpuMemoryError) return { error: error.message };
    throw error;
  }
}
