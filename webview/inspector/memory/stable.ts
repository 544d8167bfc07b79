import { computed, type ReadonlySignal } from '@preact/signals';

/** A computed value that keeps its identity for as long as its key stays the same. */
export function stable<T extends { readonly key: string } | undefined>(make: () => T): ReadonlySignal<T> {
  let last: T | undefined;
  return computed(() => {
    const next = make();
    return next && last?.key === next.key ? last : (last = next);
  });
}
